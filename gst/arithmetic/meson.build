sources += files(
  'gstclcombine.c',
  'gstclfit.c',
  'gstclmatmul.c',
  'gstclmerge.c',
  'gstclpasses.c',
  'gstclscalar.c',
  'gstclstats.c',
  'gstcltranspose.c',
)
elements += ['combine', 'matmul', 'merge', 'scalar', 'stats', 'transpose']
kernels += [
  'arithmetic/bytes.h',
  'arithmetic/combine.cl',
  'arithmetic/matmul-strips.cl',
  'arithmetic/matmul-tiles.cl',
  'arithmetic/merge.cl',
  'arithmetic/operation.h',
  'arithmetic/scalar.cl',
  'arithmetic/shift.cl',
]
