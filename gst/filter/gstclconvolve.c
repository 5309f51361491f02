/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clconvolve
 *
 * Filters with any weights up to 31x31, as OpenCV's filter2D: the kernel is not mirrored, and its
 * anchor is at half its size, rounded down. One that is a row times a column runs as two passes.
 *
 * Each plane gets the same kernel. Chroma is filtered as its distance from grey and alpha as its
 * distance from opaque, both without delta, so an edge kernel neither tints nor hides the picture.
 * Ask for application/x-cl-matrix downstream to get floats that are not clipped.
 *
 * gst-launch-1.0 v4l2src ! clconvolve kernel="<<0,-1,0>,<-1,5,-1>,<0,-1,0>>" ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstclseparable.h>
#include <gst/ops/gstclwindow.h>
#include <math.h>

#include "gstclchannels.h"

#define MAX_SIZE 31
#define MAX_UNROLLED 7
#define MAX_WEIGHT 1e30 /* sums stay finite in floats */
#define PRECISION 1e-6 /* about that of such a sum */

typedef struct {
  GstCLNumbers kernel;
  gdouble scale, delta;
  GstCLBorder border;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_NUMBERS (Settings, kernel, "Rows of weights, up to 31x31", "<<1>>"),
  GST_CL_DOUBLE (Settings, scale, "Multiplies the weights", -1e6, 1e6, 1),
  GST_CL_DOUBLE (Settings, delta, "Is added to the result", -1e6, 1e6, 0),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

/* Finds the row and the column of which @kernel is the product, if there are any. */
static gboolean
separate (const GstCLNumbers *kernel, GstCLTaps *across, GstCLTaps *down)
{
  const gdouble *values = kernel->values;
  guint columns = kernel->columns, count = kernel->rows * columns, peak = 0;
  gdouble error = 0, total = 0;

  for (guint i = 0; i < count; i++)
    peak = fabs (values[i]) > fabs (values[peak]) ? i : peak;

  across->size = (gint) columns;
  down->size = (gint) kernel->rows;
  for (guint x = 0; x < columns; x++)
    across->weights[x] = values[peak] != 0 ? values[peak - peak % columns + x] / values[peak] : 0;
  for (guint y = 0; y < kernel->rows; y++)
    down->weights[y] = values[y * columns + peak % columns];

  for (guint y = 0; y < kernel->rows; y++) {
    for (guint x = 0; x < columns; x++) {
      error += fabs (across->weights[x] * down->weights[y] - values[y * columns + x]);
      total += fabs (values[y * columns + x]);
    }
  }
  return error <= PRECISION * total;
}

static void
convolve (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/convolve.cl", "convolve");
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  gint width = (gint) settings->kernel.columns, height = (gint) settings->kernel.rows;
  gboolean unrolled = gpu && MAX (width, height) <= MAX_UNROLLED;
  gint cpu_lanes = gst_cl_job_get_device (job)->vector_words >= 16 ? 16 : 8;
  gint lanes = gst_cl_kernel_set_lanes (kernel, unrolled ? 8 : 4, cpu_lanes);

  /* A block's rows share their loads, which pays the more the taller the kernel is. */
  gboolean tall = height > MAX_UNROLLED;
  GstCLWindow window = gpu
      ? gst_cl_window_of_blocks (kernel, lanes, tall ? 16 : 4)
      : (GstCLWindow){ .columns = 256, .rows = tall ? 32 : 16, .block_rows = 8, .floats = TRUE };
  gfloat weights[MAX_SIZE * MAX_SIZE];
  cl_float16 deltas = { 0 };

  for (gint i = 0; i < width * height; i++)
    weights[i % width * height + i / width] =
        (gfloat) (settings->kernel.values[i] * settings->scale);
  for (gint i = 0; i < planes->n_planes; i++)
    memcpy (&deltas.s[4 * i], filters[i].deltas, sizeof filters[i].deltas);

  window.max_x_radius = unrolled ? width / 2 : MAX_SIZE / 2;
  window.y_radius = height / 2;
  gst_cl_kernel_define (kernel, "HEIGHT", height);
  gst_cl_kernel_define (kernel, "WIDTH", unrolled ? width : 0);
  gst_cl_kernel_define (kernel, "FLOAT_TARGET", planes->targets[0].type == GST_CL_F32);
  gst_cl_kernel_add_table (kernel, weights, sizeof (gfloat) * width * height);
  gst_cl_kernel_add_int (kernel, width);
  gst_cl_kernel_add_value (kernel, &deltas, sizeof deltas);
  gst_cl_run_windows (job, kernel, planes, &window);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLNumbers *kernel = &settings->kernel;
  gdouble gain = 0;

  if (MIN (kernel->rows, kernel->columns) < 1 || MAX (kernel->rows, kernel->columns) > MAX_SIZE) {
    gst_cl_job_fail (job, "kernel must have 1 to %d rows and columns, not %u rows of %u", MAX_SIZE,
        kernel->rows, kernel->columns);
    return;
  }
  for (guint i = 0; i < kernel->rows * kernel->columns; i++) {
    if (fabs (kernel->values[i] * settings->scale) > MAX_WEIGHT) {
      gst_cl_job_fail (job, "A weight of kernel, times scale, is beyond %g", MAX_WEIGHT);
      return;
    }
    gain += kernel->values[i] * settings->scale;
  }

  GstCLPlanes planes = gst_cl_planes_of_job (job, settings->border);
  GstCLSeparable filters[GST_CL_MAX_PLANES];
  gboolean separable = separate (kernel, &filters[0].across, &filters[0].down);

  for (gint y = 0; y < filters[0].down.size; y++)
    filters[0].down.weights[y] *= settings->scale;
  for (gint i = 1; i < planes.n_planes && separable; i++)
    filters[i] = filters[0];
  for (gint i = 0; i < planes.n_planes; i++)
    gst_cl_job_get_deltas (job, i, gain, settings->delta, filters[i].deltas);
  gst_cl_planes_narrow (&planes, job, (gint) MAX (kernel->rows, kernel->columns) / 2);
  if (separable)
    gst_cl_separable (job, &planes, filters);
  else
    convolve (job, &planes, filters);
}

const GstCLElementInfo gst_cl_convolve = {
  .name = "clconvolve",
  .title = "Convolution",
  .klass = "Filter/Effect/Video",
  .description = "Filters a picture with any matrix of weights",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_MAY_GIVE_MATRIX | GST_CL_REPEATS,
  .run = run,
};
