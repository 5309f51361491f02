sources += files(
  'gstclblur.c',
  'gstcldraw.c',
  'gstclfont.c',
  'gstclintegrate.c',
  'gstcllevels.c',
  'gstclmeasure.c',
  'gstclroi.c',
  'gstclseparable.c',
  'gstcltiles.c',
)
kernels += [
  'ops/count.cl',
  'ops/draw.cl',
  'ops/integrate.cl',
  'ops/lanes.h',
  'ops/map.cl',
  'ops/measure.cl',
  'ops/separable-blocks.h',
  'ops/separable-rows.h',
  'ops/separable.cl',
  'ops/tiles.h',
]
