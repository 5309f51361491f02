sources += files(
  'gstclbinding.c',
  'gstclparameter.c',
  'gstclprogram.c',
  'gstclsignature.c',
)
elements += ['program']
