/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclflip.h"

#include "gstclplanes.h"

#define CPU_TILE_WIDTH 512
#define CPU_TILE_HEIGHT 64

static GstCLImage
as_bytes (const GstCLImage *image)
{
  GstCLImage bytes = *image;

  bytes.planes[0].channels *= gst_cl_type_get_size (image->planes[0].type);
  bytes.planes[0].type = GST_CL_U8;
  return bytes;
}

void
gst_cl_flip_image (GstCLJob *job, const GstCLImage *source, const GstCLImage *target, GstCLFlip way)
{
  GstCLImage from = as_bytes (source), to = as_bytes (target);
  const GstCLPlane *first = to.planes;
  gboolean transposed = (way & GST_CL_FLIP_TRANSPOSED) != 0;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/flip.cl", transposed ? "turn" : "mirror");
  gint spacing = first->channels == 3 ? 4 : first->channels; /* bytes between pixels in a vector */

  /* A transposition keeps a square of pixels in registers, so small pixels get short vectors. */
  gboolean short_vectors = transposed && spacing < 4;
  gint lanes = gst_cl_kernel_set_lanes (kernel, short_vectors ? 8 : 16, short_vectors ? 16 : 64);
  gint side = lanes % spacing ? lanes / 4 : lanes / spacing;

  gst_cl_kernel_define (kernel, "PAIR_LUMA",
      first->x_scale == 2 ? source->format.video == GST_VIDEO_FORMAT_UYVY : -1);
  gst_cl_kernel_add_planes (kernel, &from, &to);
  gst_cl_kernel_add_int (kernel, (gint) way);
  if (transposed) {
    if (gst_cl_job_get_device (job)->gpu_shapes)
      gst_cl_kernel_set_group (kernel, 8, 16);
    gst_cl_kernel_set_tile (kernel, CPU_TILE_WIDTH / side, CPU_TILE_HEIGHT / side);
    gst_cl_kernel_run_cells (
        kernel, gst_cl_cover (first->width, side), gst_cl_cover (first->height, side));
  } else if (way & GST_CL_FLIP_BACKWARDS_X) {
    gst_cl_kernel_run_cells (kernel, gst_cl_cover (first->width, side), first->height);
  } else {
    gst_cl_kernel_run_spans (kernel, first);
  }
}
