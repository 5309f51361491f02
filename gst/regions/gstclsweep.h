/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A thorough search with a cascade, which by itself knows only upright faces of at least its
 * window's size, and gives a small face as few hits as a large false alarm.
 *
 * The frame is swept enlarged, and in turned copies. Then each cluster that has too few hits is cut
 * out at one size and searched closely, where a face gets many more and a false alarm does not. */
#pragma once

#include <gst/face/gstclfacefinder.h>

typedef struct {
  GstVideoRectangle box; /* may reach outside the frame */
  guint hits;
} GstCLSuspect;

/* Returns a GArray of GstCLSuspect, which may list a face several times. @max_tilt is in degrees.
 * A suspect that has over @enough_hits is not searched closely. */
GArray *gst_cl_sweep (GstCLCascadeSearch *search, GstCLJob *job, const GstCLFaceSettings *settings,
    gdouble max_tilt, guint64 enough_hits);
