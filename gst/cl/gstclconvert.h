/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies and conversions between images of one size. */
#pragma once

#include <gst/cl/gstcljob.h>

GST_CL_BEGIN_API

void gst_cl_copy_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target);

/* Converts between any two picture formats, following their matrix, range and chroma siting.
 * Chroma is interpolated linearly. Equal formats, also of matrices, are copied. */
void gst_cl_convert (GstCLJob *job, const GstCLImage *source, const GstCLImage *target);

GST_CL_END_API
