/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists the responses that are strong enough, and no less than any of their eight neighbours. The
 * outermost pixels never count. Rows of @responses have room for LANES more values. */

#include "features/batch.h"
#include "features/bits.h"

INLINE Floats
greatest_of_three (Plane responses, int x, int y)
{
  global const float *line = ROW (float, responses, y) + x;

  return greater (greater (LOAD (Floats, global, line - 1), LOAD (Floats, global, line)),
      LOAD (Floats, global, line + 1));
}

kernel void
find_peaks (INPUT (responses), global const float *strongest, float quality, LIST (peaks))
{
  OPEN (responses);
  OPEN_LIST (peaks);
  int columns = responses.width - 2;
  float threshold = *strongest * quality;
  local int shared;
  Batch batch;

  batch.count = 0;
  FOR_EACH_STEP (left, top, columns, responses.height - 2, LANES) {
    int x = left + 1, y = top + 1;
    global const float *line = ROW (float, responses, y) + x;
    Floats here = LOAD (Floats, global, line);
    Floats around = greater (greatest_of_three (responses, x, y - 1),
        greater (greatest_of_three (responses, x, y), greatest_of_three (responses, x, y + 1)));
    Ints inside = lane_numbers () < columns - left;

    FOR_EACH_BIT (bit, lane_bits (to_chars (here > threshold & here >= around & inside)))
      add_key (&batch, peaks, as_uint (line[bit]), pack_place (x + bit, y));
  }
  finish_batch (&batch, peaks, KEY_WORDS, &shared);
}
