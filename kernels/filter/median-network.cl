/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The median of SIZE by SIZE values, by minima and maxima alone. */

#include "ops/window.h"

#if GPU
typedef Ints Values;
#define to_values to_ints
#else
typedef Bytes Values;
#define to_values(value) (value)
#endif

typedef struct {
  Window corner; /* of the first window */
  int channels;
} Block;

INLINE Values
load_values (Block block, int column, int y)
{
  return to_values (load_cells (block.corner, column * block.channels, y));
}

/* gstclnetwork.c writes this. */
INLINE void find_medians (Block block, Values medians[ROWS]);

kernel void
median (TILES)
{
  OPEN_TILE (tile);
  int channels = tile.source.channels;
  Window corner = load_window (tile, SIZE / 2, SIZE / 2) - SIZE / 2 * (WINDOW_STRIDE + channels);

  FOR_EACH_BLOCK (x, y, tile) {
    Block block = { corner + y * WINDOW_STRIDE + x, channels };
    Values medians[ROWS];
    Bytes results[ROWS];

    find_medians (block, medians);
    UNROLLED (j, ROWS)
      results[j] = to_bytes (medians[j]);
    store_block (tile, x, y, results);
  }
}
