/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The corner response that clharris gives and clgoodfeatures picks from. */
#pragma once

#include "gstclfield.h"

typedef struct {
  guint block_size, aperture;
  gboolean use_harris; /* else the lesser eigenvalue */
  gdouble k, scale;
} GstCLCornerSettings;

#define GST_CL_CORNER_PROPERTIES(default_block_size) \
  GST_CL_UINT ( \
      GstCLCornerSettings, block_size, "Side of the neighbourhood", 1, 31, default_block_size), \
      GST_CL_APERTURE (GstCLCornerSettings), \
      GST_CL_DOUBLE ( \
          GstCLCornerSettings, k, "Weight of the trace in Harris's measure", 0, 1, 0.04)

/* Fills @responses, of u8 or f32, from the input. Unless it is NULL, raises the float in @strongest
 * to the greatest response. */
void gst_cl_corner_response (GstCLJob *job, const GstCLCornerSettings *settings,
    const GstCLPlane *responses, GstCLStorage *strongest);
