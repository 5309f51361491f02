sources += files(
  'gstclcascade.c',
  'gstclcascadecode.c',
  'gstclcascadeplan.c',
  'gstclcascadesearch.c',
  'gstclface.c',
  'gstclfacedetect.c',
  'gstclfacefinder.c',
  'gstclgroup.c',
  'gstclxml.c',
)
elements += ['facedetect']
kernels += [
  'face/abreast.h',
  'face/cascade.cl',
  'face/stage.h',
  'face/tile.h',
]

analytics_dep = dependency('gstreamer-analytics-1.0', version: '>= 1.24', required: get_option('analytics'))
if analytics_dep.found()
  plugin_deps += declare_dependency(dependencies: analytics_dep,
    compile_args: ['-DHAVE_ANALYTICS', '-DGST_USE_UNSTABLE_API'])
endif
