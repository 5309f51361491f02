/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The median of SIZE by SIZE values, by minima and maxima alone. */

#include "ops/ranks.h"
#include "ops/window.h"

typedef struct {
  Window window; /* at the middle of the first square */
  int channels;
} Squares;

/* @column and @y count from the first square's corner. */
INLINE Ranked
load_values (Squares squares, int column, int y)
{
  return to_ranked (
      load_nearby (squares.window, (column - SIZE / 2) * squares.channels, y - SIZE / 2));
}

/* gstclnetwork.c writes this. */
INLINE void find_medians (Squares squares, Ranked medians[ROWS]);

kernel void
median (TILES)
{
  OPEN_TILE (tile);
  Window window = load_window (tile, SIZE / 2, SIZE / 2);

  FOR_EACH_BLOCK (x, y, tile) {
    Ranked medians[ROWS];
    Packed results[ROWS];

    find_medians ((Squares){ window + y * WINDOW_STRIDE + x, tile.source.channels }, medians);
    UNROLLED (j, ROWS)
      results[j] = from_ranked (medians[j]);
    store_block (tile, x, y, results);
  }
}
