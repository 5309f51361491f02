sources += files('gstclblobs.c', 'gstclcanny.c', 'gstclclusters.c', 'gstclcorners.c',
  'gstclfield.c', 'gstclfindcontours.c', 'gstclgoodfeatures.c', 'gstclharris.c',
  'gstclhoughlines.c', 'gstclkeypoints.c', 'gstclkmeans.c', 'gstcllist.c', 'gstclmask.c',
  'gstclsift.c')
elements += ['blobs', 'canny', 'findcontours', 'goodfeatures', 'harris', 'houghlines', 'kmeans',
             'sift']
foreach name : ['batch.h', 'bits.h', 'blobs.cl', 'canny.cl', 'contours.cl', 'corners.cl', 'field.h',
                'hough.cl', 'hysteresis.cl', 'keypoint.h', 'kmeans.cl', 'list.h', 'mask.cl',
                'mask.h', 'peaks.cl', 'runs.h', 'sift-describe.cl', 'sift-find.cl']
  kernels += 'features' / name
endforeach

if get_option('surf')
  sources += files('gstclsurf.c')
  elements += 'surf'
  kernels += ['features/surf-describe.cl', 'features/surf-find.cl']
endif
