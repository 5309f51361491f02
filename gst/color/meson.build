sources += files(
  'gstclchannel.c',
  'gstclcvtcolor.c',
  'gstclgradient.c',
  'gstclinrange.c',
  'gstclpacked.c',
  'gstclthreshold.c',
)
elements += ['channel', 'cvtcolor', 'gradient', 'inrange', 'threshold']
kernels += ['color/channel.cl', 'color/gradient.cl', 'color/inrange.cl', 'color/pairs.h',
            'color/space.cl', 'color/threshold.cl']
