/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmask.h"

GstCLMask
gst_cl_mask_new (GstCLJob *job, gboolean with_runs)
{
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));

  /* Each row ends in a clear pixel. */
  gint n_words = luma->width / GST_CL_WORD + 1;
  gsize n_runs = (gsize) n_words * (GST_CL_WORD / 2) * luma->height;
  GstCLMask self = { luma, gst_cl_job_scratch_plane (job, n_words, luma->height, 1, GST_CL_S32) };

  if (with_runs)
    self.parents = gst_cl_job_scratch (job, n_runs * sizeof (gint32));
  return self;
}

const GstCLPlane *
gst_cl_mask_new_plane (GstCLJob *job, const GstCLMask *self)
{
  return gst_cl_job_scratch_plane (job, self->words->width, self->words->height, 1, GST_CL_S32);
}

void
gst_cl_mask_fill (GstCLJob *job, const GstCLMask *self, guint threshold)
{
  GstCLKernel *kernel = gst_cl_kernel_new_on_mask (
      job, "features/mask.cl", self->parents ? "pack_runs" : "pack", self);

  gst_cl_kernel_add_input (kernel, self->luma);
  gst_cl_kernel_add_int (kernel, MAX (threshold, self->luma->black & 0xff));
  gst_cl_kernel_run_mask_spans (kernel, self);
}

GstCLKernel *
gst_cl_kernel_new_on_mask (
    GstCLJob *job, const gchar *file, const gchar *name, const GstCLMask *mask)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, file, name);

  gst_cl_kernel_add_output (kernel, mask->words);
  if (mask->parents)
    gst_cl_kernel_add_write (kernel, mask->parents);
  return kernel;
}

void
gst_cl_kernel_run_mask_spans (GstCLKernel *kernel, const GstCLMask *mask)
{
  gint lanes = gst_cl_kernel_set_lanes (kernel, 8, GST_CL_WORD);

  gst_cl_kernel_run_cells (kernel, mask->words->width * GST_CL_WORD / lanes, mask->words->height);
}
