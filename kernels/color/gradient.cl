/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds a ramp to red, green and blue, which lie at OFFSETS in pixels of PIXEL_SIZE bytes. */

#include "color/pairs.h"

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
  FOR_EACH_PAIR (x, y, target)
  {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE);

    UNROLLED (c, 3) {
      short start = (2 * x * steps[c][0] + y * steps[c][1]) * WHOLE;

      UNROLLED (i, 2) {
        int offset = i * PIXEL_SIZE + offsets[c];
        Shorts sum = to_shorts (get_byte (&pairs, offset)) +
            ((within_cell[c][i] + start) >> (short) FRACTION_BITS);

        set_byte (&pairs, offset, to_ushorts (bounded (sum, (Shorts) 0, (Shorts) 255)));
      }
    }
    store_pairs (target, x, y, PIXEL_SIZE, &pairs);
  }
}
