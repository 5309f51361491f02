/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Subtracts, down to 0. Chroma becomes grey, and the channel @spare, unless -1, is the source's. */

#include "ops/lanes.h"
#include "ops/tiles.h"

#define GREY 128

kernel void
subtract (INPUT (larger), INPUT (smaller), int spare, TILES)
{
  OPEN (larger);
  OPEN (smaller);
  OPEN_TILE (tile);
  Bytes kept = to_bytes ((lane_numbers () & 3) == spare);

  SHARE_ROWS (j, tile.rows, 1) {
    SHARE_COLUMNS (i, tile.columns, LANES) {
      int x = tile.x + i, y = tile.y + j;
      Bytes result = GREY;

      if (tile.plane == 0)
        result = subtract_bytes (load_span (larger, x, y), load_span (smaller, x, y));
      if (spare >= 0)
        result = blend_bytes (result, load_span (tile.source, x, y), kept);
      store_span (tile.target, x, y, result);
    }
  }
}
