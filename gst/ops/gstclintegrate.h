/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The integral image. */
#pragma once

#include <gst/cl/cl.h>

typedef enum {
  GST_CL_SUM_VALUES,
  GST_CL_SUM_SQUARES,
  GST_CL_SUM_BOTH, /* as two channels */
} GstCLSums;

/* Makes each (x, y) of @target the sum of all that lies above and to the left of it in @source, an
 * 8-bit plane of one channel. @target is one wider and higher, of s32 (which wraps) or u64. */
void gst_cl_integrate (
    GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, GstCLSums sums);
