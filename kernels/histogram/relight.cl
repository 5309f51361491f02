/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves the three colours of each pixel, from byte FIRST_COLOR of its CHANNELS on, as far as its
 * brightness moved. A record is a pair of pixels. */

#include "records.h"

#define COLORS 3

kernel void
relight (INPUT (source), INPUT (before), INPUT (after), OUTPUT (target))
{
  OPEN (source);
  OPEN (before);
  OPEN (after);
  OPEN (target);
  const int width = target.width;

  FOR_EACH_STEP (x, y, cover (width, 2), target.height, LANES) {
    Records pixels = load_records (row (source, y), width * CHANNELS, x, 2 * CHANNELS, CHANNELS);
    Records from = load_records (row (before, y), width, x, 2, 1);
    Records to = load_records (row (after, y), width, x, 2, 1);

    UNROLLED (i, 2) {
      Shorts gain = to_shorts (get_byte (&to, i)) - to_shorts (get_byte (&from, i));

      UNROLLED (color, COLORS) {
        int offset = i * CHANNELS + FIRST_COLOR + color;
        Shorts level = to_shorts (get_byte (&pixels, offset)) + gain;

        set_byte (&pixels, offset, to_ushorts (bounded (level, (Shorts) 0, (Shorts) 255)));
      }
    }
    store_records (row (target, y), width * CHANNELS, x, 2 * CHANNELS, &pixels);
  }
}
