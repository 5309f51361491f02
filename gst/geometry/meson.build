sources += files(
  'gstclarrays.c',
  'gstclflip.c',
  'gstclhomography.c',
  'gstclinverse.c',
  'gstcllens.c',
  'gstclmap.c',
  'gstclremap.c',
  'gstclresize.c',
  'gstclrotate.c',
  'gstclwarp.c',
  'gstclwarpmatrix.c',
)
elements += ['flip', 'remap', 'resize', 'rotate', 'warpaffine', 'warpperspective']
kernels += [
  'geometry/abreast.h',
  'geometry/fill.cl',
  'geometry/lens.h',
  'geometry/sampler.h',
  'geometry/singly.h',
  'geometry/warp.cl',
]
