/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Masks from pictures. */

#include "features/runs.h"

kernel void
pack (OUTPUT (mask), INPUT (picture), int threshold)
{
  OPEN (picture);
  OPEN (mask);

  FOR_EACH_MASK_SPAN (x, y, mask)
    SPAN_BITS (mask, x, y) = bits_above (picture, x, y, threshold);
}

kernel void
pack_runs (OUTPUT (mask), global int *parents, INPUT (picture), int threshold)
{
  OPEN (picture);
  OPEN (mask);

  FOR_EACH_MASK_SPAN (x, y, mask)
    store_runs (mask, parents, x, y, bits_above (picture, x, y, threshold));
}
