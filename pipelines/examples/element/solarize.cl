/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pixel.h"

/* Inverts each colour of an RGBA plane that is above @threshold. */
kernel void
solarize (INPUT (source), OUTPUT (target), int threshold)
{
  OPEN (source);
  OPEN (target);
  const Ints is_color = (lane_numbers () & 3) != 3;

  FOR_EACH_SPAN (x, y, target) {
    Ints values = to_ints (load_span (source, x, y));

    store_span (target, x, y, to_bytes (is_color & (values > threshold) ? 255 - values : values));
  }
}
