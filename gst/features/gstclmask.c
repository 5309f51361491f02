/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmask.h"

#define KERNELS "features/mask.cl"
#define GPU_LANES 8

const GstCLPlane *
gst_cl_mask_new (GstCLJob *job, gint width, gint height)
{
  return gst_cl_job_scratch_plane (job, gst_cl_cover (width, GST_CL_WORD), height, 1, GST_CL_S32);
}

GstCLStorage *
gst_cl_mask_new_parents (GstCLJob *job, const GstCLPlane *mask)
{
  return gst_cl_job_scratch (job, sizeof (gint32) * mask->width * (GST_CL_WORD / 2) * mask->height);
}

void
gst_cl_kernel_run_mask_spans (GstCLKernel *kernel, const GstCLPlane *mask, gint cpu_lanes)
{
  gint lanes = gst_cl_kernel_set_lanes (kernel, GPU_LANES, cpu_lanes);

  gst_cl_kernel_run_cells (kernel, mask->width * GST_CL_WORD / lanes, mask->height);
}

const GstCLPlane *
gst_cl_mask_from_input (GstCLJob *job, guint threshold, GstCLStorage **parents)
{
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  const GstCLPlane *mask = gst_cl_mask_new (job, luma->width, luma->height);
  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, parents ? "pack_runs" : "pack");

  gst_cl_kernel_add_input (kernel, luma);
  gst_cl_kernel_add_output (kernel, mask);
  gst_cl_kernel_add_int (kernel, MAX (threshold, luma->black & 0xff));
  if (parents) {
    *parents = gst_cl_mask_new_parents (job, mask);
    gst_cl_kernel_add_write (kernel, *parents);
  }
  gst_cl_kernel_run_mask_spans (kernel, mask, GST_CL_WORD);
  return mask;
}

static GstCLKernel *
begin_compaction (
    GstCLJob *job, const gchar *name, const GstCLPlane *mask, GstCLList *list, gsize item_size)
{
  gst_cl_list_begin (job, list, item_size);

  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, name);

  /* The same program as for packing. */
  gst_cl_kernel_set_lanes (kernel, GPU_LANES, GST_CL_WORD);
  gst_cl_kernel_add_input (kernel, mask);
  gst_cl_kernel_add_list (kernel, list);
  return kernel;
}

const GstCLPlane *
gst_cl_mask_compact (GstCLJob *job, const GstCLPlane *mask, GstCLList *places)
{
  const GstCLPlane *ranks = gst_cl_mask_new (job, mask->width * GST_CL_WORD, mask->height);

  do {
    GstCLKernel *kernel = begin_compaction (job, "compact", mask, places, sizeof (guint32));

    gst_cl_kernel_add_output (kernel, ranks);
    gst_cl_kernel_run_cells (kernel, mask->width, mask->height);
  } while (!gst_cl_list_end (job, places));
  return ranks;
}

guint64 *
gst_cl_mask_read_values (
    GstCLJob *job, const GstCLPlane *mask, const GstCLPlane *values, GstCLList *list)
{
  do {
    GstCLKernel *kernel = begin_compaction (job, "compact_values", mask, list, sizeof (guint64));

    gst_cl_kernel_add_input (kernel, values);
    gst_cl_kernel_run_cells (kernel, mask->width, mask->height);
  } while (!gst_cl_list_end (job, list));
  return gst_cl_list_read (job, list);
}
