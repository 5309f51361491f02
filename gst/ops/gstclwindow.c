/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclwindow.h"

#define COPIED_ROWS 4 /* as in the kernel */

/* Small groups are best: while one loads its window, the others have work. */
#define GPU_GROUP_WIDTH 32
#define GPU_GROUP_HEIGHT 4

#define CPU_TILE_COLUMNS 1024
#define CPU_TILE_ROWS 16

GstCLWindow
gst_cl_window_of_blocks (GstCLKernel *kernel, gint lanes, gint rows)
{
  gst_cl_kernel_set_group (kernel, GPU_GROUP_WIDTH, GPU_GROUP_HEIGHT);
  return (GstCLWindow){ lanes * GPU_GROUP_WIDTH, rows * GPU_GROUP_HEIGHT, rows };
}

GstCLWindow
gst_cl_window_small (GstCLJob *job, GstCLKernel *kernel, gint radius, gint lanes, gint gpu_rows)
{
  GstCLWindow window = gst_cl_job_get_device (job)->gpu_shapes
      ? gst_cl_window_of_blocks (kernel, lanes, gpu_rows)
      : (GstCLWindow){ CPU_TILE_COLUMNS, CPU_TILE_ROWS, GST_CL_CPU_BLOCK_ROWS };

  window.max_x_radius = window.y_radius = radius;
  return window;
}

GstCLTiling
gst_cl_window_define (const GstCLWindow *window, GstCLJob *job, GstCLKernel *kernel)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes, floats = window->floats && !gpu;
  gdouble scale = window->source_scale > 0 ? window->source_scale : 1;

  /* Room for four channels, and for the spare lanes of a row's last vector. */
  gint margin = GST_ROUND_UP_N (4 * window->max_x_radius + 1, gpu ? 16 : 64);
  gint stride = (gint) (window->columns * scale) + 2 * margin;
  gint rows = GST_ROUND_UP_N ((gint) (window->rows * scale) + 2 * window->y_radius, COPIED_ROWS);
  gsize size = (gsize) stride * rows * (floats ? sizeof (gfloat) : 1);

  gst_cl_kernel_define (kernel, "WINDOW_STRIDE", stride);
  gst_cl_kernel_define (kernel, "WINDOW_MARGIN", margin);
  gst_cl_kernel_define (kernel, "WINDOW_FLOATS", floats);
  gst_cl_kernel_define (kernel, "ROWS", window->block_rows);
  return (GstCLTiling){ window->columns, window->rows, size + window->extra };
}

void
gst_cl_run_windows (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, const GstCLWindow *window)
{
  gst_cl_run_tiles (job, kernel, planes, gst_cl_window_define (window, job, kernel));
}
