/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgradient.h"

gint
gst_cl_gradient_get_divisor (GstCLJob *job, guint aperture)
{
  if (aperture % 2 == 0)
    gst_cl_job_fail (job, "aperture must be 3, 5 or 7, not %u", aperture);
  return aperture == 7 ? 16 : 1;
}

void
gst_cl_kernel_run_strips (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint gpu_lanes, gint cpu_lanes)
{
  gint lanes = gst_cl_kernel_set_lanes (kernel, gpu_lanes, cpu_lanes);
  gint rows = gst_cl_job_get_device (job)->gpu_shapes ? 4 : 16;

  gst_cl_kernel_run_cells (
      kernel, gst_cl_cover (target->width, lanes), gst_cl_cover (target->height, rows));
}

gboolean
gst_cl_describe_grey (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  *output = gst_cl_format_with_video (output, GST_VIDEO_FORMAT_GRAY8);
  return TRUE;
}
