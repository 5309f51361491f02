/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies byte OFFSET of each pixel of PIXEL_SIZE bytes. */

#include "ops/pairs.h"

kernel void
pick_channel (INPUT (source), OUTPUT (target))
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_PAIR (x, y, target) {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE), picked = fill_records (0);

    UNROLLED (i, 2)
      set_byte (&picked, i, get_byte (&pairs, i * PIXEL_SIZE + OFFSET));
    store_pairs (target, x, y, 1, &picked);
  }
}
