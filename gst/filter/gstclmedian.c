/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clmedian
 *
 * Replaces each value with the median of a square around it, exactly as OpenCV's medianBlur. Each
 * plane gets the same window, of up to 31x31.
 *
 * gst-launch-1.0 v4l2src ! clmedian kernel-size=5 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclwindow.h>

#include "gstclnetwork.h"

#define MAX_SIZE 31
#define MAX_NETWORK_SIZE 9 /* beyond this histograms are faster, and builds get long */

typedef struct {
  gint kernel_size;
  GstCLBorder border;
} Settings;

typedef struct {
  GstCLSource *networks[MAX_NETWORK_SIZE + 1];
} State;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, kernel_size, "Odd width and height of the window", 1, MAX_SIZE, 3),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REPLICATE),
  { NULL },
};

static void
clear_state (gpointer data)
{
  State *state = data;

  for (gsize i = 0; i < G_N_ELEMENTS (state->networks); i++)
    gst_cl_source_free (state->networks[i]);
}

static void
run_network (GstCLJob *job, const GstCLPlanes *planes, gint size)
{
  State *state = gst_cl_job_get_state (job);
  const GstCLDevice *device = gst_cl_job_get_device (job);

  /* On a GPU, as much as the registers hold. */
  gint gpu_lanes = size == 3 ? 8
      : size == 5            ? 4
                             : 2,
       rows = !device->gpu_shapes ? GST_CL_CPU_BLOCK_ROWS
      : size == 5                 ? 8
                                  : 4;

  if (!state->networks[size])
    state->networks[size] = gst_cl_write_median_network (size, rows);

  GstCLKernel *kernel = gst_cl_kernel_new_from_source (job, state->networks[size], "median");
  gint lanes = gst_cl_kernel_set_lanes (kernel, gpu_lanes, device->vector_words >= 16 ? 64 : 32);
  GstCLWindow window = gst_cl_window_small (job, kernel, size / 2, lanes, rows);

  gst_cl_kernel_define (kernel, "SIZE", size);
  gst_cl_run_windows (job, kernel, planes, &window);
}

static void
run_histograms (GstCLJob *job, const GstCLPlanes *planes, gint size)
{
  GstCLWindow window = { .block_rows = 1, .max_x_radius = MAX_SIZE / 2, .y_radius = size / 2 };
  GstCLKernel *kernel;

  if (gst_cl_job_get_device (job)->gpu_shapes) {
    window.columns = 64;
    window.rows = 32;
    window.extra = sizeof (guint16) * 256 * window.columns;
    kernel = gst_cl_kernel_new (job, "filter/median-sliding.cl", "median");
    gst_cl_kernel_define (kernel, "COLUMNS", window.columns);
    gst_cl_kernel_set_group (kernel, window.columns, 1);
  } else {
    window.columns = 640;
    window.rows = 128;

    gint counted = window.columns + MAX_SIZE;
    window.extra = (gsize) (16 + 256) * counted;
    kernel = gst_cl_kernel_new (job, "filter/median-columns.cl", "median");
    gst_cl_kernel_define (kernel, "COUNTED_COLUMNS", counted);
  }
  gst_cl_kernel_add_int (kernel, size);
  gst_cl_run_windows (job, kernel, planes, &window);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint size = settings->kernel_size;

  if (size % 2 == 0) {
    gst_cl_job_fail (job, "kernel-size must be odd, not %d", size);
  } else if (size > 1) {
    GstCLPlanes planes = gst_cl_planes_of_job (job, settings->border);

    gst_cl_planes_narrow (&planes, job, size / 2);
    (size <= MAX_NETWORK_SIZE ? run_network : run_histograms) (job, &planes, size);
  }
}

const GstCLElementInfo gst_cl_median = {
  .name = "clmedian",
  .title = "Median filter",
  .klass = "Filter/Effect/Video",
  .description = "Removes specks and keeps edges, with the median of a square",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = run,
};
