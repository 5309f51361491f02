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

/* Weights that add up to 1 leave the bias in their sum as it was. */
INLINE float4
unpack_biased (uint pixel)
{
  return (float4) (biased_level (pixel, 0), biased_level (pixel, 1), biased_level (pixel, 2),
      biased_level (pixel, 3));
}

INLINE uint
pack_biased (float4 levels)
{
  uint4 bits = as_uint4 (levels + 0.5f);

  return pick_bytes (
      pick_bytes (bits.s0, bits.s1, 0x51), pick_bytes (bits.s2, bits.s3, 0x51), 0x5410);
}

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

INLINE void
smooth_block (Tile tile, Filter filter, int x, int y, int radius, float4 sums[RUN][PAIR])
{
  Plane source = tile.source;
  uint columns[WIDENED (PAIR)], rows[WIDENED (RUN)]; /* in bytes */

  UNROLLED (i, WIDENED (PAIR))
    columns[i] = 4 * (x + i - radius);
  if (x < radius || x + PAIR + radius > source.width)
    UNROLLED (i, WIDENED (PAIR))
      columns[i] = 4 * border_index (x + i - radius, source.width, tile.border);
  UNROLLED (j, WIDENED (RUN))
    rows[j] = source.stride * (y + j - radius);
  if (y < radius || y + RUN + radius > source.height)
    UNROLLED (j, WIDENED (RUN))
      rows[j] = source.stride * border_index (y + j - radius, source.height, tile.border);

  UNROLLED (j, WIDENED (RUN)) {
    float4 pixels[WIDENED (PAIR)];

    UNROLLED (i, WIDENED (PAIR))
      pixels[i] = i < PAIR + 2 * radius && j < RUN + 2 * radius
          ? unpack_biased (load_word (source.data + rows[j] + columns[i]))
          : 0;
    add_row (sums, pixels, j, filter, radius);
  }
}

INLINE void
store_pairs (Plane target, int x, int y, const uint2 pairs[RUN])
{
  if (ALIGNMENT >= 16 && x + PAIR <= target.width && y + RUN <= target.height) {
    UNROLLED (j, RUN)
      *(global uint2 *) (row (target, y + j) + 4 * x) = pairs[j];
    return;
  }
  UNROLLED (j, RUN)
    UNROLLED (i, PAIR)
      if (y + j < target.height && x + i < target.width)
        store_aligned (
            row (target, y + j) + 4 * (x + i), as_uchar4 (i ? pairs[j].s1 : pairs[j].s0));
}

INLINE void
smooth_tile (Tile tile, Filter filter, int radius)
{
  SHARE_ROWS (top, tile.rows, RUN) {
    SHARE_COLUMNS (left, tile.columns / 4, PAIR) {
      int x = tile.x / 4 + left, y = tile.y + top;
      float4 sums[RUN][PAIR];
      uint2 pairs[RUN];

      smooth_block (tile, filter, x, y, radius, sums);
      UNROLLED (j, RUN)
        pairs[j] = (uint2) (pack_biased (sums[j][0]), pack_biased (sums[j][1]));
      store_pairs (tile.target, x, y, pairs);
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
