sources += files()
elements += []
kernels += []

sources += files('gstclclusters.c', 'gstclkmeans.c')
elements += ['kmeans']
kernels += ['features/kmeans.cl']
