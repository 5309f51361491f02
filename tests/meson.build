# tests/run runs everything. The libraries here are helpers that the Python suites load.

subdir('check')
subdir('fuzz')

shared_library('bench', 'bench/floor.c', 'bench/timing.c', dependencies: gstcl_dep)

# Debian ships opencv4.pc only with the whole of OpenCV, so look for the two libraries needed.
if add_languages('cpp', required: false, native: false)
  cpp = meson.get_compiler('cpp')
  opencv_args = ['-isystem', '/usr/include/opencv4']
  opencv = [cpp.find_library('opencv_core', required: false),
            cpp.find_library('opencv_objdetect', required: false)]
  if opencv[1].found() and cpp.has_header('opencv2/objdetect.hpp', args: opencv_args)
    shared_library('cascadepeer', 'support/cascadepeer.cpp',
      cpp_args: opencv_args, dependencies: opencv, gnu_symbol_visibility: 'default')
  endif
endif

shared_library('driver', 'support/driver.c', 'support/oclgrind.c',
  dependencies: [dependency('OpenCL').partial_dependency(compile_args: true),
                 meson.get_compiler('c').find_library('dl', required: false)],
  gnu_symbol_visibility: 'default')
