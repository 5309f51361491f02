/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcloctave.h"

#include <gst/ops/gstclwindow.h>

GstCLFormat
gst_cl_format_halve (const GstCLFormat *format)
{
  GstCLFormat half = *format;

  half.width = gst_cl_cover (format->width, 2);
  half.height = gst_cl_cover (format->height, 2);
  return half;
}

static void
step (GstCLJob *job, const GstCLImage *source, const GstCLImage *target, gboolean down)
{
  GstCLPlanes planes = gst_cl_planes_of_images (source, target, GST_CL_BORDER_REFLECT_101);
  GstCLKernel *kernel = down ? gst_cl_kernel_new (job, "filter/pyramid-down.cl", "pyramid_down")
                             : gst_cl_kernel_new (job, "filter/pyramid-up.cl", "pyramid_up");
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  gint channels = source->planes[0].channels;

  /* A tile holds whole spans, and whole steps of the kernel, of whole pixels. */
  gint span = channels == 3 ? (gpu ? 3 : 30) : (gpu ? 4 : 32);
  GstCLWindow window = gpu
      ? gst_cl_window_of_blocks (kernel, down ? span : 2 * span, down ? 4 : 8)
      : (GstCLWindow){ .columns = (down ? 16 : 32) * span, .rows = down ? 8 : 16, .block_rows = 4 };

  window.max_x_radius = window.y_radius = down ? 2 : 1;
  window.source_scale = down ? 2 : 0.5;
  gst_cl_kernel_set_lanes (kernel, 4, 32);
  gst_cl_kernel_define (kernel, "CHANNELS", channels);
  gst_cl_kernel_define (kernel, "CHROMA_CHANNELS", source->n_planes == 2 ? 2 : channels);
  gst_cl_run_windows (job, kernel, &planes, &window);
}

void
gst_cl_pyramid_down (GstCLJob *job, const GstCLImage *large, const GstCLImage *small)
{
  step (job, large, small, TRUE);
}

void
gst_cl_pyramid_up (GstCLJob *job, const GstCLImage *small, const GstCLImage *large)
{
  step (job, small, large, FALSE);
}
