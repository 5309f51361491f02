/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turned and scaled copies of a grey picture of at least 2x2 pixels. */

#include "pixel.h"

#define WEIGHT_BITS 8
#define WEIGHT_ONE (1 << WEIGHT_BITS)

/* Where its first pixel lies in the picture, and the step to the next, with FRACTION_BITS. */
typedef struct {
  int origin_x, origin_y, across_x, across_y;
} View;

INLINE Ints
blend (Ints first, Ints second, Ints place)
{
  Ints weight = place >> (FRACTION_BITS - WEIGHT_BITS) & (WEIGHT_ONE - 1);

  return first * WEIGHT_ONE + (second - first) * weight;
}

INLINE Ints
keep_within (Ints place, int size)
{
  return bounded (place, (Ints) 0, (Ints) (((size - 1) << FRACTION_BITS) - 1));
}

INLINE Bytes
sample (Plane source, Ints wanted_x, Ints wanted_y, int border)
{
  Ints x = keep_within (wanted_x, source.width), y = keep_within (wanted_y, source.height);
  Ints shows = border == BORDER_REPLICATE ? (Ints) -1 : (x == wanted_x) & (y == wanted_y);
  IntLanes offsets = { (y >> FRACTION_BITS) * source.stride + (x >> FRACTION_BITS) }, upper, lower;

  UNROLLED (i, LANES) {
    global const uchar *corner = source.data + offsets.lane[i];

    upper.lane[i] = corner[0] | corner[1] << 8;
    lower.lane[i] = corner[source.stride] | corner[source.stride + 1] << 8;
  }

  Ints sum = blend (blend (upper.vector & 0xff, upper.vector >> 8, x),
      blend (lower.vector & 0xff, lower.vector >> 8, x), y);
  return to_bytes ((sum + WEIGHT_ONE * WEIGHT_ONE / 2) >> 2 * WEIGHT_BITS & shows);
}

INLINE bool
misses (int first, int step, int size)
{
  int last = first + (LANES - 1) * step;

  return max (first, last) < 0 || min (first, last) >> FRACTION_BITS >= size;
}

/* The views are of one height, and lie below each other in @target. */
kernel void
draw_views (INPUT (source), OUTPUT (target), global const View *views, int view_height, int border)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    View view = views[y / view_height];
    int down = y % view_height;
    int first_x = view.origin_x + x * view.across_x - down * view.across_y;
    int first_y = view.origin_y + x * view.across_y + down * view.across_x;
    Bytes pixels = 0;

    if (border == BORDER_REPLICATE ||
        (!misses (first_x, view.across_x, source.width) &&
            !misses (first_y, view.across_y, source.height))) {
      pixels = sample (source, first_x + lane_numbers () * view.across_x,
          first_y + lane_numbers () * view.across_y, border);
    }
    store_span (target, x, y, pixels);
  }
}
