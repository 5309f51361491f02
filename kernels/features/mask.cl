/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Masks from pictures, and lists from masks. */

#include "features/list.h"
#include "features/runs.h"

INLINE uint
bits_above (Plane picture, int x, int y, int threshold)
{
  return x < picture.width ? lane_bits (load_span (picture, x, y) > (Bytes) (uchar) threshold) : 0;
}

kernel void
pack (INPUT (picture), OUTPUT (mask), int threshold)
{
  OPEN (picture);
  OPEN (mask);

  FOR_EACH_MASK_SPAN (x, y, mask)
    SPAN_BITS (mask, x, y) = bits_above (picture, x, y, threshold);
}

kernel void
pack_runs (INPUT (picture), OUTPUT (mask), int threshold, global int *parents)
{
  OPEN (picture);
  OPEN (mask);

  FOR_EACH_MASK_SPAN (x, y, mask)
    store_runs (mask, parents, x, y, bits_above (picture, x, y, threshold));
}

/* The set pixels in this work-item's share. Reserving for all of them at once keeps the cores of a
 * CPU from fighting over the list's count. */
INLINE int
count_share (Plane mask)
{
  int count = 0;

  FOR_EACH_CELL (i, y, mask.width, mask.height)
    count += popcount (ROW (uint, mask, y)[i]);
  return count;
}

kernel void
compact (INPUT (mask), LIST (places), OUTPUT (ranks))
{
  OPEN (mask);
  OPEN (ranks);
  int next = RESERVE (places, count_share (mask));

  if (next < 0)
    return;
  FOR_EACH_CELL (i, y, mask.width, mask.height) {
    ROW (int, ranks, y)[i] = next;
    FOR_EACH_BIT (bit, ROW (uint, mask, y)[i])
      ITEMS (uint, places)[next++] = pack_place (i * WORD + bit, y);
  }
}

kernel void
compact_values (INPUT (mask), LIST (entries), INPUT (values))
{
  OPEN (mask);
  OPEN (values);
  int next = RESERVE (entries, count_share (mask));

  if (next < 0)
    return;
  FOR_EACH_CELL (i, y, mask.width, mask.height) {
    FOR_EACH_BIT (bit, ROW (uint, mask, y)[i]) {
      int x = i * WORD + bit;

      ITEMS (uint2, entries)[next++] = (uint2) (pack_place (x, y), ROW (uint, values, y)[x]);
    }
  }
}
