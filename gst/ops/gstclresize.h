/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling of 8-bit pictures, as OpenCV's resize. */
#pragma once

#include <gst/cl/cl.h>

typedef enum {
  GST_CL_INTERPOLATION_NEAREST,
  GST_CL_INTERPOLATION_LINEAR,
  GST_CL_INTERPOLATION_CUBIC,
  GST_CL_INTERPOLATION_AREA,
} GstCLInterpolation;

GType gst_cl_interpolation_get_type (void);

/* All planes in one launch, with chroma following its siting. The images have the same video
 * format, which is not YUY2 or UYVY: see gst_cl_job_planar. */
void gst_cl_resize_image (GstCLJob *job, const GstCLImage *source, const GstCLImage *target,
    GstCLInterpolation interpolation);
