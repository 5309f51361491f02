/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One launch for all planes of a picture, with a work-group for each tile. On a GPU a second launch
 * would cost more than most filters do. kernels/ops/tiles.h is the other half. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

typedef struct {
  gint n_planes;
  GstCLPlane sources[GST_CL_MAX_PLANES], targets[GST_CL_MAX_PLANES];
  GstCLBorder border; /* a constant one is each source's black */
} GstCLPlanes;

GstCLPlanes gst_cl_planes_of_images (
    const GstCLImage *source, const GstCLImage *target, GstCLBorder border);
GstCLPlanes gst_cl_planes_single (
    const GstCLPlane *source, const GstCLPlane *target, GstCLBorder border);

/* The planar input and output. Of YUV, an output matrix gets the luma alone. */
GstCLPlanes gst_cl_planes_of_job (GstCLJob *job, GstCLBorder border);

/* For a filter whose window goes @reach pixels of each plane to each side: cuts the planes down to
 * what the job's wanted area depends on. */
void gst_cl_planes_narrow (GstCLPlanes *self, GstCLJob *job, gint reach);

/* The most values in a row of a target, and the most channels. */
gint gst_cl_planes_get_row_length (const GstCLPlanes *self);
gint gst_cl_planes_get_channels (const GstCLPlanes *self);

typedef struct {
  gint columns, rows; /* values and rows of a target in each tile */
  gsize workspace; /* bytes for each tile: local memory, or a buffer if the device has too little */
} GstCLTiling;

/* Adds the kernel's last arguments, TILES, and runs it. */
void gst_cl_run_tiles (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, GstCLTiling tiling);

/* For a kernel with tiles of its own: adds only SHARED memory, @workspace bytes for each group. */
void gst_cl_run_in_workspaces (
    GstCLJob *job, GstCLKernel *kernel, gsize workspace, gint columns, gint rows);

/* Whether the device's local memory has room for @workspace bytes. */
gboolean gst_cl_workspace_is_local (GstCLJob *job, gsize workspace);

G_END_DECLS
