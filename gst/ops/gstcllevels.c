/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllevels.h"

/* Each band adds its counts to the total, so more bands than keep the device busy only cost. */
#define BANDS_PER_UNIT 2

GstCLStorage *
gst_cl_count_levels (GstCLJob *job, const GstCLPlane *plane)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gsize size = sizeof (guint32) * GST_CL_LEVELS * plane->channels;
  gint passes = device->gpu_shapes && device->local_memory < size ? plane->channels : 1;
  GstCLStorage *counts = gst_cl_job_scratch (job, size);

  gst_cl_job_fill (job, counts, 0, 0, size);

  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/count.cl", "count_levels");
  gst_cl_kernel_define (kernel, "CHANNELS", plane->channels);
  gst_cl_kernel_define (kernel, "PASSES", passes);
  gst_cl_kernel_set_lanes (kernel, 16, 16);
  gst_cl_kernel_add_input (kernel, plane);
  gst_cl_kernel_add_write (kernel, counts);
  gst_cl_kernel_set_group (kernel, device->gpu_shapes ? 512 : 1, 1);
  gst_cl_kernel_run_groups (
      kernel, MIN (plane->height, (gint) device->compute_units * BANDS_PER_UNIT), passes);
  return counts;
}

void
gst_cl_map_levels (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target,
    GstCLStorage *table, guint32 kept)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/map.cl", "map_levels");

  gst_cl_kernel_set_lanes (kernel, 16, 32);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_read (kernel, table);
  gst_cl_kernel_add_int (kernel, (gint) kept);
  gst_cl_kernel_run_spans (kernel, target);
}
