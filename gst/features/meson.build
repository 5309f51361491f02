sources += files('gstclblobs.c', 'gstclcanny.c', 'gstclcorners.c', 'gstclfindcontours.c',
  'gstclgoodfeatures.c', 'gstclgradient.c', 'gstclharris.c', 'gstclhoughlines.c',
  'gstclkeypoints.c', 'gstcllist.c', 'gstclmask.c', 'gstclranking.c', 'gstclsift.c')
elements += ['blobs', 'canny', 'findcontours', 'goodfeatures', 'harris', 'houghlines', 'sift']
foreach name : ['batch.h', 'blobs.cl', 'canny.cl', 'contours.cl', 'corners.cl', 'gradient.h', 'hough.cl',
                'hysteresis.cl', 'keypoint.h', 'list.h', 'mask.cl', 'mask.h', 'peaks.cl', 'runs.h',
                'sift-describe.cl', 'sift-find.cl']
  kernels += 'features' / name
endforeach

if get_option('surf')
  sources += files('gstclsurf.c')
  elements += 'surf'
  kernels += 'features/surf.cl'
endif

sources += files('gstclclusters.c', 'gstclkmeans.c')
elements += ['kmeans']
kernels += ['features/kmeans.cl']
