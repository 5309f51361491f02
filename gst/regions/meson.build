sources += files(
  'gstclfaceblur.c',
  'gstclhide.c',
  'gstcllookout.c',
  'gstcloverlay.c',
  'gstclpen.c',
  'gstclsweep.c',
  'gstcltrack.c',
  'gstcltracker.c',
  'gstclview.c',
)
elements += ['faceblur', 'overlay', 'track']
kernels += ['regions/hide.cl', 'regions/view.cl']
