/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Running a network on the device. */
#pragma once

#include "gstclnetwork.h"

#include <gst/cl/gstclkernel.h>

/* A cell of a head, as in kernels/cnn/head.h. */
typedef struct {
  gint32 level, x, y;
  gfloat score;
  gfloat values[GST_CL_NETWORK_GROUP];
} GstCLCandidate;

/* Returns a GArray of the GstCLCandidate that score at least @threshold, in any order. @weights
 * holds those of @network, and @picture has blue, green and red in the first 3 of 4 channels. */
GArray *gst_cl_infer (GstCLJob *job, const GstCLNetwork *network, GstCLStorage *weights,
    const GstCLPlane *picture, gdouble threshold);
