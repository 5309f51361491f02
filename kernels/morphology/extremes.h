/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Erosion is the dilation of the negative, so the kernels only take maxima, and 0 stands for no
 * value at all. Their argument @invert is 255 to erode, and else 0.
 *
 *   BORDERED  the picture goes on beyond its edges, by the tile's border */

#include "ops/lanes.h"
#include "ops/tiles.h"

/* Most of these loops are a few steps long, which a CPU's unrolled loop takes longer to start. */
#if GPU
#define SHORT_LOOP(i, start, end) for (int i = (start); i < (end); i++)
#else
#define SHORT_LOOP(i, start, end) _Pragma ("nounroll") for (int i = (start); i < (end); i++)
#endif

/* Spans of a line in the workspace. */
#if GPU
#define load_aligned_line(line, x) (*(SHARED const Bytes *) ((line) + (x)))
#define store_line(line, x, value) (*(SHARED Bytes *) ((line) + (x)) = (value))
#else
#define load_aligned_line(line, x) LOAD (Bytes, SHARED, (line) + (x))
#define store_line(line, x, value) STORE (Bytes, SHARED, (line) + (x), value)
#endif

INLINE global const uchar *
find_row (Tile tile, int y)
{
  return BORDERED ? source_row (tile, y) : row (tile.source, y);
}

/* The span at @x of the row @values, where it does not lie wholly in the picture. */
INLINE Bytes
load_edge (Tile tile, global const uchar *values, int x, int invert)
{
  ByteLanes span = { (Bytes) 0 };

  FOR_EACH_LANE (i, BORDERED ? LANES : min (LANES, row_length (tile.source) - x))
    span.lane[i] = values[BORDERED ? source_column (tile, x + i) : x + i] ^ invert;
  return span.vector;
}

/* The maximum of @best and of the spans at @x in the rows from @top to before @bottom. */
INLINE Bytes
include_rows (Bytes best, Tile tile, int x, int top, int bottom, int invert)
{
  int length = row_length (tile.source);

  if (!BORDERED) {
    top = top > 0 ? top : 0;
    bottom = bottom < tile.source.height ? bottom : tile.source.height;
  }
  if (LIKELY (x >= 0 && x + LANES <= length)) {
    SHORT_LOOP (y, top, bottom)
    best = greater (best, load_aligned (find_row (tile, y) + x) ^ (Bytes) invert);
  } else if (BORDERED || (x >= 0 && x < length)) {
    _Pragma ("nounroll") for (int y = top; y < bottom; y++) best =
        greater (best, load_edge (tile, find_row (tile, y), x, invert));
  }
  return best;
}

/* Chroma passes as it is. */
INLINE void
copy_tile (Tile tile)
{
  SHARE_ROWS (y, tile.rows, 1)
    SHARE_COLUMNS (x, tile.columns, LANES)
      store_span (
          tile.target, tile.x + x, tile.y + y, load_span (tile.source, tile.x + x, tile.y + y));
}
