/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sobel's and Laplace's filters: see gstclderivative.h. The weights are constants, so those that
 * are 0, 1 or 2 cost next to nothing. */

#include "ops/window.h"

#define RADIUS (SIZE / 2)
#define GREY 128

#if SHORT_SUMS
typedef short Sum;
typedef Shorts Sums;
#define to_sums to_shorts
#else
typedef int Sum;
typedef Ints Sums;
#define to_sums to_ints
#endif

INLINE void
sum_block (Window window, int channels, Sums sums[ROWS][2])
{
  const Sum across[2][SIZE] = { { ACROSS_0 }, { ACROSS_1 } };
  const Sum down[2][SIZE] = { { DOWN_0 }, { DOWN_1 } };

  UNROLLED (y, ROWS + SIZE - 1) {
    UNROLLED (term, TERMS) {
      Sums sum = 0;

      UNROLLED (x, SIZE)
        sum += to_sums (load_cells (window, (x - RADIUS) * channels, y - RADIUS)) * across[term][x];
      UNROLLED (j, ROWS)
        if (y - j >= 0 && y - j < SIZE)
          sums[j][MAGNITUDE ? term : 0] += sum * down[term][y - j];
    }
  }
}

INLINE Floats
scale_sums (const Sums sums[2], float scale, float delta)
{
  Floats value = to_floats (sums[0]);

#if MAGNITUDE
  value = sqrt (value * value + to_floats (sums[1]) * to_floats (sums[1]));
#endif
  return value * scale + delta;
}

/* @scaled is a constant, so that the plain filter needs no floats. */
INLINE void
derive_tile (Tile tile, Window window, bool scaled, float scale, float delta, Bytes kept)
{
  FOR_EACH_BLOCK (x, y, tile) {
    Window block = window + y * WINDOW_STRIDE + x;
    Sums sums[ROWS][2] = { 0 };
    Bytes results[ROWS];

    sum_block (block, tile.source.channels, sums);
    UNROLLED (j, ROWS) {
      Floats value = scale_sums (sums[j], scale, delta);
#if FLOAT_TARGET
      store_floats_in_tile (tile, x, y + j, value);
#else
      Bytes size = scaled ? round_bytes (as_floats (as_ints (value) & INT_MAX))
                          : to_bytes (lesser (greater (sums[j][0], -sums[j][0]), (Sums) 255));

      results[j] = (size & ~kept) | (load_cells (block, 0, j) & kept);
#endif
    }
    if (!FLOAT_TARGET)
      store_block (tile, x, y, results);
  }
}

/* @spare is the channel that stays as it is, or -1. */
kernel void
derive (float scale, float delta, int spare, TILES)
{
  OPEN_TILE (tile);
  bool chroma = tile.plane > 0;
  Window window = load_area (
      tile, tile.x, tile.y, chroma ? 0 : tile.columns, round_up (tile.rows, ROWS), RADIUS, RADIUS);
  Bytes kept = to_bytes ((lane_numbers () & 3) == spare);

  if (chroma) {
    SHARE_ROWS (y, tile.rows, 1)
      SHARE_COLUMNS (x, tile.columns, LANES)
        store_bytes_in_tile (tile, x, y, GREY);
  } else if (FLOAT_TARGET || MAGNITUDE || scale != 1 || delta != 0) {
    derive_tile (tile, window, true, scale, delta, kept);
  } else {
    derive_tile (tile, window, false, 1, 0, kept);
  }
}
