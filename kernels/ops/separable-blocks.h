/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two passes on a GPU. A work-item takes a block of 4 values by ROWS, so that each value and
 * weight that it loads serves several results. */

#define ROWS 4

INLINE float4
load_inside (global const uchar *values, int x)
{
#if FLOAT_SOURCE
  global const float *address = (global const float *) values + x;

  return WHOLE_FLOAT_VECTORS ? *(global const float4 *) address : vload4 (0, address);
#else
  return bytes_to_floats (load_aligned (values + x));
#endif
}

INLINE float
load_one (Tile tile, global const uchar *values, int column)
{
  return column < 0 ? ((global const Value *) tile.black)[~column]
                    : ((global const Value *) values)[column];
}

/* Adds ROWS source rows to the sums. The first lies @distance below the first sum's row. */
INLINE void
add_rows (float4 sums[ROWS], const float4 rows[ROWS], Filter filter, int distance)
{
  UNROLLED (i, ROWS)
    UNROLLED (j, ROWS)
      sums[j] += rows[i] * filter.down[distance + i - j];
}

INLINE void
filter_down (Tile tile, Filter filter, int x, int y, float4 sums[ROWS])
{
  int first = -filter.y_radius, end = filter.y_radius + ROWS;
  float4 rows[ROWS];

  if (x < 0 || x + LANES > row_length (tile.source)) {
    int4 columns = (int4) (source_column (tile, x), source_column (tile, x + 1),
        source_column (tile, x + 2), source_column (tile, x + 3));

    for (int distance = first; distance < end; distance += ROWS) {
      UNROLLED (i, ROWS) {
        global const uchar *values = source_row (tile, y + distance + i);

        rows[i] =
            (float4) (load_one (tile, values, columns.s0), load_one (tile, values, columns.s1),
                load_one (tile, values, columns.s2), load_one (tile, values, columns.s3));
      }
      add_rows (sums, rows, filter, distance);
    }
    return;
  }

  for (int distance = first; distance < end; distance += ROWS) {
    int top = y + distance;

    if (top >= 0 && top + ROWS <= tile.source.height) {
      UNROLLED (i, ROWS)
        rows[i] = load_inside (row (tile.source, top + i), x);
    } else {
      UNROLLED (i, ROWS)
        rows[i] = load_inside (source_row (tile, top + i), x);
    }
    add_rows (sums, rows, filter, distance);
  }
}

/* Loads only whole vectors, which keeps clear of bank conflicts, and shifts them in registers. */
INLINE void
filter_across (SHARED const float4 *lines, int stride, global const float4 *weights, int steps,
    int channels, float4 sums[ROWS])
{
  float4 here[ROWS];

  UNROLLED (j, ROWS)
    here[j] = lines[j * stride];
  for (int step = 0; step < steps; step++) {
    float4 weight = weights[step];

    UNROLLED (j, ROWS) {
      float4 next = lines[j * stride + step + 1];

      sums[j] += here[j] * weight.s0;
      if (channels != 4)
        sums[j] += (float4) (here[j].s23, next.s01) * weight.s2;
      if (channels % 2) {
        sums[j] += (float4) (here[j].s123, next.s0) * weight.s1;
        sums[j] += (float4) (here[j].s3, next.s012) * weight.s3;
      }
      here[j] = next;
    }
  }
  UNROLLED (j, ROWS)
    sums[j] += here[j] * weights[steps].s0;
}

INLINE void
filter_tile (Tile tile, Filter filter)
{
  SHARED float4 *lines = (SHARED float4 *) tile.workspace;
  int channels = tile.source.channels;
  int reach = cover (filter.x_radius * channels, LANES), spans = cover (tile.columns, LANES);
  int stride = spans + 2 * reach;
  global const float4 *weights = (global const float4 *) filter.across - reach;

  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (span, stride, 1) {
      float4 sums[ROWS] = { 0 };

      filter_down (tile, filter, tile.x + (span - reach) * LANES, tile.y + y, sums);
      UNROLLED (j, ROWS)
        lines[(y + j) * stride + span] = sums[j];
    }
  }
  wait_for_group ();

  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (span, spans, 1) {
      SHARED const float4 *block = lines + y * stride + span;
      float4 sums[ROWS];

      UNROLLED (j, ROWS)
        sums[j] = filter.deltas;
      /* Constants let the compiler drop the weights that are always 0. */
      if (channels == 4)
        filter_across (block, stride, weights, 2 * reach, 4, sums);
      else if (channels == 2)
        filter_across (block, stride, weights, 2 * reach, 2, sums);
      else
        filter_across (block, stride, weights, 2 * reach, 1, sums);
      UNROLLED (j, ROWS)
        if (y + j < tile.rows)
          store_result (tile.target, tile.x + span * LANES, tile.y + y + j, sums[j]);
    }
  }
}
