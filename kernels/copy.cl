/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a plane of bytes. */

#include "pixel.h"

kernel void
copy (INPUT (source), OUTPUT (target))
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, source)
    store_span (target, x, y, load_span (source, x, y));
}
