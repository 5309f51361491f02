/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The source around a tile, borders included, copied to the workspace: see gstclwindow.h.
 *
 *   WINDOW_STRIDE, WINDOW_MARGIN  the values in a row of the copy, and those before the tile's own
 *   WINDOW_FLOATS                 the copy holds floats
 *   ROWS                          the rows that a work-item makes at a time */

#include "ops/tiles.h"

#if WINDOW_FLOATS
typedef float Cell;
typedef Floats Cells;
#define to_cells to_floats
#define LooseCells LooseFloats
#else
typedef uchar Cell;
typedef Bytes Cells;
#define to_cells(value) (value)
#define LooseCells LooseBytes
#endif

/* Row y starts at window + y * WINDOW_STRIDE. */
typedef SHARED const Cell *Window;

#define COPIED_ROWS 4 /* at a time, so that their loads overlap */

INLINE int
round_up (int size, int step)
{
  return cover (size, step) * step;
}

/* Copies @columns values by @rows from (@x, @y) on, and the given radii in pixels around them. @x
 * is a multiple of LANES. Returns the copy of (@x, @y). */
INLINE Window
load_area (Tile tile, int x, int y, int columns, int rows, int x_radius, int y_radius)
{
  SHARED Cell *copy = (SHARED Cell *) tile.workspace + WINDOW_MARGIN;
  int reach = x_radius * tile.source.channels, length = row_length (tile.source);
  int height = columns > 0 ? rows + 2 * y_radius : 0;

  /* Whole spans cover start to end, and the values on either side are found one by one. A CPU
   * moves the last span back so that it fits. */
  int start = max (-round_up (reach, LANES), -x);
  int fitting = GPU || length - x - start < LANES ? length / LANES * LANES : length;
  int end = max (min (round_up (columns + reach, LANES), fitting - x), start);
  int before = max (start + reach, 0), after = max (columns + reach - end, 0);

  SHARE_ROWS (top, height, COPIED_ROWS) {
    global const uchar *values[COPIED_ROWS];
    SHARED Cell *cells = copy + top * WINDOW_STRIDE;

    UNROLLED (i, COPIED_ROWS)
      values[i] = source_row (tile, y - y_radius + min (top + i, height - 1));
    SHARE_COLUMNS (offset, end - start, LANES) {
      int at = GPU ? start + offset : min (start + offset, end - LANES);
      Bytes spans[COPIED_ROWS];

      UNROLLED (i, COPIED_ROWS)
        spans[i] = GPU ? load_aligned (values[i] + x + at) : load_bytes (values[i] + x + at);
      UNROLLED (i, COPIED_ROWS) {
#if GPU
        *(SHARED Cells *) (cells + i * WINDOW_STRIDE + at) = to_cells (spans[i]);
#else
        STORE (Cells, SHARED, cells + i * WINDOW_STRIDE + at, to_cells (spans[i]));
#endif
      }
    }
    SHARE_COLUMNS (n, before + after, 1) {
      int at = n < before ? n - reach : end + n - before;
      int column = source_column (tile, x + at);

      UNROLLED (i, COPIED_ROWS)
        cells[i * WINDOW_STRIDE + at] = source_byte (tile, values[i], column);
    }
  }
  wait_for_group ();
  return copy + y_radius * WINDOW_STRIDE;
}

/* The same for the tile itself, with its height rounded up to whole ROWS. */
INLINE Window
load_window (Tile tile, int x_radius, int y_radius)
{
  return load_area (
      tile, tile.x, tile.y, tile.columns, round_up (tile.rows, ROWS), x_radius, y_radius);
}

INLINE Cells
load_cells (Window window, int x, int y)
{
  return LOAD (Cells, SHARED, window + y * WINDOW_STRIDE + x);
}

INLINE Floats
load_cells_as_floats (Window window, int x, int y)
{
#if WINDOW_FLOATS
  return load_cells (window, x, y);
#else
  return bytes_to_floats (load_cells (window, x, y));
#endif
}

/* The body runs for each block of LANES values by ROWS, at (x, y) within the tile. */
#define FOR_EACH_BLOCK(x, y, tile) \
  SHARE_ROWS (y, (tile).rows, ROWS) \
    SHARE_COLUMNS (x, (tile).columns, LANES)

/* While a CPU works on a tile, it fetches the one below, and as far beyond as a small window
 * reaches. A larger one takes far longer than the memory does. */
INLINE void
fetch_source (Tile tile, int x, int y)
{
  const int reach = 4;

  fetch_early (row (tile.source, y + reach) + x);
}

INLINE void
fetch_below (Tile tile, int x, int y, int value_size)
{
  int below = tile.y + tile.rows + y;

  fetch_source (tile, tile.x + x, below);
  fetch_early (row (tile.target, below) + (tile.x + x) * value_size);
}

/* These store row @y of the tile, if it has that many. */

INLINE void
store_bytes_in_tile (Tile tile, int x, int y, Bytes value)
{
  fetch_below (tile, x, y, 1);
  if (y < tile.rows)
    store_span (tile.target, tile.x + x, tile.y + y, value);
}

INLINE void
store_floats_in_tile (Tile tile, int x, int y, Floats value)
{
  fetch_below (tile, x, y, sizeof (float));
  if (y < tile.rows)
    store_float_span (tile.target, tile.x + x, tile.y + y, value);
}
