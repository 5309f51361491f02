/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The windows that detectMultiScale would visit, cut into tiles, and the way back to boxes. */
#pragma once

#include "gstclcascadecode.h"

#include <gst/video/video.h>

/* From this scale on, every pixel of a level starts a window; below it, every other one. */
#define GST_CL_CASCADE_DENSE_SCALE 2

/* A part of a picture, and the sizes to look for in it. A largest size of 0 sets no limit. */
typedef struct {
  GstVideoRectangle area;
  gint min_width, min_height;
  gint max_width, max_height;
  gfloat max_enlargement; /* above 1, it adds sizes below the window's, which OpenCV lacks */
} GstCLCascadeRegion;

/* The Tile of kernels/face/tile.h. */
typedef struct {
  gint32 x_taps, y_taps; /* where the tile's first column and row are among the taps */
  gint32 columns, rows; /* of windows */
  gint32 step; /* pixels from one window to the next */
  gint32 level;
  gint32 x, y; /* of the first window, in the level */
} GstCLCascadeTile;

/* Immutable. */
typedef struct {
  GstCLTileShape shape;
  guint n_regions;
  GArray *levels;
  GArray *tiles; /* GstCLCascadeTile */
  GArray *taps; /* guint32: for each column and row of each level, where it lies in the picture */
} GstCLCascadePlan;

GstCLCascadePlan *gst_cl_cascade_plan_new (const GstCLCascade *cascade, const GstCLTileShape *shape,
    gdouble scale_factor, const GstCLCascadeRegion *regions, guint n_regions);

/* Turns the kernel's @hits and @row_ends into a GArray of GstVideoRectangle for each region. The
 * boxes count from the region's corner, and are ordered by size, then row, then column. */
GPtrArray *gst_cl_cascade_plan_decode (
    const GstCLCascadePlan *self, const guint32 *hits, guint n_hits, const guint8 *row_ends);

void gst_cl_cascade_plan_free (GstCLCascadePlan *self);
