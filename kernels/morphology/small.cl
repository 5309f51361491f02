/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilates by a small shape on a GPU, in registers: a work-item makes a word of ROWS rows.
 *
 *   RADIUS    of the shape, whose size is odd
 *   REACHES   for each distance from its middle row, how far that row reaches to each side
 *   CHANNELS  of the first plane */

#include "morphology/extremes.h"

#define SIDE ((RADIUS * CHANNELS + LANES - 1) / LANES) /* words on each side */
#define WORDS (2 * SIDE + 1)

constant int reaches[RADIUS + 1] = { REACHES };

/* The four bytes from @offset on, each in the top byte of a lane. What lies below that cannot
 * change which byte is greater, so there is no need to clear it. */
INLINE Uints
get_bytes (const uint words[WORDS], int offset)
{
#define BYTE(i) (words[(offset + (i)) / LANES] << 8 * (3 - (offset + (i)) % LANES))
  return (Uints) (BYTE (0), BYTE (1), BYTE (2), BYTE (3));
}

/* Only a block that is @inside has all its words within the rows. */
INLINE uint
load_inverted (Tile tile, global const uchar *values, int x, bool inside, int invert)
{
  int count = row_length (tile.source) - x;

  if (inside || (x >= 0 && count >= LANES))
    return as_uint (inverted (load_row (values + x), invert));
  return x < 0 || count <= 0 ? 0 : as_uint (load_edge (tile, values, x, invert));
}

INLINE void
dilate_block (Tile tile, int x, int y, bool inside, int invert)
{
  Uints best[ROWS] = { 0 };

  UNROLLED (j, ROWS + 2 * RADIUS) {
    global const uchar *values = find_row (tile, y + j - RADIUS);
    uint words[WORDS];
    Uints spread[RADIUS + 1];

    UNROLLED (i, WORDS)
      words[i] = load_inverted (tile, values, x + (i - SIDE) * LANES, inside, invert);
    spread[0] = get_bytes (words, SIDE * LANES);
    UNROLLED (i, RADIUS)
      spread[i + 1] = max (spread[i],
          max (get_bytes (words, SIDE * LANES - (i + 1) * CHANNELS),
              get_bytes (words, SIDE * LANES + (i + 1) * CHANNELS)));
    UNROLLED (i, 2 * RADIUS + 1)
      if (j - i >= 0 && j - i < ROWS)
        best[j - i] = max (best[j - i], spread[reaches[i < RADIUS ? RADIUS - i : i - RADIUS]]);
  }
  UNROLLED (j, ROWS) {
    Bytes result = inverted (to_bytes (best[j] >> 24), invert);

    if (y + j < tile.target.height && inside)
      store_row (row (tile.target, y + j) + x, result);
    else if (y + j < tile.target.height)
      store_span (tile.target, x, y + j, result);
  }
}

kernel void
dilate_small (int invert, TILES)
{
  OPEN_TILE (tile);
  int rows = copy_chroma (tile);

  SHARE_ROWS (j, rows, ROWS) {
    SHARE_COLUMNS (i, tile.columns, LANES) {
      int x = tile.x + i;

      if (x >= SIDE * LANES && x + (SIDE + 1) * LANES <= row_length (tile.source))
        dilate_block (tile, x, tile.y + j, true, invert);
      else
        dilate_block (tile, x, tile.y + j, false, invert);
    }
  }
}
