/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Adds a number from -255 to 255 to each level of a picture. */

#include "arithmetic/bytes.h"

kernel void
shift_levels (INPUT (source), OUTPUT (target), uint special_bytes, int special_row, int shift)
{
  OPEN (source);
  OPEN (target);
  const Bytes up = (uchar) (shift > 0 ? shift : 0), down = (uchar) (shift < 0 ? -shift : 0);

  FOR_EACH_SPAN (x, y, target) {
    Bytes levels = ~special_lanes (y, special_bytes, special_row);

    store_span (target, x, y,
        subtract_bytes (add_bytes (load_span (source, x, y), up & levels), down & levels));
  }
}
