/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Masks with a bit for each pixel, and lists of their pixels: see kernels/features/mask.h. */
#pragma once

#include "gstcllist.h"

#define GST_CL_WORD 32

/* The "threshold" of elements that take a mask as a picture. */
#define GST_CL_MASK_THRESHOLD(Settings, field) \
  GST_CL_UINT (Settings, field, "A pixel counts if it is brighter than this, and than black", 0, \
      255, 0)

/* Working memory for a mask of @width x @height pixels. */
const GstCLPlane *gst_cl_mask_new (GstCLJob *job, gint width, gint height);

/* Working memory for the parent of each run of @mask: see kernels/features/runs.h. */
GstCLStorage *gst_cl_mask_new_parents (GstCLJob *job, const GstCLPlane *mask);

/* The input's pixels that are brighter than @threshold and than black. If @parents is not NULL, it
 * is set to a forest in which each run is on its own. */
const GstCLPlane *gst_cl_mask_from_input (GstCLJob *job, guint threshold, GstCLStorage **parents);

/* Runs a kernel that has FOR_EACH_MASK_SPAN, with @cpu_lanes of 16 or 32. */
void gst_cl_kernel_run_mask_spans (GstCLKernel *kernel, const GstCLPlane *mask, gint cpu_lanes);

/* Fills @places with a guint32 for each set pixel, and returns the plane that rank_of needs. */
const GstCLPlane *gst_cl_mask_compact (GstCLJob *job, const GstCLPlane *mask, GstCLList *places);

/* A key for each set pixel, with its 32 bits of @values above its place; free them with g_free.
 * Their number is list->count. */
guint64 *gst_cl_mask_read_values (
    GstCLJob *job, const GstCLPlane *mask, const GstCLPlane *values, GstCLList *list);
