/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilation and erosion. */
#pragma once

#include <gst/ops/gstcltiles.h>

#include "gstclsteps.h"

G_BEGIN_DECLS

typedef enum {
  GST_CL_DILATE = 0,
  GST_CL_ERODE = 255, /* the bits to invert, so that it becomes a dilation */
} GstCLExtreme;

typedef struct {
  GstCLShape shape;
  gint kernel_size, iterations;
  GstCLBorder border; /* a constant one never wins */
} GstCLBrush;

/* Works on the first of @planes, and copies the others. */
void gst_cl_take_extremes (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLBrush *brush, GstCLExtreme extreme);

/* The dilation less the erosion, in one pass. Does nothing and returns FALSE unless that is faster
 * than three. */
gboolean gst_cl_take_small_gradient (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLBrush *brush);

/* A scratch plane that holds the result for @source. */
GstCLPlane gst_cl_get_extremes (
    GstCLJob *job, const GstCLPlane *source, const GstCLBrush *brush, GstCLExtreme extreme);

G_END_DECLS
