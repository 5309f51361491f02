/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fills a plane with one colour, which has channel n in byte n. */

#include "pixel.h"

kernel void
fill (OUTPUT (target), uint color)
{
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Ints channels = (lane_numbers () + x) % CHANNELS;

    store_span (target, x, y, to_bytes ((Ints) (int) color >> 8 * channels));
  }
}
