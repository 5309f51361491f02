sources += files(
  'gstclbackproject.c',
  'gstclbins.c',
  'gstclequalizehist.c',
  'gstclhistogram.c',
  'gstclintegral.c',
)
elements += ['backproject', 'equalizehist', 'histogram', 'integral']
kernels += [
  'histogram/equalize.cl',
  'histogram/joint.cl',
  'histogram/relight.cl',
]
