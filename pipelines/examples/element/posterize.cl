/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pixel.h"

/* Rounds each colour of an RGBA plane to a multiple of @step. */
kernel void
posterize (INPUT (source), OUTPUT (target), float step)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Floats values = to_floats (load_span (source, x, y));
    Floats rounded = to_floats (round_ints (values / step)) * step;

    store_span (target, x, y, round_bytes ((lane_numbers () & 3) == 3 ? values : rounded));
  }
}
