/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclseparable.h"

#include <math.h>

#include "gstclwindow.h"

#define CPU_BAND 16
#define USUAL_TABLE 128 /* weights */
#define WEIGHT_STEPS 32768.0 /* as in kernels/levels.h */

/* On a GPU: see kernels/ops/runs.h. */
#define RUN 8
#define GROUP_LINE 512 /* the columns that a group of the least size takes at once */

/* See kernels/ops/separable-small.h. */
#define MAX_SMALL_RADIUS 2
#define SMALL_COLUMNS 8
#define SMALL_ROWS 4

/* For each plane: where the middles of its weights are in the table, and their radii. */
typedef struct {
  cl_int4 across, down, x_radii, y_radii;
} Places;

/* Returns the middle's index. */
static gint
append_taps (GArray *table, const GstCLTaps *taps)
{
  gint start = (gint) table->len | 3; /* see load_taps */

  g_array_set_size (table, start + taps->size + RUN);
  for (gint i = 0; i < taps->size; i++)
    g_array_index (table, gfloat, start + i) = (gfloat) taps->weights[i];
  return start + taps->size / 2;
}

/* @reach is how far the taps go to either side, in values. */
static GstCLTiling
tile_in_bands (const GstCLPlanes *planes, gint reach)
{
  gint length = GST_ROUND_UP_128 (gst_cl_planes_get_row_length (planes));

  return (
      GstCLTiling){ length, CPU_BAND, sizeof (gfloat) * (length + 2 * GST_ROUND_UP_128 (reach)) };
}

static GstCLTiling
tile_in_runs (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, gint reach, gint radius)
{
  gint step = gst_cl_planes_get_channels (planes) == 3 ? 3 * RUN : 4 * RUN;
  gint margins = 2 * GST_ROUND_UP_4 (reach);

  /* The first pass also covers the margins, which should be the lesser part of its work. */
  gint line = margins <= GROUP_LINE / 4 ? GROUP_LINE : 2 * GROUP_LINE;
  GstCLTiling tiling = { MAX (line - margins, GROUP_LINE / 2) / step * step + step, RUN };

  gst_cl_kernel_set_group (kernel, line / 4, 1);
  do {
    tiling.columns -= step;

    gsize results = (gsize) RUN * tiling.columns * gst_cl_type_get_size (planes->targets[0].type);
    gsize row_list = sizeof (cl_ulong) * 2 * (RUN + radius);
    tiling.workspace =
        sizeof (gfloat) * (RUN + 1) * (tiling.columns + margins) + MAX (results, row_list);
  } while (!gst_cl_workspace_is_local (job, tiling.workspace) && tiling.columns > GROUP_LINE / 2);
  return tiling;
}

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *name, const GstCLPlanes *planes, gboolean smooth)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/separable.cl", name);
  gboolean float_source = planes->sources[0].type == GST_CL_F32;
  gboolean float_target = planes->targets[0].type == GST_CL_F32;

  gst_cl_kernel_set_lanes (kernel, 4, smooth && !float_source && !float_target ? 32 : 16);
  gst_cl_kernel_define (kernel, "BAND", CPU_BAND);
  gst_cl_kernel_define (kernel, "SMOOTH", smooth);
  gst_cl_kernel_define (kernel, "FLOAT_SOURCE", float_source);
  gst_cl_kernel_define (kernel, "FLOAT_TARGET", float_target);
  return kernel;
}

static GstCLTiling
tile_in_windows (GstCLJob *job, GstCLKernel *kernel)
{
  GstCLWindow window = gst_cl_window_of_blocks (kernel, SMALL_COLUMNS, SMALL_ROWS);

  window.max_x_radius = window.y_radius = MAX_SMALL_RADIUS;
  return gst_cl_window_define (&window, job, kernel);
}

static void
run (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters, gboolean smooth)
{
  GstCLKernel *kernel = new_kernel (job, "separable", planes, smooth);
  g_autoptr (GArray) table = g_array_sized_new (FALSE, TRUE, sizeof (gfloat), USUAL_TABLE);
  Places places = { 0 };
  cl_float16 deltas = { 0 };
  gint reach = 0, radius = 0;

  for (gint i = 0; i < planes->n_planes; i++) {
    places.across.s[i] = append_taps (table, &filters[i].across);
    places.down.s[i] = append_taps (table, &filters[i].down);
    places.x_radii.s[i] = filters[i].across.size / 2;
    places.y_radii.s[i] = filters[i].down.size / 2;
    for (gint channel = 0; channel < 4 && !smooth; channel++)
      deltas.s[4 * i + channel] = filters[i].deltas[channel];
    reach = MAX (reach, places.x_radii.s[i] * planes->sources[i].channels);
    radius = MAX (radius, places.y_radii.s[i]);
  }

  if (gst_cl_job_get_device (job)->gpu_shapes)
    tile_in_windows (job, kernel); /* so that the program is that of the small kernels */
  gst_cl_kernel_add_table (kernel, table->data, table->len * sizeof (gfloat));
  gst_cl_kernel_add_value (kernel, &places, sizeof places);
  gst_cl_kernel_add_value (kernel, &deltas, sizeof deltas);

  GstCLTiling tiling = gst_cl_job_get_device (job)->gpu_shapes
      ? tile_in_runs (job, kernel, planes, reach, radius)
      : tile_in_bands (planes, reach);
  gst_cl_run_tiles (job, kernel, planes, tiling);
}

static gfloat
get_weight (const GstCLTaps *taps, gint distance)
{
  return distance <= taps->size / 2 ? (gfloat) taps->weights[taps->size / 2 + distance] : 0;
}

static void
run_small (GstCLJob *job, const GstCLPlanes *planes, const GstCLSeparable *filters, gint radius)
{
  GstCLKernel *kernel = new_kernel (job, radius < 2 ? "smooth_3x3" : "smooth_5x5", planes, TRUE);
  cl_float4 outer_weights[4] = { 0 };

  for (gint i = 0; i < planes->n_planes; i++) {
    const GstCLTaps *across = &filters[i].across, *down = &filters[i].down;

    outer_weights[i] = (cl_float4){ { get_weight (across, 1), get_weight (across, 2),
        get_weight (down, 1), get_weight (down, 2) } };
  }
  gst_cl_kernel_add_value (kernel, outer_weights, sizeof outer_weights);
  gst_cl_run_tiles (job, kernel, planes, tile_in_windows (job, kernel));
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
  gint i = 0, radius = 0;

  if (planes->targets[0].type != GST_CL_U8) {
    run (job, planes, filters, TRUE);
    return;
  }
  do {
    round_weights (&filters[i].across, &rounded[i].across);
    round_weights (&filters[i].down, &rounded[i].down);
    radius = MAX (radius, MAX (rounded[i].across.size, rounded[i].down.size) / 2);
  } while (++i < planes->n_planes);
  if (gst_cl_job_get_device (job)->gpu_shapes && planes->sources[0].type == GST_CL_U8 &&
      radius <= MAX_SMALL_RADIUS)
    run_small (job, planes, rounded, radius);
  else
    run (job, planes, rounded, TRUE);
}
