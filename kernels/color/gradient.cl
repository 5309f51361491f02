/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds a ramp to red, green and blue, which lie at OFFSETS in pixels of PIXEL_SIZE bytes. A grey
 * pixel stands for all three, and becomes their brightness. */

#include "grey.h"
#include "ops/pairs.h"

/* A ramp reaches 510 levels each way, which leaves a short this many bits for the fraction. */
#define FRACTION_BITS 6
#define WHOLE (1 << FRACTION_BITS)

/* @across and @down are the levels that each pixel adds. */
kernel void
add_gradient (INPUT (source), OUTPUT (target), float4 across, float4 down)
{
  OPEN (source);
  OPEN (target);
  const int offsets[3] = { OFFSETS };
  const float steps[3][2] = { { across.x, down.x }, { across.y, down.y }, { across.z, down.z } };
  Shorts within_cell[3][2];

  /* In a narrow frame, lanes past the end of the row may overflow. They are not stored. */
  UNROLLED (c, 3) {
    UNROLLED (i, 2) {
      within_cell[c][i] = to_shorts (
          round_ints (to_floats (2 * lane_numbers () + i) * (steps[c][0] * WHOLE)) + WHOLE / 2);
    }
  }
  FOR_EACH_PAIR (x, y, target) {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE);

    UNROLLED (i, 2) {
      Ushorts colors[3];

      UNROLLED (c, 3) {
        short start = (2 * x * steps[c][0] + y * steps[c][1]) * WHOLE;

        colors[c] = add_levels (get_byte (&pairs, i * PIXEL_SIZE + offsets[c]),
            (within_cell[c][i] + start) >> (short) FRACTION_BITS);
      }
      if (PIXEL_SIZE == 1)
        colors[0] = colors[1] = colors[2] = get_opencv_grey (colors[0], colors[1], colors[2]);
      UNROLLED (c, 3)
        set_byte (&pairs, i * PIXEL_SIZE + offsets[c], colors[c]);
    }
    store_pairs (target, x, y, PIXEL_SIZE, &pairs);
  }
}
