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

#if GPU

/* The widest load that the rows allow. */
#if ALIGNMENT >= 16
typedef uint4 Chunk;
#define load_chunk(address) (*(global const uint4 *) (address))
#else
typedef uint Chunk;
#define load_chunk load_word
#endif
#define CHUNK ((int) sizeof (Chunk))

/* Copies the values from @start to @end, which are whole chunks, of @height rows from (@x, @y) on.
 */
INLINE void
copy_inside (Tile tile, int x, int y, int start, int end, int height, SHARED Cell *copy)
{
  const uint chunks = WINDOW_STRIDE / CHUNK;

#pragma unroll 1
  for (uint first = ITEM; first < height * chunks; first += COPIED_ROWS * GROUP_SIZE) {
    int rows[COPIED_ROWS], columns[COPIED_ROWS];
    Row sources[COPIED_ROWS];
    Chunk loaded[COPIED_ROWS];
    bool wanted[COPIED_ROWS];

    UNROLLED (i, COPIED_ROWS) {
      uint n = first + i * GROUP_SIZE;

      rows[i] = y + n / chunks;
      columns[i] = n % chunks * CHUNK - WINDOW_MARGIN;
      wanted[i] = n < height * chunks && (uint) (columns[i] - start) < end - start;
      sources[i] = row (tile.source, rows[i]);
    }
    if (y < 0 || y + height > tile.source.height) {
      UNROLLED (i, COPIED_ROWS)
        sources[i] = source_row (tile, rows[i]);
    }
    UNROLLED (i, COPIED_ROWS)
      if (wanted[i])
        loaded[i] = load_chunk (sources[i] + (uint) (x + columns[i]));
    UNROLLED (i, COPIED_ROWS)
      if (wanted[i])
        ((SHARED Chunk *) (copy - WINDOW_MARGIN))[first + i * GROUP_SIZE] = loaded[i];
  }
}

/* Copies the @before values up to @start and the @after from @end on, one by one. */
INLINE void
copy_edges (Tile tile, int x, int y, int start, int end, int before, int after, int height,
    SHARED Cell *copy)
{
  const uint width = before + after;

  SHARE_ITEMS (n, width * height) {
    int j = n / width, i = n % width, at = i - before + (i < before ? start : end);

    copy[j * WINDOW_STRIDE + at] =
        source_byte (tile, source_row (tile, y + j), source_column (tile, x + at));
  }
}

#else

#define CHUNK LANES

/* The last span moves back so that it fits. */
INLINE void
copy_inside (Tile tile, int x, int y, int start, int end, int height, SHARED Cell *copy)
{
  for (int top = 0; top < height; top += COPIED_ROWS) {
    global const uchar *values[COPIED_ROWS];

    UNROLLED (i, COPIED_ROWS)
      values[i] = source_row (tile, y + min (top + i, height - 1)) + x;
    for (int offset = start; offset < end; offset += LANES) {
      int at = min (offset, end - LANES);

      UNROLLED (i, COPIED_ROWS)
        STORE (Cells, SHARED, copy + (top + i) * WINDOW_STRIDE + at,
            to_cells (load_bytes (values[i] + at)));
    }
  }
}

INLINE void
copy_edges (Tile tile, int x, int y, int start, int end, int before, int after, int height,
    SHARED Cell *copy)
{
  for (int i = 0; i < before + after; i++) {
    int at = i - before + (i < before ? start : end), column = source_column (tile, x + at);

    for (int j = 0; j < height; j++)
      copy[j * WINDOW_STRIDE + at] = source_byte (tile, source_row (tile, y + j), column);
  }
}

#endif

/* Copies @columns values by @rows from (@x, @y) on, and the given radii in pixels around them. @x
 * is a multiple of 16. Returns the copy of (@x, @y). */
INLINE Window
load_area (Tile tile, int x, int y, int columns, int rows, int x_radius, int y_radius)
{
  SHARED Cell *copy = (SHARED Cell *) tile.workspace + WINDOW_MARGIN;
  int reach = x_radius * tile.source.channels, length = row_length (tile.source);
  int height = columns > 0 ? rows + 2 * y_radius : 0;

  /* A GPU computes with whole words, so none is left partly undefined. */
  columns = GPU ? round_up (columns, 4) : columns;

  /* Chunks cover start to end, and the values on either side are found one by one. */
  int start = max (-round_up (reach, CHUNK), -x);
  int fitting = GPU || length - x - start < CHUNK ? length / CHUNK * CHUNK : length;
  int end = max (min (round_up (columns + reach, CHUNK), fitting - x), start);
  int before = max (start + reach, 0), after = max (columns + reach - end, 0);

  copy_inside (tile, x, y - y_radius, start, end, height, copy);
  copy_edges (tile, x, y - y_radius, start, end, before, after, height, copy);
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
  return to_floats (load_cells (window, x, y));
#endif
}

/* These two are for a @block of FOR_EACH_BLOCK. That is aligned, so a GPU can load whole words. */

#if !WINDOW_FLOATS
INLINE Packed
load_nearby (Window block, int x, int y)
{
#if PACKED_IN_WORDS
  SHARED const uint *words = (SHARED const uint *) (block + y * WINDOW_STRIDE) + (x >> 2);
  PackedWords span;

  UNROLLED (i, LANES / 4)
    span.word[i] = join_words (words[i], words[i + 1], x & 3);
  return span.vector;
#else
  return load_cells (block, x, y);
#endif
}
#endif

INLINE Floats
load_nearby_floats (Window block, int x, int y)
{
#if PACKED_IN_WORDS
  SHARED const uint *words = (SHARED const uint *) (block + y * WINDOW_STRIDE);
  FloatLanes span;

  UNROLLED (i, LANES)
    span.lane[i] = byte_to_float (words[(x + i) >> 2], (x + i) & 3);
  return span.vector;
#else
  return load_cells_as_floats (block, x, y);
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

/* Stores ROWS rows. A GPU checks the tile's edges only once for most blocks. */
INLINE void
store_block (Tile tile, int x, int y, const Packed values[ROWS])
{
  if (GPU && y + ROWS <= tile.rows && x + LANES <= tile.columns) {
    UNROLLED (j, ROWS)
      store_packed (row (tile.target, tile.y + y + j) + tile.x + x, values[j]);
  } else {
    UNROLLED (j, ROWS)
      store_bytes_in_tile (tile, x, y + j, as_bytes (values[j]));
  }
}
