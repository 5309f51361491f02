/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Running sums down the columns, and then along the rows. */

#include "ops/tiles.h"

typedef struct {
  int width, height;
  float scale;
  Floats deltas;
  Plane sums; /* of the columns, on a GPU */
} Box;

#if GPU
#include "filter/box-blocks.h"
#else
#include "filter/box-rows.h"
#endif

kernel void
box (
    int4 heights, INPUT (sums), int4 first_quads, int4 widths, float4 scales, float16 deltas, TILES)
{
  OPEN_TILE (tile);
  OPEN (sums);
  Box box = { of_plane (tile, widths), of_plane (tile, heights),
    as_float (of_plane (tile, as_int4 (scales))), channels_of_plane (tile, deltas), sums };

  box.sums.data = row (sums, of_plane (tile, first_quads));
  sum_tile (tile, box);
}
