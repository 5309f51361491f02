sources += files('gstclextremes.c', 'gstclmorphology.c', 'gstclsteps.c')
elements += ['dilate', 'erode', 'morphology']
kernels += [
  'morphology/columns.cl',
  'morphology/difference.cl',
  'morphology/extremes.h',
  'morphology/rows.cl',
  'morphology/small.cl',
]
