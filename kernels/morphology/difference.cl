/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Subtracts, down to 0. */

#include "ops/differences.h"

kernel void
subtract (INPUT (larger), INPUT (smaller), int spare, TILES)
{
  OPEN (larger);
  OPEN (smaller);
  OPEN_TILE (tile);
  Tile luma = clear_chroma (tile);

  SHARE_ROWS (j, luma.rows, 1) {
    SHARE_COLUMNS (i, luma.columns, LANES) {
      int x = tile.x + i, y = tile.y + j;
      Bytes result = subtract_bytes (load_span (larger, x, y), load_span (smaller, x, y));

      if (spare >= 0)
        result = as_bytes (
            keep_spare (to_packed (result), to_packed (load_span (tile.source, x, y)), spare));
      store_span (tile.target, x, y, result);
    }
  }
}
