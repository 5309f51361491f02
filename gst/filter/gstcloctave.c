/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcloctave.h"

#include <gst/ops/gstclwindow.h>

#define GPU_GX 32
#define GPU_GY 4
#define GPU_ROWS 8
#define GPU_TALL 8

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
  gint columns = channels == 3 ? (gpu ? 3 * GPU_GX : 480) : (gpu ? 4 * GPU_GX : 512);
  GstCLWindow window = { .columns = down ? columns : 2 * columns,
    .rows = gpu ? (down ? 16 : GPU_TALL * GPU_ROWS)
        : down  ? 8
                : 16,
    .block_rows = gpu && !down ? GPU_ROWS : 4,
    .max_x_radius = 2,
    .y_radius = 2,
    .source_scale = down ? 2 : 0.5 };

  gst_cl_kernel_set_lanes (kernel, 4, 32);
  gst_cl_kernel_define (kernel, "CHANNELS", channels);
  gst_cl_kernel_define (kernel, "CHROMA_CHANNELS", source->n_planes == 2 ? 2 : channels);
  if (gpu)
    gst_cl_kernel_set_group (kernel, GPU_GX, GPU_GY);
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
