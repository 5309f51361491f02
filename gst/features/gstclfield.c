/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfield.h"

#include <gst/ops/gstcltiles.h>

gint
gst_cl_field_get_divisor (GstCLJob *job, guint aperture)
{
  if (aperture % 2 == 0)
    gst_cl_job_fail (job, "aperture must be 3, 5 or 7, not %u", aperture);
  return aperture == 7 ? 16 : 1;
}

typedef struct {
  gint width, height, rows; /* of a field, and of a strip in it */
} Shape;

/* Fields overlap by a window, so a large window gets a high field. */
#define LARGE_WINDOW 11

static Shape
choose_shape (gboolean gpu, gint window)
{
  if (gpu)
    return window < LARGE_WINDOW ? (Shape){ 128, 32, 4 } : (Shape){ 128, 64, 8 };
  return window < LARGE_WINDOW ? (Shape){ 512, 32, 32 } : (Shape){ 512, 128, 128 };
}

void
gst_cl_kernel_run_fields (
    GstCLJob *job, GstCLKernel *kernel, GstCLField field, gint width, gint height)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  gint lanes = gst_cl_kernel_set_lanes (kernel, field.gpu_lanes, field.cpu_lanes);
  gint overlap = field.window - 1;
  Shape shape = choose_shape (gpu, field.window);
  gint tile_width = shape.width - GST_ROUND_UP_N (overlap, lanes);
  gint tile_height = shape.height - overlap;

  gst_cl_kernel_define (kernel, "FIELD_WIDTH", shape.width);
  gst_cl_kernel_define (kernel, "FIELD_HEIGHT", shape.height);
  gst_cl_kernel_define (kernel, "TILE_WIDTH", tile_width);
  gst_cl_kernel_define (kernel, "TILE_HEIGHT", tile_height);
  gst_cl_kernel_define (kernel, "ROWS", shape.rows);
  gst_cl_kernel_set_group (kernel, gpu ? shape.width / lanes * shape.height / shape.rows : 1, 1);
  gst_cl_run_in_workspaces (job, kernel, field.value_size * shape.width * shape.height,
      gst_cl_cover (width, tile_width), gst_cl_cover (height, tile_height));
}
