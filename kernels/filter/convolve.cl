/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Any weights, HEIGHT rows of WIDTH, or of any number if that is 0. Each value that is loaded
 * serves up to ROWS results. */

#include "ops/window.h"

/* @weights is column after column. */
INLINE void
convolve_tile (
    Tile tile, Window window, global const float *weights, int width, float16 deltas, int channels)
{
  FOR_EACH_BLOCK (x, y, tile) {
    Window block = window + y * WINDOW_STRIDE + x;
    Floats sums[ROWS];
    Packed results[ROWS];

    UNROLLED (j, ROWS)
      sums[j] = channels_of_plane (tile, deltas);
#if WIDTH > 0
#pragma unroll
#endif
    for (int column = 0; column < width; column++) {
      int offset = (column - width / 2) * channels;
      global const float *down = weights + column * HEIGHT;

      UNROLLED (i, HEIGHT + ROWS - 1) {
        Floats values = load_nearby_floats (block, offset, i - HEIGHT / 2);

        UNROLLED (j, ROWS)
          if (i - j >= 0 && i - j < HEIGHT)
            sums[j] += values * down[i - j];
      }
    }
    UNROLLED (j, ROWS) {
      if (FLOAT_TARGET)
        store_floats_in_tile (tile, x, y + j, sums[j]);
      else
        results[j] = to_packed (round_bytes (sums[j]));
    }
    if (!FLOAT_TARGET)
      store_block (tile, x, y, results);
  }
}

kernel void
convolve (global const float *restrict weights, int any_width, float16 deltas, TILES)
{
  OPEN_TILE (tile);
  int width = WIDTH > 0 ? WIDTH : any_width;
  Window window = load_window (tile, width / 2, HEIGHT / 2);

  /* Unrolled columns share their loads only if the channels are known at build time. */
  if (WIDTH > 0 && TILE_PLANES == 2 && tile.plane > 0)
    convolve_tile (tile, window, weights, width, deltas, 2);
  else
    convolve_tile (tile, window, weights, width, deltas,
        WIDTH > 0 && TILE_CHANNELS > 0 ? TILE_CHANNELS : tile.source.channels);
}
