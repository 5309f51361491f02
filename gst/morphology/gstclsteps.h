/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A structuring element as steps on one line of maxima, for kernels/morphology/rows.cl. Their
 * number grows with the logarithm of a rectangle's width, and with the height of an ellipse. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum {
  GST_CL_SHAPE_RECT,
  GST_CL_SHAPE_ELLIPSE,
  GST_CL_SHAPE_CROSS,
} GstCLShape;

/* The first and last column and row are relative to the pixel being made. Only a rectangle may
 * be other than square. */
typedef struct {
  GstCLShape shape;
  gint left, right, top, bottom;
} GstCLFootprint;

/* How far a row at @distance from the centre reaches to the left, as in getStructuringElement. It
 * reaches as far to the right, within the footprint. */
gint gst_cl_footprint_get_reach (const GstCLFootprint *footprint, gint distance);

/* Each value of the next line is the maximum of some of this line, and of rows of the picture. */
typedef struct {
  gint32 taps, first, spacing, last; /* offsets in this line: @spacing apart, but for the last */
  gint32 rows[2][2]; /* two ranges, each from its first row to before its second */
  gint32 before, after; /* how far beyond the tile later steps read, the former in whole spans */
} GstCLStep;

/* Returns an array of GstCLStep, with distances along a row in bytes. */
GArray *gst_cl_plan_steps (const GstCLFootprint *footprint, gint channels, gint lanes);

G_END_DECLS
