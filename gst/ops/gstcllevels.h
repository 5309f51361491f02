/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Counting and mapping the 256 levels of an 8-bit plane. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_LEVELS 256

/* Returns working memory with GST_CL_LEVELS uint counts for each channel in turn. Does not wait. */
GstCLStorage *gst_cl_count_levels (GstCLJob *job, const GstCLPlane *plane);

/* The same for several planes, whose counts follow each other. */
GstCLStorage *gst_cl_count_levels_of_all (GstCLJob *job, const GstCLPlane *planes, gint n_planes);

/* Replaces each value by its entry in @table, which holds GST_CL_LEVELS bytes. Byte n of @kept is
 * 0xff if value n of every four in a row stays as it is. */
void gst_cl_map_levels (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target,
    GstCLStorage *table, guint32 kept);

/* Runs @passes work-groups for each band of @plane's rows: see kernels/ops/lanes.h. */
void gst_cl_kernel_run_bands (
    GstCLKernel *kernel, GstCLJob *job, const GstCLPlane *plane, gint passes);
