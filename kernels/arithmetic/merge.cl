/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interleaves planes of bytes, or of floats if REAL. SOURCES lists the input for each of CHANNELS
 * channels, or -1 for that byte of `black`. */

#include "ops/pairs.h"

constant int sources[CHANNELS] = { SOURCES };

kernel void
merge (INPUT (first), INPUT (second), INPUT (third), INPUT (fourth), OUTPUT (target), uint black)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  OPEN (fourth);
  OPEN (target);
  const Plane inputs[] = { first, second, third, fourth };

#if REAL
  FOR_EACH_CELL (x, y, target.width, target.height) {
    UNROLLED (channel, CHANNELS)
      ROW (float, target, y)[x * CHANNELS + channel] = ROW (float, inputs[sources[channel]], y)[x];
  }
#else
  FOR_EACH_PAIR (x, y, target) {
    Records merged = fill_records (0);

    UNROLLED (channel, CHANNELS) {
      Records pairs = sources[channel] < 0 ? fill_records ((black >> 8 * channel & 255) * 0x101)
                                           : load_pairs (inputs[sources[channel]], x, y, 1);

      UNROLLED (i, 2)
        set_byte (&merged, i * CHANNELS + channel, get_byte (&pairs, i));
    }
    store_pairs (target, x, y, CHANNELS, &merged);
  }
#endif
}
