sources += files('gstclgaussian.c')
elements += ['gaussian']
