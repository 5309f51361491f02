/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclderivative.h"

#include <gst/ops/gstclwindow.h>

void
gst_cl_get_sobel_weights (gint size, gint order, gint *weights)
{
  if (size == 1 && order == 0) {
    memcpy (weights, (gint[]){ 0, 1, 0 }, 3 * sizeof (gint));
    return;
  }

  /* Each step multiplies by (z - 1) to differentiate, or by (z + 1) to smooth. */
  weights[0] = 1;
  for (gint n = 1; n < MAX (size, 3); n++) {
    weights[n] = 0;
    for (gint i = n; i >= 0; i--)
      weights[i] = (i > 0 ? weights[i - 1] : 0) + (n <= order ? -weights[i] : weights[i]);
  }
}

static gboolean
fits_16_bits (const GstCLDerivative *derivative)
{
  gint positive = 0, negative = 0;

  for (gint term = 0; term < derivative->n_terms; term++) {
    for (gint i = 0; i < derivative->size * derivative->size; i++) {
      gint weight = derivative->across[term][i % derivative->size] *
          derivative->down[term][i / derivative->size];

      positive += MAX (weight, 0);
      negative += MAX (-weight, 0);
    }
  }
  return MAX (positive, negative) * 255 <= G_MAXINT16;
}

void
gst_cl_derive (GstCLJob *job, const GstCLDerivative *derivative, gdouble scale, gdouble delta,
    GstCLBorder border)
{
  GstCLPlanes planes = gst_cl_planes_of_job (job, border);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/derivative.cl", "derive");
  gboolean short_sums = fits_16_bits (derivative);
  gint lanes = gst_cl_kernel_set_lanes (kernel, 8, short_sums && !derivative->magnitude ? 32 : 16);
  gint radius = derivative->size / 2;
  GstCLWindow window = gst_cl_window_small (job, kernel, radius, lanes, radius == 1 ? 4 : 8);

  gst_cl_kernel_define (kernel, "SIZE", derivative->size);
  gst_cl_kernel_define (kernel, "TERMS", derivative->n_terms);
  gst_cl_kernel_define_list (kernel, "ACROSS_0", derivative->across[0], derivative->size);
  gst_cl_kernel_define_list (kernel, "ACROSS_1", derivative->across[1], derivative->size);
  gst_cl_kernel_define_list (kernel, "DOWN_0", derivative->down[0], derivative->size);
  gst_cl_kernel_define_list (kernel, "DOWN_1", derivative->down[1], derivative->size);
  gst_cl_kernel_define (kernel, "MAGNITUDE", derivative->magnitude);
  gst_cl_kernel_define (kernel, "SHORT_SUMS", short_sums);
  gst_cl_kernel_define (kernel, "FLOAT_TARGET", planes.targets[0].type == GST_CL_F32);
  gst_cl_kernel_add_float (kernel, scale);
  gst_cl_kernel_add_float (kernel, delta);
  gst_cl_kernel_add_int (kernel, gst_cl_format_get_spare_byte (gst_cl_job_get_output_format (job)));
  gst_cl_planes_narrow (&planes, job, radius);
  gst_cl_run_windows (job, kernel, &planes, &window);
}
