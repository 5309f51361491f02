/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves red, green and blue, which lie at OFFSETS in pixels of PIXEL_SIZE bytes, as far as the
 * pixel's brightness moved. */

#include "ops/pairs.h"

kernel void
relight (INPUT (source), INPUT (before), INPUT (after), OUTPUT (target))
{
  OPEN (source);
  OPEN (before);
  OPEN (after);
  OPEN (target);
  const int offsets[3] = { OFFSETS };

  FOR_EACH_PAIR (x, y, target) {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE);
    Records from = load_pairs (before, x, y, 1), to = load_pairs (after, x, y, 1);

    UNROLLED (i, 2) {
      Shorts gain = to_shorts (get_byte (&to, i)) - to_shorts (get_byte (&from, i));

      UNROLLED (c, 3) {
        int offset = i * PIXEL_SIZE + offsets[c];

        set_byte (&pairs, offset, add_levels (get_byte (&pairs, offset), gain));
      }
    }
    store_pairs (target, x, y, PIXEL_SIZE, &pairs);
  }
}
