/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcorners.h"

static GstCLKernel *
new_kernel (GstCLJob *job, const GstCLCornerSettings *settings, const gchar *name, gboolean bytes)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "features/corners.cl", name);

  gst_cl_kernel_define (kernel, "APERTURE", settings->aperture);
  gst_cl_kernel_define (kernel, "BLOCK", settings->block_size);
  gst_cl_kernel_define (kernel, "BYTES", bytes);
  return kernel;
}

GstCLStorage *
gst_cl_corner_response (
    GstCLJob *job, const GstCLCornerSettings *settings, const GstCLPlane *responses)
{
  gint margin = settings->block_size - 1;
  gboolean bytes = responses->type == GST_CL_U8;
  gdouble unit = gst_cl_gradient_get_divisor (job, settings->aperture) /
      (255.0 * settings->block_size * (1 << (settings->aperture - 1)));
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  const GstCLPlane *gradients = gst_cl_job_scratch_plane (job,
      GST_ROUND_UP_N (luma->width, GST_CL_STRIP_ALIGNMENT) + GST_CL_STRIP_ALIGNMENT,
      luma->height + margin, 1, GST_CL_S32);
  GstCLStorage *strongest = gst_cl_job_scratch (job, sizeof (gfloat));

  GstCLKernel *kernel = new_kernel (job, settings, "differentiate", bytes);
  gst_cl_kernel_add_input (kernel, luma);
  gst_cl_kernel_add_output (kernel, gradients);
  gst_cl_kernel_add_write (kernel, strongest);
  gst_cl_kernel_run_strips (job, kernel, gradients, 4, 16);

  kernel = new_kernel (job, settings, "respond", bytes);
  gst_cl_kernel_add_input (kernel, gradients);
  gst_cl_kernel_add_output (kernel, responses);
  gst_cl_kernel_add_float (kernel, unit * unit);
  gst_cl_kernel_add_int (kernel, settings->use_harris);
  gst_cl_kernel_add_float (kernel, settings->k);
  gst_cl_kernel_add_float (kernel, settings->scale);
  gst_cl_kernel_add_write (kernel, strongest);
  gst_cl_kernel_run_strips (job, kernel, responses, 4, 16);
  return strongest;
}
