/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clbilateral
 *
 * Smooths a picture and keeps its edges, as OpenCV's bilateralFilter, to within one level of the
 * exact result. The window is a disc at most 63 pixels wide. In RGB, two pixels differ by the sum
 * over their three colours, and alpha stays. In YUV each component is filtered by itself, and
 * subsampled chroma over the same distance in the picture as luma.
 *
 * gst-launch-1.0 v4l2src ! clbilateral sigma-color=30 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclwindow.h>
#include <math.h>

#include "gstclchannels.h"

#define MAX_RADIUS 31
#define MIN_SIGMA 0.01

typedef struct {
  gint diameter;
  gdouble sigma_color, sigma_space;
  GstCLBorder border;
} Settings;

/* As in the kernel. */
typedef struct {
  gint32 x, y;
  gfloat exponent;
  gint32 padding;
} Tap;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, diameter, "Width of the window, rounded up to odd (0: from sigma-space)", 0,
      2 * MAX_RADIUS + 1, 9),
  GST_CL_DOUBLE (
      Settings, sigma_color, "Differences well above this stay as edges", MIN_SIGMA, 10000, 50),
  GST_CL_DOUBLE (Settings, sigma_space, "Standard deviation in pixels", MIN_SIGMA, 10000, 5),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

/* A Gaussian is 2 to the power of this times the square of the distance. */
static gdouble
get_falloff (gdouble sigma)
{
  return -0.5 / (sigma * sigma * G_LN2);
}

/* All but the middle one, whose weight is always 1. */
static void
append_taps (GArray *taps, const GstCLPlane *plane, gint radius, gdouble sigma)
{
  for (gint y = -radius; y <= radius; y++) {
    for (gint x = -radius; x <= radius; x++) {
      gdouble square = pow (x * plane->x_scale, 2) + pow (y * plane->y_scale, 2);
      Tap tap = { x * plane->channels, y, (gfloat) (square * get_falloff (sigma)) };

      if (square > 0 && square <= radius * radius)
        g_array_append_val (taps, tap);
    }
  }
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLImage *input = gst_cl_job_input (job);
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes,
           rgb = gst_cl_format_is_rgb (&input->format);
  GstCLFormat wide = gst_cl_format_with_four_bytes (&input->format);
  GstCLPlanes planes = rgb ? gst_cl_planes_of_images (gst_cl_job_image_as (job, input, &wide),
                                 gst_cl_job_output_as (job, &wide), settings->border)
                           : gst_cl_planes_of_job (job, settings->border);
  gint radius =
      settings->diameter ? settings->diameter / 2 : (gint) rint (settings->sigma_space * 1.5);
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (Tap));
  cl_int4 starts = { 0 };

  radius = CLAMP (radius, 1, MAX_RADIUS);
  gst_cl_planes_narrow (&planes, job, radius);
  for (gint i = 0; i < planes.n_planes; i++) {
    append_taps (taps, &planes.sources[i], radius, settings->sigma_space);
    starts.s[i + 1] = (gint) taps->len;
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/bilateral.cl", "bilateral");
  GstCLWindow window = { .columns = gpu && !rgb ? 64 : 256,
    .rows = gpu ? 16 : 32,
    .block_rows = gpu ? 4 : 2,
    .max_x_radius = MAX_RADIUS,
    .y_radius = radius,
    .floats = !rgb };

  gst_cl_kernel_set_lanes (
      kernel, 1, rgb && gst_cl_job_get_device (job)->vector_words < 16 ? 8 : 16);
  gst_cl_kernel_define (kernel, "COLORS", rgb ? 3 : 1);
  gst_cl_kernel_add_table (kernel, taps->data, taps->len * sizeof (Tap));
  gst_cl_kernel_add_value (kernel, &starts, sizeof starts);
  gst_cl_kernel_add_int (kernel, radius);
  gst_cl_kernel_add_float (kernel, get_falloff (settings->sigma_color));
  gst_cl_kernel_add_int (kernel, gst_cl_format_get_spare_byte (&wide) == 0 ? 8 : 0);
  if (gpu)
    gst_cl_kernel_set_group (kernel, 64, 4);
  gst_cl_run_windows (job, kernel, &planes, &window);
}

const GstCLElementInfo gst_cl_bilateral = {
  .name = "clbilateral",
  .title = "Bilateral filter",
  .klass = "Filter/Effect/Video",
  .description = "Smooths a picture and keeps its edges",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = run,
};
