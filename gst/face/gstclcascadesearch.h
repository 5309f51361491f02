/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's detectMultiScale on the device. A search belongs to one element's streaming thread. */
#pragma once

#include "gstclcascadeplan.h"

#include <gst/cl/gstclkernel.h>

/* The default of a property that names one of OpenCV's own cascades. */
#define GST_CL_STOCK_CASCADE(name) "/usr/share/opencv4/haarcascades/haarcascade_" name ".xml"

/* OpenCV leaves out a Haar window whose standard deviation is no higher than this. */
#define GST_CL_CASCADE_MIN_DEVIATION 10.0

typedef struct _GstCLCascadeSearch GstCLCascadeSearch;

typedef struct {
  gdouble scale_factor;
  guint min_neighbors;
  gdouble min_deviation; /* in the full range of brightness */
} GstCLCascadeOptions;

/* Looks for the GST_CL_STOCK_CASCADE @path wherever distributions keep those. Returns NULL if it is
 * not installed. */
gchar *gst_cl_cascade_locate (const gchar *path);

/* Makes @slot hold a search with the cascade at @path, which is read unless @slot has it already.
 * It holds NULL if @path is NULL, or if the file makes the job fail. */
void gst_cl_cascade_search_load (GstCLCascadeSearch **slot, GstCLJob *job, const gchar *path);

const GstCLCascade *gst_cl_cascade_search_get_cascade (const GstCLCascadeSearch *self);

/* What one step of brightness in the full range measures in the luma of the job's input. */
gdouble gst_cl_get_luma_unit (GstCLJob *job);

/* Searches all @regions of @luma at once, and waits. Returns a GArray of GstVideoRectangle for each
 * region, in the coordinates of @luma. The same picture gives the same order. */
GPtrArray *gst_cl_cascade_search_run (GstCLCascadeSearch *self, GstCLJob *job,
    const GstCLPlane *luma, const GstCLCascadeRegion *regions, guint n_regions,
    const GstCLCascadeOptions *options);

void gst_cl_cascade_search_free (GstCLCascadeSearch *self);
