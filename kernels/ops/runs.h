/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pass along the rows on a GPU. A vector holds one column of a quad, which is four rows, and a
 * work-item takes a run of pixels of one channel. So neighbours share what was loaded, whatever the
 * number of channels. The results meet in the workspace, and leave it as whole spans.
 *
 * Define RESULTS_FIT as 1 if no result needs clipping. */

#include "ops/tiles.h"

#define QUAD 4 /* rows */
#define RUN 8 /* pixels */

#if FLOAT_TARGET
typedef float Result;
typedef float4 Results;
#define to_results(values) (values)
#define store_results store_float_span
#else
typedef uchar Result;
typedef uchar4 Results;
#if RESULTS_FIT
#define to_results(values) to_bytes (as_ints ((values) + 0x1p23f)) /* its last bit is worth 1 */
#else
#define to_results round_bytes
#endif
#define store_results store_span
#endif

/* Where a line keeps @column. The gaps keep the runs clear of bank conflicts. */
INLINE uint
spread (uint column)
{
  return column + column / RUN;
}

/* The columns that whole runs cover. */
INLINE int
round_to_runs (int columns, int channels)
{
  return (to_pixels (columns + RUN * channels - 1, channels) & -RUN) * channels;
}

/* The first column of run @n. */
INLINE int
start_of_run (int n, int channels)
{
  return n + to_pixels (n, channels) * channels * (RUN - 1);
}

/* The one of four channels' @values that applies to column @x. */
INLINE float
of_channel (float4 values, int x)
{
  return x & 2 ? (x & 1 ? values.s3 : values.s2) : (x & 1 ? values.s1 : values.s0);
}

/* @results is at the column's top, in rows of @stride. */
INLINE void
stage_quad (SHARED Result *results, int stride, float4 values)
{
  Results quad = to_results (values);

  results[0] = quad.s0;
  results[stride] = quad.s1;
  results[2 * stride] = quad.s2;
  results[3 * stride] = quad.s3;
}

INLINE void
store_staged (Tile tile, SHARED const Result *results, int stride, int max_rows)
{
  wait_for_group ();
  SHARE_COLUMNS (x, tile.columns, LANES) {
    SHARED const Results *spans = (SHARED const Results *) (results + x);

    if (tile.rows == max_rows && row_length (tile.target) - (tile.x + x) >= LANES) {
      UNROLLED (y, max_rows)
        store_results (tile.target, tile.x + x, tile.y + y, spans[y * (stride >> 2)]);
    } else {
      ROLLED (y, 0, tile.rows)
        store_results (tile.target, tile.x + x, tile.y + y, spans[y * (stride >> 2)]);
    }
  }
}
