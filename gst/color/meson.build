sources += files(
  'gstclchannel.c',
  'gstclcvtcolor.c',
  'gstclgradient.c',
  'gstclinrange.c',
  'gstclthreshold.c',
)
elements += ['channel', 'cvtcolor', 'gradient', 'inrange', 'threshold']
kernels += ['color/channel.cl', 'color/gradient.cl', 'color/inrange.cl', 'color/space.cl',
            'color/threshold.cl']
