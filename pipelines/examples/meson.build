# A project of its own, as an application's would be: see docs/embedding.md.
project('gst-clvision-examples', 'c', default_options: ['warning_level=1'])

clvision = dependency('gstclvision-1.0', fallback: 'gst-clvision')
app = dependency('gstreamer-app-1.0')

executable('faces', 'faces.c', dependencies: [clvision, app])
executable('own-kernel', 'own-kernel.c', dependencies: [clvision, app])

shared_library('gstsolarize', 'element/solarize.c',
  import('gnome').compile_resources('kernels', 'element/kernels.gresource.xml',
    source_dir: 'element'),
  dependencies: [clvision, dependency('gio-2.0')],
  gnu_symbol_visibility: 'hidden')
