/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rounds each value to one of a few levels, a vector at a time. It is meant for grid=spans. */

#include "pixel.h"

kernel void
posterize (INPUT (source), OUTPUT (target), int levels)
{
  OPEN (source);
  OPEN (target);
  const float step = 255.0f / (levels - 1);

  FOR_EACH_SPAN (x, y, target) {
    Ints steps = round_ints (to_floats (load_span (source, x, y)) * (1 / step));

    store_span (target, x, y, round_bytes (to_floats (steps) * step));
  }
}
