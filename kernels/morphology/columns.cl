/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilates by a column of @height rows, at least BLOCK, that starts @top rows from its centre.
 * BLOCK windows below one another share all but their ends, and what they share comes from the
 * maxima of whole blocks of rows. */

#include "morphology/extremes.h"

kernel void
dilate_columns (int invert, int top, int height, int line_size, TILES)
{
  OPEN_TILE (tile);
  int whole = height / BLOCK, blocks = tile.rows > 0 ? cover (tile.rows, BLOCK) + whole - 1 : 0;

  SHARE_ROWS (block, blocks, 1) {
    int y = tile.y + top + block * BLOCK;

    SHARE_COLUMNS (x, tile.columns, LANES)
      store_line (tile.workspace + block * line_size, x,
          include_rows (0, tile, tile.x + x, y, y + BLOCK, invert));
  }
  wait_for_group ();

  SHARE_ROWS (j, tile.rows, BLOCK) {
    SHARE_COLUMNS (i, tile.columns, LANES) {
      int x = tile.x + i, y = tile.y + j + top;
      Bytes shared = include_rows (0, tile, x, y + whole * BLOCK, y + height, invert);
      Bytes from_row[BLOCK], below = 0;

      for (int block = 1; block < whole; block++)
        shared = greater (
            shared, load_aligned_line (tile.workspace + (j / BLOCK + block) * line_size, i));
      UNROLLED (n, BLOCK)
        shared = from_row[BLOCK - 1 - n] =
            include_rows (shared, tile, x, y + BLOCK - 1 - n, y + BLOCK - n, invert);
      UNROLLED (n, BLOCK) {
        if (j + n < tile.rows)
          store_span (
              tile.target, x, tile.y + j + n, greater (from_row[n], below) ^ (Bytes) invert);
        if (n < BLOCK - 1)
          below = include_rows (below, tile, x, y + height + n, y + height + n + 1, invert);
      }
    }
  }
}
