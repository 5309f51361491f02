/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Packed pixels of 1 to 4 bytes, as records of two. A cell is LANES pairs, from pair x on: see
 * gst_cl_kernel_run_pairs. Byte n of pixel i of a pair is at i * pixel_size + n. */

#include "records.h"

#define FOR_EACH_PAIR(x, y, plane) \
  FOR_EACH_STEP (x, y, cover ((plane).width, 2), (plane).height, LANES)

/* The same cell of the next row. Planes of small pixels tend to be in the cache already. */
INLINE void
fetch_below (Plane plane, int x, int y, int pixel_size)
{
  UNROLLED (line, 4)
    if (pixel_size > 2 && line * CACHE_LINE < 2 * pixel_size * LANES)
      fetch_early (row (plane, y + 1) + 2 * pixel_size * x + line * CACHE_LINE);
}

INLINE Records
load_pairs (Plane plane, int x, int y, int pixel_size)
{
  fetch_below (plane, x, y, pixel_size);
  return load_records (row (plane, y), row_length (plane), x, 2 * pixel_size, pixel_size);
}

INLINE void
store_pairs (Plane plane, int x, int y, int pixel_size, const Records *pairs)
{
  fetch_below (plane, x, y, pixel_size);
  store_records (row (plane, y), row_length (plane), x, 2 * pixel_size, pairs);
}

/* Saturates. */
INLINE Ushorts
add_levels (Ushorts levels, Shorts gains)
{
  return to_ushorts (bounded (to_shorts (levels) + gains, (Shorts) 0, (Shorts) 255));
}
