/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Erosion is the dilation of the negative, so the kernels only take maxima, and 0 stands for no
 * value at all. Their argument @invert is 255 to erode, and else 0.
 *
 *   BORDERED  the picture goes on beyond its edges, by the tile's border */

#include "ops/tiles.h"

/* Spans of a line in the workspace, and of a row. Only a GPU needs them aligned. */
#if GPU
#define load_line(line, x) (*(SHARED const Bytes *) ((line) + (x)))
#define store_line(line, x, value) (*(SHARED Bytes *) ((line) + (x)) = (value))
#define load_row load_aligned
#define store_row store_aligned
#define inverted(value, invert) as_bytes (as_uint (value) ^ (invert) *0x01010101u)
#else
#define load_line(line, x) LOAD (Bytes, SHARED, (line) + (x))
#define store_line(line, x, value) STORE (Bytes, SHARED, (line) + (x), value)
#define load_row load_bytes
#define store_row(address, value) STORE (Bytes, global, address, value)
#define inverted(value, invert) ((value) ^ (Bytes) (invert))
#endif

/* Any row. A shape that reaches beyond an edge holds the edge's row anyway. */
INLINE global const uchar *
find_row (Tile tile, int y)
{
  int last = tile.source.height - 1;

  return BORDERED ? source_row (tile, y) : row (tile.source, y < 0 ? 0 : y < last ? y : last);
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
