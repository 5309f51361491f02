sources += files()
elements += []
kernels += []
