/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclintegrate.h"

#define CPU_LANES 16
#define WORDS 2 /* in a sum */

/* A GPU's work-groups: one along a row, and one that shares columns, cut into segments. */
#define ROW_ITEMS 256
#define COLUMNS 16
#define MAX_SEGMENTS 32

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *name, const GstCLPlane *target, GstCLSums sums)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/integrate.cl", name);

  gst_cl_kernel_define (kernel, "CHANNELS", target->channels);
  gst_cl_kernel_define (
      kernel, "SQUARED_CHANNEL", sums == GST_CL_SUM_VALUES ? -1 : target->channels - 1);
  gst_cl_kernel_define (kernel, "MAX_ROW_ITEMS", ROW_ITEMS);
  gst_cl_kernel_define (kernel, "WIDE", target->type == GST_CL_U64);
  gst_cl_kernel_set_lanes (kernel, 4, CPU_LANES);
  return kernel;
}

static void
integrate_in_two_passes (
    GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, GstCLSums sums)
{
  const GstCLPlane *rows = gst_cl_job_scratch_plane (
      job, target->width, source->height * target->channels, 1, GST_CL_S32);
  gint segments = MAX_SEGMENTS;

  GstCLKernel *kernel = new_kernel (job, "sum_rows", target, sums);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, rows);
  gst_cl_kernel_set_group (kernel, ROW_ITEMS, 1);
  gst_cl_kernel_run_groups (kernel, source->height, target->channels);

  while (sizeof (guint64) * COLUMNS * segments > gst_cl_job_get_device (job)->local_memory)
    segments /= 2;
  kernel = new_kernel (job, "sum_columns", target, sums);
  gst_cl_kernel_add_input (kernel, rows);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_local (kernel, sizeof (guint64) * COLUMNS * segments);
  gst_cl_kernel_set_group (kernel, COLUMNS, segments);
  gst_cl_kernel_run (kernel, target->width * target->channels, 1);
}

static void
integrate_in_bands (
    GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, GstCLSums sums)
{
  gint bands = MIN (source->height, (gint) gst_cl_job_get_device (job)->compute_units);
  gsize band_size =
      sizeof (guint32) * WORDS * target->channels * GST_ROUND_UP_N (source->width, CPU_LANES);
  GstCLStorage *totals = gst_cl_job_scratch (job, band_size * bands);
  GstCLKernel *kernel = new_kernel (job, "sum_band", target, sums);

  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_write (kernel, totals);
  gst_cl_kernel_run_groups (kernel, bands, 1);
}

void
gst_cl_integrate (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, GstCLSums sums)
{
  if (gst_cl_job_get_device (job)->gpu_shapes)
    integrate_in_two_passes (job, source, target, sums);
  else
    integrate_in_bands (job, source, target, sums);
}
