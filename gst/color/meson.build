sources += files('gstclcvtcolor.c')
elements += ['cvtcolor']
kernels += ['color/space.cl']
