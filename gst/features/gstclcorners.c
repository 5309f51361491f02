/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcorners.h"

#include <math.h>

void
gst_cl_corner_response (GstCLJob *job, const GstCLCornerSettings *settings,
    const GstCLPlane *responses, GstCLStorage *strongest)
{
  gint block = (gint) settings->block_size;
  gdouble unit = gst_cl_field_get_divisor (job, settings->aperture) /
      (255.0 * block * (1 << (settings->aperture - 1)));
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  GstCLKernel *kernel = gst_cl_kernel_new (job, "features/corners.cl", "respond");

  gst_cl_kernel_define (kernel, "APERTURE", (gint) settings->aperture);
  gst_cl_kernel_define (kernel, "BLOCK", block);
  gst_cl_kernel_define (kernel, "HARRIS", settings->use_harris);
  gst_cl_kernel_define (kernel, "BYTES", responses->type == GST_CL_U8);
  gst_cl_kernel_define (kernel, "FIND_STRONGEST", strongest != NULL);
  gst_cl_kernel_add_input (kernel, luma);
  gst_cl_kernel_add_output (kernel, responses);
  gst_cl_kernel_add_float (kernel, settings->k);
  gst_cl_kernel_add_float (kernel, settings->scale * pow (unit, settings->use_harris ? 4 : 2));
  gst_cl_kernel_add_write (kernel, strongest);
  gst_cl_kernel_run_fields (
      job, kernel, (GstCLField){ 4, 16, block, sizeof (gint32) }, luma->width, luma->height);
}
