/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A map gives, for each pixel of an output, its place in the input. */
#pragma once

#include <gst/cl/cl.h>

typedef struct {
  gint width, height;
  GstCLPoint points[];
} GstCLMap;

/* These fail if a number is not finite. @arrays is a list of GstCLArray, of which only the largest
 * count: a file may hold the camera's matrix too. */
GstCLMap *gst_cl_map_new (gint width, gint height, GBytes *points, GError **error);
GstCLMap *gst_cl_map_new_from_arrays (GPtrArray *arrays, GError **error);

void gst_cl_map_free (GstCLMap *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLMap, gst_cl_map_free)

/* A GstCLMoveFunc from output to input. It interpolates, and goes on straight beyond the edges. */
gboolean gst_cl_map_look_up (gconstpointer self, gdouble *x, gdouble *y);

/* The map of each kind of plane of @image, as GstCLWarp takes them. The caller frees it. */
GstCLStorage *gst_cl_map_upload (const GstCLMap *self, GstCLJob *job, const GstCLImage *image);
