/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two passes on a GPU, in tiles of RUN rows. In each a work-item slides a window of RUN vectors
 * through its registers, so that a weight costs one load for RUN vectors of results. */

#define RESULTS_FIT SMOOTH
#include "ops/runs.h"

#if FLOAT_SOURCE
typedef float4 Span;
#else
typedef uint Span;
#endif

INLINE Span
load_inside (Row values, int x)
{
#if FLOAT_SOURCE
  global const float *address = (global const float *) values + x;

  return WHOLE_FLOAT_VECTORS ? *(global const float4 *) address : vload4 (0, address);
#else
  return load_word (values + x);
#endif
}

INLINE float4
unpack (Span span)
{
#if FLOAT_SOURCE
  return span;
#else
  return to_floats ((uint4) (span, span >> 8, span >> 16, span >> 24) & 0xffu);
#endif
}

/* The weights after the first start on a whole vector, and the table has room to read ahead. */
INLINE void
load_taps (float taps[RUN], global const float *weights)
{
  UNROLLED (i, RUN / 4)
    vstore4 (((global const float4 *) weights)[i], i, taps);
}

/* Adds one weight's share. The window is a ring, in which @values takes the place @oldest. */
INLINE void
add_tap (float4 sums[RUN], float4 window[RUN], int oldest, float4 values, float weight)
{
  window[oldest] = values;
  UNROLLED (j, RUN)
    sums[j] += window[(oldest + 1 + j) % RUN] * weight;
}

/* Rows are loaded RUN at a time, so that the work-item waits only once for them. */
INLINE void
filter_down (RowList rows, int x, global const float *weights, int radius, float4 sums[RUN])
{
  float4 window[RUN];
  Span first[RUN], next[RUN];

  UNROLLED (i, RUN) {
    first[i] = load_inside (rows[i], x);
    next[i] = load_inside (rows[RUN + i], x);
  }
  UNROLLED (i, RUN) {
    window[i] = unpack (first[i]);
    sums[i] = window[i] * weights[0];
  }

  /* A compiler would put off the loads above if the loop could be skipped. */
#pragma unroll 1
  for (int done = 0;; done += RUN) {
    float taps[RUN];

    load_taps (taps, weights + 1 + done);
    UNROLLED (i, RUN)
      if (done + i / 2 * 2 < 2 * radius)
        add_tap (sums, window, i, unpack (next[i]), taps[i]);
    if (done + RUN >= 2 * radius)
      break;
    UNROLLED (i, RUN)
      next[i] = load_inside (rows[2 * RUN + done + i], x);
  }
}

/* One sum in a column of the border, or of a last span that is not whole. */
INLINE float
filter_down_singly (Tile tile, RowList rows, int x, global const float *weights, int radius)
{
  int column = source_column (tile, x);
  float sum = 0;

#pragma unroll 4
  for (int i = 0; i <= 2 * radius; i++) {
    global const Value *values = (global const Value *) (column < 0 ? tile.black : rows[i]);

    sum += values[column < 0 ? ~column : column] * weights[i];
  }
  return sum;
}

INLINE void
filter_across (SHARED const float4 *line, int start, int channels, global const float *weights,
    int radius, float delta, float4 sums[RUN])
{
  float4 window[RUN];

  UNROLLED (i, RUN) {
    window[i] = line[spread (start + i * channels)];
    sums[i] = window[i] * weights[0] + delta;
  }
#pragma unroll 1
  for (int done = 0; done < 2 * radius; done += RUN) {
    float taps[RUN];

    load_taps (taps, weights + 1 + done);
    line += spread (RUN) * channels;
    UNROLLED (i, RUN)
      if (done + i / 2 * 2 < 2 * radius)
        add_tap (sums, window, i, line[spread (start + i * channels)], taps[i]);
  }
}

/* Fills the line of each quad with @count columns from @left on. */
INLINE void
make_lines (
    Tile tile, Filter filter, RowList rows, int left, int count, SHARED float4 *lines, int stride)
{
  global const float *weights = filter.down - filter.y_radius;
  int start = max (-left, 0), end = min (row_length (tile.source) - left, count) & -LANES;

  SHARE_COLUMNS (i, end - start, LANES) {
    float4 sums[RUN];

    filter_down (rows, left + start + i, weights, filter.y_radius, sums);
    UNROLLED (quad, RUN / QUAD) {
      SHARED float4 *columns = lines + quad * stride + spread (start + i);
      const float4 *s = sums + quad * QUAD;

      columns[0] = (float4) (s[0].s0, s[1].s0, s[2].s0, s[3].s0);
      columns[1] = (float4) (s[0].s1, s[1].s1, s[2].s1, s[3].s1);
      columns[2] = (float4) (s[0].s2, s[1].s2, s[2].s2, s[3].s2);
      columns[3] = (float4) (s[0].s3, s[1].s3, s[2].s3, s[3].s3);
    }
  }
  SHARE_COLUMNS (n, (start + count - end) * RUN, 1) {
    int y = n % RUN, i = n / RUN + (n / RUN < start ? 0 : end - start);

    ((SHARED float *) (lines + y / QUAD * stride + spread (i)))[y % QUAD] =
        filter_down_singly (tile, rows + y, left + i, weights, filter.y_radius);
  }
}

INLINE void
filter_tile (Tile tile, Filter filter)
{
  int channels = tile.source.channels, reach = filter.x_radius * channels;
  int margin = round_up (reach, LANES), columns = round_to_runs (tile.columns, channels);
  int stride = spread (columns + 2 * margin), runs = columns / RUN;
  SHARED float4 *lines = (SHARED float4 *) tile.workspace;

  /* The list of rows is done with when the results come. */
  SHARED Result *results = (SHARED Result *) (lines + RUN / QUAD * stride);
  RowList rows = list_rows (tile, results, tile.y - filter.y_radius, RUN + 2 * filter.y_radius);

  if (tile.columns > 0)
    make_lines (tile, filter, rows, tile.x - margin, round_up (tile.columns, LANES) + 2 * margin,
        lines, stride);
  wait_for_group ();

  SHARE_COLUMNS (n, RUN / QUAD * runs, 1) {
    int quad = n >= runs, x = start_of_run (n - quad * runs, channels);
    float4 sums[RUN];

    filter_across (lines + quad * stride, margin - reach + x, channels,
        filter.across - filter.x_radius, filter.x_radius, of_channel (filter.deltas, x), sums);
    UNROLLED (i, RUN)
      stage_quad (results + quad * QUAD * columns + x + i * channels, columns, sums[i]);
  }
  store_staged (tile, results, columns, RUN);
}
