sources += files(
  'gstclcascade.c',
  'gstclcascadecode.c',
  'gstclcascadeplan.c',
  'gstclcascadesearch.c',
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
