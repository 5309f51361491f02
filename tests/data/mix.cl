/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pixel.h"

kernel void
mix_frames (INPUT (first), INPUT (second), OUTPUT (target), float share)
{
  OPEN (first);
  OPEN (second);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Floats a = to_floats (load_span (first, x, y)), b = to_floats (load_span (second, x, y));

    store_span (target, x, y, round_bytes (a + (b - a) * share));
  }
}
