/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Smoothing by 3x3 and 5x5 on a GPU, for pixels of four bytes and any border but a constant one.
 * There is so little to add up that sharing it through the workspace costs more than it saves, so a
 * work-item makes a block of 2 pixels by RUN rows in its registers.
 *
 * These kernels are in the program of the general one, so that a growing filter needs no build. */

#define PAIR 2
#define MAX_BLOCK_RADIUS 2

/* Loops go as far as the largest radius needs, or not every compiler would unroll them. */
#define WIDENED(size) ((size) + 2 * MAX_BLOCK_RADIUS)

/* The first weight starts the sum. */
INLINE float4
weigh_in (float4 sum, float4 values, global const float *middle, int n, int radius)
{
  float weight = middle[n < radius ? radius - n : n - radius];

  return n == 0 ? values * weight : sum + values * weight;
}

/* Adds source row @j of the block to the sums that it belongs to. */
INLINE void
add_row (float4 sums[RUN][PAIR], const float4 *pixels, int j, Filter filter, int radius)
{
  UNROLLED (i, PAIR) {
    float4 sum = 0;

    UNROLLED (n, WIDENED (1))
      if (n <= 2 * radius)
        sum = weigh_in (sum, pixels[i + n], filter.across, n, radius);
    UNROLLED (n, WIDENED (1))
      if (n <= 2 * radius && j - n >= 0 && j - n < RUN)
        sums[j - n][i] = weigh_in (sums[j - n][i], sum, filter.down, n, radius);
  }
}

/* @inside is a constant, and says that the block and its reach are within the picture. */
INLINE void
smooth_block (Tile tile, Filter filter, int x, int y, int radius, bool inside)
{
  Plane source = tile.source, target = tile.target;
  int columns[WIDENED (PAIR)], rows[WIDENED (RUN)];
  float4 sums[RUN][PAIR];

  UNROLLED (i, WIDENED (PAIR))
    columns[i] = inside ? i - radius : border_index (x + i - radius, source.width, tile.border) - x;
  UNROLLED (j, WIDENED (RUN))
    rows[j] = inside ? y + j - radius : border_index (y + j - radius, source.height, tile.border);

  UNROLLED (j, WIDENED (RUN)) {
    float4 pixels[WIDENED (PAIR)];

    if (j >= RUN + 2 * radius)
      continue;
    UNROLLED (i, WIDENED (PAIR))
      if (i < PAIR + 2 * radius)
        pixels[i] = unpack (load_word (row (source, rows[j]) + 4 * x + 4 * columns[i]));
    add_row (sums, pixels, j, filter, radius);
  }

  UNROLLED (j, RUN) {
    global uchar *address = row (target, y + j) + 4 * x;
    uchar4 pair[PAIR] = { to_results (sums[j][0]), to_results (sums[j][1]) };

    if (inside && ALIGNMENT >= 16) {
      *(global uint2 *) address = (uint2) (as_uint (pair[0]), as_uint (pair[1]));
    } else {
      UNROLLED (i, PAIR)
        if (x + i < target.width && y + j < target.height)
          store_aligned (address + 4 * i, pair[i]);
    }
  }
}

/* All work-items of a row take the same path. */
INLINE void
smooth_tile (Tile tile, Filter filter, int radius)
{
  int left = tile.x / 4, width = tile.columns / 4;
  bool clear_of_sides = left >= radius && left + width + radius <= tile.source.width;

  SHARE_ROWS (j, tile.rows, RUN) {
    SHARE_COLUMNS (i, width, PAIR) {
      int x = left + i, y = tile.y + j;

      if (clear_of_sides && y >= radius && y + RUN + radius <= tile.source.height)
        smooth_block (tile, filter, x, y, radius, true);
      else
        smooth_block (tile, filter, x, y, radius, false);
    }
  }
}

kernel void
smooth_3x3 (global const float *restrict weights, int across, int down, TILES)
{
  OPEN_TILE (tile);

  smooth_tile (tile, (Filter){ weights + across, weights + down }, 1);
}

kernel void
smooth_5x5 (global const float *restrict weights, int across, int down, TILES)
{
  OPEN_TILE (tile);

  smooth_tile (tile, (Filter){ weights + across, weights + down }, 2);
}
