/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclflip.h"

#include "gstclplanes.h"

static gint
knob (const gchar *name, gint value) // KNOB
{
  return g_getenv (name) ? atoi (g_getenv (name)) : value;
}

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
  gint lanes =
      gst_cl_kernel_set_lanes (kernel, first->channels >= 4 ? 16 : knob ("F_LANES", 4), 16);
  gint side = lanes % first->channels ? lanes / 4 : lanes / first->channels;

  gst_cl_kernel_add_planes (kernel, &from, &to);
  gst_cl_kernel_add_int (kernel, (gint) way);
  if (transposed) {
    if (gst_cl_job_get_device (job)->gpu_shapes)
      gst_cl_kernel_set_group (kernel, 8, 16);
    gst_cl_kernel_set_tile (kernel, knob ("F_TX", 128) / side, knob ("F_TY", 128) / side);
  }
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (first->width, side),
      gst_cl_cover (first->height, transposed ? side : 1));
}
