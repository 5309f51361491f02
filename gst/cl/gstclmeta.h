/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How meta moves with the picture. */
#pragma once

#include <gst/cl/gstclprelude.h>
#include <gst/video/video.h>

GST_CL_BEGIN_API

/* Says where a point of the input lies in the output. Pixel (0, 0) has its centre at (0, 0).
 * Returns FALSE for a point that lies nowhere. */
typedef gboolean (*GstCLMoveFunc) (gconstpointer data, gdouble *x, gdouble *y);

/* A meta whose API has the size or orientation tag gets a transform of this name, with a GstCLMove,
 * whenever the geometry changes. ROI meta moves too, with each pair of doubles NAME-x and NAME-y in
 * its parameters. */
#define GST_CL_META_MOVE "gst-cl-move"

typedef struct {
  GstCLMoveFunc func;
  gconstpointer data;
  gint width, height; /* of the output */
} GstCLMove;

/* Makes @box its bounds in the output, cut to the frame. Returns FALSE if nothing is left. */
gboolean gst_cl_move_box (const GstCLMove *move, GstVideoRectangle *box);

/* A copy of a ROI's @parameters with each point moved. */
GstStructure *gst_cl_move_parameters (const GstCLMove *move, const GstStructure *parameters);

/* @roi as a box whose sides can be added without overflow. It may reach past the frame. */
GstVideoRectangle gst_cl_roi_get_box (const GstVideoRegionOfInterestMeta *roi);

GST_CL_END_API
