/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's detectMultiScale on the device. A search belongs to one element's streaming thread. */
#pragma once

#include "gstclcascadeplan.h"

#include <gst/cl/gstclkernel.h>

/* The default of a property that names one of OpenCV's own cascades. */
#define GST_CL_STOCK_CASCADE(name) "/usr/share/opencv4/haarcascades/haarcascade_" name ".xml"

typedef struct _GstCLCascadeSearch GstCLCascadeSearch;

/* Looks for the GST_CL_STOCK_CASCADE @path wherever distributions keep those. Returns NULL if it is
 * not installed. */
gchar *gst_cl_cascade_locate (const gchar *path);

/* Makes @slot hold a search with the cascade at @path, which is read unless @slot has it already.
 * It holds NULL if @path is NULL, or if the file makes the job fail. */
void gst_cl_cascade_search_load (GstCLCascadeSearch **slot, GstCLJob *job, const gchar *path);

/* Searches all @regions of @luma at once, and waits. Returns a GArray of GstVideoRectangle for each
 * region, in the coordinates of @luma. The same picture gives the same order. */
GPtrArray *gst_cl_cascade_search_run (GstCLCascadeSearch *self, GstCLJob *job,
    const GstCLPlane *luma, const GstCLCascadeRegion *regions, guint n_regions,
    gdouble scale_factor, guint min_neighbors);

void gst_cl_cascade_search_free (GstCLCascadeSearch *self);
