/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Filters that are a pass down the columns and a pass along the rows, in one launch. Neither the
 * weights nor their number is part of the program, so changing them builds nothing.
 *
 * Sources and targets are GST_CL_U8 or GST_CL_F32, of equal size, and do not overlap. */
#pragma once

#include "gstcltiles.h"

G_BEGIN_DECLS

#define GST_CL_MAX_TAPS 255

/* Weight i applies to the pixel i - size / 2 further on. */
typedef struct {
  gint size;
  gdouble weights[GST_CL_MAX_TAPS];
} GstCLTaps;

typedef struct {
  GstCLTaps across, down;
  gfloat deltas[4]; /* added to each channel; all the same unless there are four channels */
} GstCLSeparable;

/* Applies filters[i] to plane i. */
void gst_cl_separable (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters);

/* The same but faster, for odd numbers of symmetric, positive weights that add up to 1, and no
 * deltas. */
void gst_cl_smooth (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters);

G_END_DECLS
