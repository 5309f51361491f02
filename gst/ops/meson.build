sources += files(
  'gstcldraw.c',
  'gstclfont.c',
  'gstclintegrate.c',
  'gstcllevels.c',
  'gstclmeasure.c',
  'gstclroi.c',
)
kernels += [
  'ops/count.cl',
  'ops/draw.cl',
  'ops/integrate.cl',
  'ops/lanes.h',
  'ops/map.cl',
  'ops/measure.cl',
]
