sources += files(
  'gstclfaceblur.c',
  'gstclhide.c',
  'gstcllookout.c',
  'gstcloverlay.c',
  'gstclpen.c',
  'gstcltilt.c',
  'gstcltrack.c',
  'gstcltracker.c',
)
elements += ['faceblur', 'overlay', 'track']
kernels += ['regions/hide.cl', 'regions/turn.cl']
