/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilates by a column of @height rows, at least BLOCK, that starts @top rows from its centre.
 * BLOCK windows below one another share all but their ends, and what they share comes from the
 * maxima of whole blocks of rows. */

#include "morphology/extremes.h"

typedef struct {
  Tile tile;
  int x; /* within the tile */
  bool whole; /* the span has all its lanes */
  int invert;
} Column;

INLINE global const uchar *
find_span (Column column, int y)
{
  return find_row (column.tile, y) + column.tile.x + column.x;
}

INLINE Bytes
include_row (Bytes best, Column column, int y)
{
  global const uchar *span = find_span (column, y);
  Bytes values =
      column.whole ? load_row (span) : load_some_bytes (span, column.tile.columns - column.x);

  return greater (best, inverted (values, column.invert));
}

INLINE Bytes
sum_up_block (Column column, int y)
{
  Bytes best = 0;

  UNROLLED (n, BLOCK) {
    fetch_early (find_span (column, y + BLOCK + n));
    best = include_row (best, column, y + n);
  }
  return best;
}

/* Makes the rows from @j on in the tile. The first one's window starts at the row @y, and holds
 * the blocks from @blocks on. */
INLINE void
dilate_block (Column column, int j, int y, int height, SHARED const uchar *blocks, int line_size)
{
  Tile tile = column.tile;
  Bytes best = 0, from_row[BLOCK];

  for (int block = 1; block < height / BLOCK; block++)
    best = greater (best, load_line (blocks + block * line_size, column.x));
  for (int n = height / BLOCK * BLOCK; n < height; n++)
    best = include_row (best, column, y + n);
  UNROLLED (n, BLOCK)
    best = from_row[BLOCK - 1 - n] = include_row (best, column, y + BLOCK - 1 - n);

  best = 0;
  UNROLLED (n, BLOCK) {
    global uchar *target = row (tile.target, tile.y + j + n) + tile.x + column.x;
    Bytes result = inverted (greater (from_row[n], best), column.invert);

    fetch_early (target + BLOCK * tile.target.stride);
    if (j + n < tile.rows && column.whole)
      store_row (target, result);
    else if (j + n < tile.rows)
      store_some_bytes (target, result, tile.columns - column.x);
    best = include_row (best, column, y + height + n);
  }
}

kernel void
dilate_columns (int invert, int top, int height, int line_size, TILES)
{
  OPEN_TILE (tile);
  int blocks = cover (tile.rows, BLOCK) + height / BLOCK - 1;

  SHARE_ROWS (block, blocks, 1) {
    SHARE_COLUMNS (x, tile.columns, LANES) {
      int y = tile.y + top + block * BLOCK;

      store_line (tile.workspace + block * line_size, x,
          LIKELY (x + LANES <= tile.columns)
              ? sum_up_block ((Column){ tile, x, true, invert }, y)
              : sum_up_block ((Column){ tile, x, false, invert }, y));
    }
  }
  wait_for_group ();

  SHARE_ROWS (j, tile.rows, BLOCK) {
    SHARED const uchar *first = tile.workspace + j / BLOCK * line_size;
    int y = tile.y + j + top;

    SHARE_COLUMNS (x, tile.columns, LANES) {
      if (LIKELY (x + LANES <= tile.columns))
        dilate_block ((Column){ tile, x, true, invert }, j, y, height, first, line_size);
      else
        dilate_block ((Column){ tile, x, false, invert }, j, y, height, first, line_size);
    }
  }
}
