/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turned and scaled copies of a grey picture, for a detector rather than for the eye. */
#pragma once

#include <gst/cl/gstcljob.h>

typedef struct {
  gdouble x, y; /* of its centre, in the picture */
  gdouble angle; /* radians, clockwise */
  gdouble scale; /* the picture's pixels for each of its own */
} GstCLView;

/* Builds the kernel, so that the first frame with a view does not stall. */
void gst_cl_prepare_views (GstCLJob *job, const GstCLPlane *luma);

/* Draws @views below each other, in equal parts of @target. @border is replicate, or constant for
 * black. */
void gst_cl_draw_views (GstCLJob *job, const GstCLPlane *luma, const GstCLView *views, gint n_views,
    GstCLBorder border, const GstCLPlane *target);

/* The view with its centre moved by (@across, @down) of its own pixels. */
GstCLView gst_cl_view_move (const GstCLView *self, gdouble across, gdouble down);
