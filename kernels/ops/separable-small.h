/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Smoothing bytes by 3x3 and 5x5 on a GPU. There is so little to add up that sharing it through the
 * workspace costs more than it saves, so a work-item makes SPANS spans of ROWS rows in registers.
 *
 * These kernels are in the program of the general one, so that a growing filter needs no build. */

#include "ops/window.h"

#define SPANS 2
#define MAX_SMALL_RADIUS 2

/* By distance from the middle. Each list adds up to 1, and so keeps the bias of levels. */
typedef struct {
  float across[MAX_SMALL_RADIUS + 1], down[MAX_SMALL_RADIUS + 1];
} SmallFilter;

INLINE float4
load_biased (Window block, int x, int y)
{
  SHARED const uint *words = (SHARED const uint *) (block + y * WINDOW_STRIDE);
  FloatLanes span;

  UNROLLED (i, LANES)
    span.lane[i] = biased_level (words[(x + i) >> 2], (x + i) & 3);
  return span.vector;
}

INLINE uint
pack_biased (float4 levels)
{
  uint4 bits = as_uint4 (levels);

  return pick_bytes (
      pick_bytes (bits.s0, bits.s1, 0x51), pick_bytes (bits.s2, bits.s3, 0x51), 0x5410);
}

/* Counts n through the taps. The bound is a literal, or not every compiler would unroll the loop.
 */
#define FOR_EACH_TAP(n, radius) \
  UNROLLED (n, 2 * MAX_SMALL_RADIUS + 1) \
    if (n <= 2 * (radius))

#define DISTANCE(n, radius) ((n) < (radius) ? (radius) - (n) : (n) - (radius))

INLINE void
smooth_block (Window block, SmallFilter filter, int radius, int channels, uint results[SPANS][ROWS])
{
  float4 sums[SPANS][ROWS] = { 0 };

  UNROLLED (j, ROWS + 2 * MAX_SMALL_RADIUS) {
    UNROLLED (i, SPANS) {
      float4 sum = 0.5f; /* rounds */

      if (j >= ROWS + 2 * radius)
        continue;
      FOR_EACH_TAP (n, radius)
        sum += filter.across[DISTANCE (n, radius)] *
            load_biased (block, i * LANES + (n - radius) * channels, j - radius);
      FOR_EACH_TAP (n, radius)
        if (j - n >= 0 && j - n < ROWS)
          sums[i][j - n] += filter.down[DISTANCE (n, radius)] * sum;
    }
  }
  UNROLLED (i, SPANS)
    UNROLLED (j, ROWS)
      results[i][j] = pack_biased (sums[i][j]);
}

/* @outer_weights has, for each plane, those at a distance of 1 and 2 across, and then down. */
INLINE void
smooth_tile (Tile tile, float16 outer_weights, int radius)
{
  float4 outer = channels_of_plane (tile, outer_weights);
  SmallFilter filter = { { 1 - 2 * (outer.s0 + outer.s1), outer.s0, outer.s1 },
    { 1 - 2 * (outer.s2 + outer.s3), outer.s2, outer.s3 } };
  Window window = load_window (tile, radius, radius);

  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (x, tile.columns, SPANS * LANES) {
      Window block = window + y * WINDOW_STRIDE + x;
      uint results[SPANS][ROWS];

      /* With constant channels, neighbours share their conversions. */
      if (TILE_PLANES == 2 && tile.plane == 1)
        smooth_block (block, filter, radius, 2, results);
      else
        smooth_block (
            block, filter, radius, TILE_CHANNELS ? TILE_CHANNELS : tile.source.channels, results);

      if (ALIGNMENT >= 16 && y + ROWS <= tile.rows && x + SPANS * LANES <= tile.columns) {
        UNROLLED (j, ROWS)
          *(global uint2 *) (row (tile.target, tile.y + y + j) + tile.x + x) =
              (uint2) (results[0][j], results[1][j]);
      } else {
        UNROLLED (i, SPANS)
          if (x + i * LANES < tile.columns)
            store_block (tile, x + i * LANES, y, results[i]);
      }
    }
  }
}

kernel void
smooth_3x3 (float16 outer_weights, TILES)
{
  OPEN_TILE (tile);

  smooth_tile (tile, outer_weights, 1);
}

kernel void
smooth_5x5 (float16 outer_weights, TILES)
{
  OPEN_TILE (tile);

  smooth_tile (tile, outer_weights, 2);
}
