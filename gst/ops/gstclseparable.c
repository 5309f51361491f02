/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclseparable.h"

#include <math.h>

#define GPU_BLOCK 4 /* ROWS in the kernel */
#define GPU_WORKSPACE_FLOATS 8192
#define CPU_BAND 16
#define WEIGHT_STEPS 32768.0 /* as in kernels/levels.h */

/* How far the taps reach, in values, rounded up to whole vectors of a GPU. */
static gint
get_reach (const GstCLTaps *taps, gint channels)
{
  return GST_ROUND_UP_4 (taps->size / 2 * channels);
}

/* Appends @taps, @step apart, with zeros between and around them. Returns the middle's index. */
static gint
append_taps (GArray *table, const GstCLTaps *taps, gint step)
{
  gint half = get_reach (taps, step) + 2 * GPU_BLOCK;
  gint middle = (gint) table->len + half;

  g_array_set_size (table, middle + half);
  for (gint i = 0; i < taps->size; i++)
    g_array_index (table, gfloat, middle + (i - taps->size / 2) * step) = (gfloat) taps->weights[i];
  return middle;
}

static GstCLTiling
choose_tiling (GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, gint reach)
{
  if (!gst_cl_job_get_device (job)->gpu_shapes) {
    gint length = GST_ROUND_UP_128 (gst_cl_planes_get_row_length (planes));
    gsize line = sizeof (gfloat) * (length + 2 * GST_ROUND_UP_128 (reach));

    return (GstCLTiling){ length, CPU_BAND, line };
  }

  /* The first pass also covers the reach, and should keep every work-item of a row busy. */
  gint line = 256;
  while (line < 8 * reach && line < GPU_WORKSPACE_FLOATS / GPU_BLOCK)
    line *= 2;

  gint rows = MIN (4 * GPU_BLOCK, GPU_WORKSPACE_FLOATS / line);
  gst_cl_kernel_set_group (kernel, 256 * GPU_BLOCK / rows, rows / GPU_BLOCK);
  return (GstCLTiling){ line - 2 * reach, rows, sizeof (gfloat) * line * rows };
}

static void
run (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters, gboolean smooth)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/separable.cl", "separable");
  g_autoptr (GArray) table = g_array_new (FALSE, TRUE, sizeof (gfloat));
  cl_int4 across = { 0 }, down = { 0 }, x_radii = { 0 }, y_radii = { 0 };
  cl_float16 deltas = { 0 };
  gint reach = 0;

  for (gint i = 0; i < planes->n_planes; i++) {
    gint channels = planes->sources[i].channels;

    across.s[i] = append_taps (table, &filters[i].across, channels);
    down.s[i] = append_taps (table, &filters[i].down, 1);
    x_radii.s[i] = filters[i].across.size / 2;
    y_radii.s[i] = filters[i].down.size / 2;
    for (gint channel = 0; channel < 4 && !smooth; channel++)
      deltas.s[4 * i + channel] = filters[i].deltas[channel];
    reach = MAX (reach, get_reach (&filters[i].across, channels));
  }

  gboolean bytes = planes->sources[0].type == GST_CL_U8 && planes->targets[0].type == GST_CL_U8;

  gst_cl_kernel_set_lanes (kernel, 4, smooth && bytes ? 32 : 16);
  gst_cl_kernel_define (kernel, "BAND", CPU_BAND);
  gst_cl_kernel_define (kernel, "SMOOTH", smooth);
  gst_cl_kernel_define (kernel, "FLOAT_SOURCE", planes->sources[0].type == GST_CL_F32);
  gst_cl_kernel_define (kernel, "FLOAT_TARGET", planes->targets[0].type == GST_CL_F32);
  gst_cl_kernel_add_table (kernel, table->data, table->len * sizeof (gfloat));
  gst_cl_kernel_add_value (kernel, &across, sizeof across);
  gst_cl_kernel_add_value (kernel, &down, sizeof down);
  gst_cl_kernel_add_value (kernel, &x_radii, sizeof x_radii);
  gst_cl_kernel_add_value (kernel, &y_radii, sizeof y_radii);
  gst_cl_kernel_add_value (kernel, &deltas, sizeof deltas);
  gst_cl_run_tiles (job, kernel, planes, choose_tiling (job, kernel, planes, reach));
}

void
gst_cl_separable (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters)
{
  run (job, planes, filters, FALSE);
}

/* Rounds to the weights that 16 bits hold, such that they still add up to 1, and drops the outer
 * ones that become 0. */
static void
round_weights (const GstCLTaps *taps, GstCLTaps *rounded)
{
  gdouble exact = 0, sum = 0;
  gint n = 0;

  for (gint i = 0; i < taps->size / 2; i++) {
    exact += taps->weights[i];

    gdouble weight = round (exact * WEIGHT_STEPS) / WEIGHT_STEPS - sum;
    sum += weight;
    if (sum > 0)
      rounded->weights[n++] = weight;
  }
  rounded->size = 2 * n + 1;
  rounded->weights[n] = 1 - 2 * sum;
  for (gint i = 0; i < n; i++)
    rounded->weights[2 * n - i] = rounded->weights[i];
}

void
gst_cl_smooth (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters)
{
  GstCLSeparable rounded[GST_CL_MAX_PLANES];
  gboolean bytes = planes->targets[0].type == GST_CL_U8;

  for (gint i = 0; i < planes->n_planes && bytes; i++) {
    round_weights (&filters[i].across, &rounded[i].across);
    round_weights (&filters[i].down, &rounded[i].down);
  }
  run (job, planes, bytes ? rounded : filters, TRUE);
}
