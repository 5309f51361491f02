/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Affine and perspective transforms of the plane. */
#pragma once

#include <gst/cl/cl.h>

/* Takes the column (x, y, 1) to a multiple of (x', y', 1). */
typedef struct {
  gdouble m[3][3];
} GstCLHomography;

/* x * @x_scale + @x_shift, and likewise y. */
GstCLHomography gst_cl_homography_scaling (
    gdouble x_scale, gdouble y_scale, gdouble x_shift, gdouble y_shift);

/* @first, and then @second. */
GstCLHomography gst_cl_homography_chain (GstCLHomography first, GstCLHomography second);

/* Whether @self flattens the plane to a line, to within rounding. */
gboolean gst_cl_homography_is_singular (const GstCLHomography *self);
GstCLHomography gst_cl_homography_invert (const GstCLHomography *self);

/* A GstCLMoveFunc. Points on and beyond the horizon lie nowhere. */
gboolean gst_cl_homography_move (gconstpointer self, gdouble *x, gdouble *y);

/* Takes the projective plane's basis to three or four @points, each an x and a y. The inverse for
 * one set and then this for another takes the one to the other. It is singular if any three points
 * lie on a line. */
GstCLHomography gst_cl_homography_to_points (const gdouble *points, guint n_points);
