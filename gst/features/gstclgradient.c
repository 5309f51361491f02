/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgradient.h"

#include <gst/ops/gstcltiles.h>

gint
gst_cl_gradient_get_divisor (GstCLJob *job, guint aperture)
{
  if (aperture % 2 == 0)
    gst_cl_job_fail (job, "aperture must be 3, 5 or 7, not %u", aperture);
  return aperture == 7 ? 16 : 1;
}

void
gst_cl_kernel_run_fields (
    GstCLJob *job, GstCLKernel *kernel, GstCLField field, gint width, gint height)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  gint lanes = gst_cl_kernel_set_lanes (kernel, field.gpu_lanes, field.cpu_lanes);
  gint overlap = field.window - 1;
  gint field_width = gpu ? 128 : 512, field_height = overlap < 10 ? 32 : 64;
  gint rows = gpu ? 4 : field_height;
  gint tile_width = field_width - GST_ROUND_UP_N (overlap, lanes);
  gint tile_height = field_height - overlap;

  gst_cl_kernel_define (kernel, "FIELD_WIDTH", field_width);
  gst_cl_kernel_define (kernel, "FIELD_HEIGHT", field_height);
  gst_cl_kernel_define (kernel, "TILE_WIDTH", tile_width);
  gst_cl_kernel_define (kernel, "TILE_HEIGHT", tile_height);
  gst_cl_kernel_define (kernel, "ROWS", rows);
  gst_cl_kernel_set_group (
      kernel, MIN (field_width / lanes * field_height / rows, gpu ? 256 : 1), 1);
  gst_cl_run_in_workspaces (job, kernel, field.value_size * field_width * field_height,
      gst_cl_cover (width, tile_width), gst_cl_cover (height, tile_height));
}

gboolean
gst_cl_describe_grey (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  *output = gst_cl_format_with_video (output, GST_VIDEO_FORMAT_GRAY8);
  return TRUE;
}
