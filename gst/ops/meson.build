sources += files(
  'gstclintegrate.c',
  'gstcllevels.c',
  'gstclmeasure.c',
)
kernels += [
  'ops/count.cl',
  'ops/integrate.cl',
  'ops/lanes.h',
  'ops/map.cl',
  'ops/measure.cl',
]
