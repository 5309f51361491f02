/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clequalizehist
 *
 * Spreads the brightness of each frame evenly over 0 to 255, and keeps its colours. In YUV it
 * changes luma alone. In RGB each channel moves as far as the pixel's grey does.
 *
 * gst-launch-1.0 v4l2src ! clequalizehist ! videoconvert ! autovideosink
 */
#include <gst/ops/gstcllevels.h>
#include <gst/ops/gstclpacked.h>
#include <gst/ops/gstclplanes.h>

static void
equalize (GstCLJob *job, const GstCLImage *source, const GstCLImage *target)
{
  GstCLStorage *counts = gst_cl_count_levels (job, source->planes);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "histogram/equalize.cl", "equalize");

  gst_cl_kernel_set_lanes (kernel, 16, 64);
  gst_cl_kernel_add_planes (kernel, source, target);
  gst_cl_kernel_add_read (kernel, counts);
  gst_cl_kernel_run_bands (kernel, job, source->planes, 1);
}

static void
equalize_rgb (GstCLJob *job, const GstCLImage *input)
{
  const GstCLPlane *before = gst_cl_job_luma (job, input);
  const GstCLPlane *after =
      gst_cl_job_scratch_plane (job, before->width, before->height, 1, GST_CL_U8);

  equalize (
      job, &(GstCLImage){ .n_planes = 1, { *before } }, &(GstCLImage){ .n_planes = 1, { *after } });

  GstCLKernel *kernel = gst_cl_kernel_new (job, "histogram/relight.cl", "relight");

  gst_cl_kernel_define_rgb (kernel, &input->format);
  gst_cl_kernel_add_input (kernel, input->planes);
  gst_cl_kernel_add_input (kernel, before);
  gst_cl_kernel_add_input (kernel, after);
  gst_cl_kernel_add_output (kernel, gst_cl_job_output (job)->planes);
  gst_cl_kernel_run_pairs (job, kernel, before, input->planes[0].channels);
}

static void
run (GstCLJob *job)
{
  const GstCLImage *input = gst_cl_job_planar (job, gst_cl_job_input (job));

  if (gst_cl_format_is_rgb (&input->format))
    equalize_rgb (job, input);
  else
    equalize (job, input, gst_cl_job_planar_output (job));
}

const GstCLElementInfo gst_cl_equalizehist = {
  .name = "clequalizehist",
  .title = "Histogram equalisation",
  .klass = "Filter/Effect/Video",
  .description = "Spreads the brightness evenly over all levels",
  .run = run,
};
