project('gst-clvision', 'c',
  version: '0.1.2',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')

add_project_arguments(
  cc.get_supported_arguments('-Wno-unused-parameter', '-Wno-missing-field-initializers',
    '-Wmissing-prototypes', '-Wshadow', '-ffp-contract=off', '-fno-plt',
    '-fno-semantic-interposition'),
  '-DCL_TARGET_OPENCL_VERSION=120',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  language: 'c')

# Each frame passes through some hundred calls, on a GPU in a few microseconds.
add_project_link_arguments(cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  language: 'c')

if get_option('optimization') not in ['0', 'g']
  add_project_arguments('-DG_DISABLE_CAST_CHECKS', language: 'c')
endif

gst_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_version)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
gio_dep = dependency('gio-2.0', version: '>= 2.74')
opencl_dep = dependency('OpenCL')
m_dep = cc.find_library('m', required: false)

root_include = include_directories('.')
kernel_dir = meson.current_source_dir() / 'kernels'
kernel_list = files('kernels/kernels.gresource.xml.in')

subdir('gst')
if get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests')
endif
