/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllevels.h"

/* Each band has a table to set up or to add, so more than keep the device busy only cost. */
#define BANDS_PER_UNIT 2
#define GPU_GROUP 512

#define CHANNEL_SIZE (sizeof (guint32) * GST_CL_LEVELS)

void
gst_cl_kernel_run_bands (GstCLKernel *kernel, GstCLJob *job, const GstCLPlane *plane, gint passes)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);

  gst_cl_kernel_set_group (kernel, device->gpu_shapes ? GPU_GROUP : 1, 1);
  gst_cl_kernel_run_groups (
      kernel, MIN (plane->height, (gint) device->compute_units * BANDS_PER_UNIT), passes);
}

static void
count_plane (GstCLJob *job, const GstCLPlane *plane, GstCLCounters counts, gint first_channel)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gboolean fits = !device->gpu_shapes || CHANNEL_SIZE * plane->channels <= device->local_memory;
  gint passes = fits ? 1 : plane->channels;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/count.cl", "count_levels");

  gst_cl_kernel_define (kernel, "CHANNELS", plane->channels);
  gst_cl_kernel_define (kernel, "PASSES", passes);
  gst_cl_kernel_set_lanes (kernel, 16, 16);
  gst_cl_kernel_add_input (kernel, plane);
  gst_cl_kernel_add_write (kernel, counts.present);
  gst_cl_kernel_add_write (kernel, counts.next);
  gst_cl_kernel_add_int (kernel, first_channel);
  gst_cl_kernel_run_bands (kernel, job, plane, passes);
}

GstCLStorage *
gst_cl_count_levels_of_all (GstCLJob *job, const GstCLPlane *planes, gint n_planes)
{
  gint channels = 0;

  for (gint i = 0; i < n_planes; i++)
    channels += planes[i].channels;

  GstCLCounters counts = gst_cl_job_counters (job, CHANNEL_SIZE * channels);
  for (gint i = 0, first = 0; i < n_planes; first += planes[i++].channels)
    count_plane (job, &planes[i], counts, first);
  return counts.present;
}

GstCLStorage *
gst_cl_count_levels (GstCLJob *job, const GstCLPlane *plane)
{
  return gst_cl_count_levels_of_all (job, plane, 1);
}

void
gst_cl_map_levels (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target,
    GstCLStorage *table, guint32 kept)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/map.cl", "map_levels");

  gst_cl_kernel_set_lanes (kernel, 16, 64);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_read (kernel, table);
  gst_cl_kernel_add_int (kernel, (gint) kept);
  gst_cl_kernel_run_spans (kernel, target);
}
