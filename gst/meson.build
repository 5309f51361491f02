subdir('cl')

# Each family adds to these. The element 'x' is `const GstCLElementInfo gst_cl_x`, and kernels are
# paths under kernels/.
sources = files('plugin.c')
elements = []
kernels = []
plugin_deps = [gstcl_dep]

foreach family : ['ops', 'color', 'filter', 'morphology', 'geometry', 'arithmetic', 'histogram',
                  'program', 'features', 'face', 'cnn', 'regions']
  subdir(family)
endforeach

sources += configure_file(output: 'elements.h', configuration: {
  'ELEMENTS(X)': 'X (' + ') X ('.join(elements) + ')',
  'PACKAGE': '"@0@"'.format(meson.project_name()),
  'VERSION': '"@0@"'.format(meson.project_version()),
})
sources += gnome.compile_resources('kernels',
  configure_file(input: kernel_list, output: 'kernels.gresource.xml',
    configuration: {'FILES': '</file><file>'.join(kernels)}),
  source_dir: kernel_dir, c_name: 'gst_cl_plugin')

plugin = shared_library('gstclvision', sources,
  dependencies: plugin_deps,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  install_rpath: '$ORIGIN/..')

executable('gst-cl-devices-1.0', 'devices.c',
  dependencies: gstcl_dep,
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'))

devenv = environment()
devenv.prepend('GST_PLUGIN_PATH', meson.current_build_dir())
meson.add_devenv(devenv)
