/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interleaves planes of bytes, or of floats if REAL. SOURCES lists the input for each of CHANNELS
 * channels, or -1 for that byte of `black`. */

#include "records.h"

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
  /* A record is a pair of pixels. */
  FOR_EACH_STEP (x, y, cover (target.width, 2), target.height, LANES) {
    Records merged = fill_records (0);

    UNROLLED (channel, CHANNELS) {
      Records pairs = sources[channel] < 0
          ? fill_records ((black >> 8 * channel & 255) * 0x101)
          : load_records (row (inputs[sources[channel]], y), target.width, x, 2, 1);

      UNROLLED (i, 2)
        set_byte (&merged, i * CHANNELS + channel, get_byte (&pairs, i));
    }
    store_records (row (target, y), target.width * CHANNELS, x, 2 * CHANNELS, &merged);
  }
#endif
}
