/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsteps.h"

#include <gst/gst.h>
#include <math.h>

#define MAX_TAPS 5 /* beyond this, another step is cheaper than more taps */

gint
gst_cl_footprint_get_reach (const GstCLFootprint *footprint, gint distance)
{
  gint radius = -footprint->left;

  if (footprint->shape == GST_CL_SHAPE_RECT || distance == 0)
    return radius;
  if (footprint->shape == GST_CL_SHAPE_CROSS)
    return 0;
  return (gint) lrint (sqrt (radius * radius - distance * distance));
}

/* The taps with which the fewest steps of equal size spread @factor times as wide. */
static gint
choose_taps (gint factor)
{
  gint n_steps = 1, taps = 2;

  for (gint reached = MAX_TAPS; reached < factor; reached *= MAX_TAPS)
    n_steps++;
  while (pow (taps, n_steps) < factor)
    taps++;
  return taps;
}

/* Adds the steps after which each value is the maximum of those from @left to @right of it. */
static void
add_spread (GArray *steps, gint left, gint right, gint channels)
{
  gint width = right - left + 1;

  for (gint covered = 1; covered < width;) {
    gint taps = choose_taps ((width + covered - 1) / covered);
    gint last = MIN ((taps - 1) * covered, width - covered);
    gint first = MAX (left, -last); /* so that no line is longer than the one before it */
    GstCLStep step = { taps, first * channels, covered * channels, (first + last) * channels };

    g_array_append_val (steps, step);
    covered += last;
    left -= first;
  }
}

/* Has the last step take in the rows at distances from @near to @far. */
static void
add_rows (GArray *steps, const GstCLFootprint *footprint, gint near, gint far)
{
  GstCLStep *step = &g_array_index (steps, GstCLStep, steps->len - 1);
  gint end = MIN (far, footprint->bottom) + 1;

  step->rows[0][0] = -far;
  step->rows[0][1] = near == 0 ? end : 1 - near;
  step->rows[1][0] = near == 0 ? end : near;
  step->rows[1][1] = end;
}

GArray *
gst_cl_plan_steps (const GstCLFootprint *footprint, gint channels, gint lanes)
{
  GArray *steps = g_array_new (FALSE, TRUE, sizeof (GstCLStep));
  gint height = -footprint->top;

  g_array_set_size (steps, 1);
  for (gint near = 0, far = 0; near <= height; near = ++far) {
    gint reach = gst_cl_footprint_get_reach (footprint, near);

    while (far < height && gst_cl_footprint_get_reach (footprint, far + 1) == reach)
      far++;
    add_rows (steps, footprint, near, far);

    gint next = far < height ? gst_cl_footprint_get_reach (footprint, far + 1) : 0;
    add_spread (steps, next - reach, MIN (reach, footprint->right) - MIN (next, footprint->right),
        channels);
  }

  gint before = 0, after = 0;
  for (guint i = steps->len; i-- > 0;) {
    GstCLStep *step = &g_array_index (steps, GstCLStep, i);

    step->before = GST_ROUND_UP_N (before, lanes);
    step->after = after;
    before -= step->first;
    after += step->last;
  }
  return steps;
}
