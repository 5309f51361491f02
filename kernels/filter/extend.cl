/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a picture to the top left of a larger one, and makes the rest black. */

#include "ops/lanes.h"
#include "ops/tiles.h"

kernel void
extend (TILES)
{
  OPEN_TILE (tile);
  int length = row_length (tile.source);

  /* Three channels are RGB, whose black is all 0. */
  Bytes black = repeat_bytes (*(global const uint *) tile.black);

  SHARE_ROWS (j, tile.rows, 1) {
    SHARE_COLUMNS (i, tile.columns, LANES) {
      int x = tile.x + i, y = tile.y + j;
      Bytes values = black;

      if (x < length && y < tile.source.height)
        values = load_span (tile.source, x, y);
      if (x < length && x + LANES > length)
        values = blend_bytes (values, black, to_bytes (lane_numbers () >= length - x));
      store_span (tile.target, x, y, values);
    }
  }
}
