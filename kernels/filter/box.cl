/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Running sums down the columns, and running totals of those along the rows. A window's sum is the
 * difference of two totals, which is right also where they wrap around. */

#include "ops/tiles.h"

typedef struct {
  int width, height;
  float scale;
  Floats deltas;
  bool blocked; /* the sums of blocks of rows are there */
  Plane blocks;
} Box;

INLINE void
store_result (Plane target, int x, int y, Box box, Ints sums)
{
  Floats result = to_floats (sums) * box.scale + box.deltas;

  if (FLOAT_TARGET)
    store_float_span (target, x, y, result);
  else
    store_span (target, x, y, round_bytes (result));
}

#if GPU
#include "filter/box-blocks.h"
#else
#include "filter/box-rows.h"
#endif

kernel void
box (int4 heights, int4 widths, float4 scales, float16 deltas, int blocked, INPUT (blocks),
    int4 first_blocks, TILES)
{
  OPEN_TILE (tile);
  OPEN (blocks);
  Box box = { of_plane (tile, widths), of_plane (tile, heights),
    as_float (of_plane (tile, as_int4 (scales))), channels_of_plane (tile, deltas), blocked,
    blocks };

  box.blocks.data = row (blocks, of_plane (tile, first_blocks));
  sum_tile (tile, box);
}
