/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Marks the responses that are strong enough, and no less than any of their eight neighbours. The
 * outermost pixels never count. Rows of @responses have room for whole words of the mask. */

#include "features/mask.h"

INLINE Floats
greatest_of_three (Plane responses, int x, int y)
{
  global const float *line = ROW (float, responses, y) + x;

  return greater (greater (LOAD (Floats, global, line - 1), LOAD (Floats, global, line)),
      LOAD (Floats, global, line + 1));
}

kernel void
mark_peaks (INPUT (responses), OUTPUT (peaks), global const float *strongest, float quality)
{
  OPEN (responses);
  OPEN (peaks);

  FOR_EACH_MASK_SPAN (x, y, peaks) {
    uint bits = 0;

    if (y > 0 && y < peaks.height - 1) {
      Floats here = LOAD (Floats, global, ROW (float, responses, y) + x);
      Floats around = greater (greatest_of_three (responses, x, y - 1),
          greater (greatest_of_three (responses, x, y), greatest_of_three (responses, x, y + 1)));

      bits = lane_bits (to_chars (here > *strongest * quality & here >= around));
    }
    SPAN_BITS (peaks, x, y) = bits & low_bits (responses.width - 1 - x) & ~low_bits (1 - x);
  }
}
