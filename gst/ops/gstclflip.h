/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mirroring and transposition of pictures and matrices. */
#pragma once

#include <gst/cl/cl.h>

/* How the source is read. kernels/ops/flip.cl has the same values. */
typedef enum {
  GST_CL_FLIP_BACKWARDS_X = 1 << 0,
  GST_CL_FLIP_BACKWARDS_Y = 1 << 1,
  GST_CL_FLIP_TRANSPOSED = 1 << 2,
} GstCLFlip;

/* Flips each plane on its own. So chroma that is halved only across cannot be transposed, and YUY2
 * and UYVY must have an even width. At least one flag is set. */
void gst_cl_flip_image (
    GstCLJob *job, const GstCLImage *source, const GstCLImage *target, GstCLFlip way);
