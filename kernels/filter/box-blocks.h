/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The box filter on a GPU: a launch for the sums down the columns, and one for those along the
 * rows. Between them a row of the plane of sums holds a quad, as a ushort4 for each column. */

#include "ops/runs.h"

#define STRIPS 8 /* in a tile of the first launch */

/* Four sums of 16 bits. A borrow from one to the next is paid back when the sum is complete. */
typedef uint2 Sums;

INLINE Sums
load_row (RowList rows, int y, int x, int count)
{
  uint word =
      count >= LANES ? load_word (rows[y] + x) : as_uint (load_some_bytes (rows[y] + x, count));

  return (Sums) (word, word >> 8) & 0xff00ffu;
}

/* What a strip adds to the tile's first window, and how the window changes as it goes through. */
INLINE uint4
sum_strip (RowList rows, int height, int strip, int x, int count)
{
  Sums part = 0, change = 0;

#pragma unroll 8
  for (int y = strip; y < height; y += STRIPS)
    part += load_row (rows, y, x, count);
#pragma unroll 8
  for (int y = strip * STRIP; y < (strip + 1) * STRIP; y++)
    change += load_row (rows, y + height, x, count) - load_row (rows, y, x, count);
  return (uint4) (part, change);
}

/* Writes the sums of a quad from @rows on, and returns that of the row below. */
INLINE Sums
slide_down (Sums sum, RowList rows, int height, int x, int count, global uint4 *columns)
{
  Sums sums[QUAD];

  UNROLLED (y, QUAD) {
    sums[y] = sum;
    sum += load_row (rows, y + height, x, count) - load_row (rows, y, x, count);
  }

  uint4 upper = (uint4) (sums[0].s0, sums[2].s0, sums[0].s1, sums[2].s1);
  uint4 lower = (uint4) (sums[1].s0, sums[3].s0, sums[1].s1, sums[3].s1);
  columns[0] = (upper & 0xffffu) | lower << 16;
  columns[1] = upper >> 16 | (lower & 0xffff0000u);
  return sum;
}

/* The targets only give the tiles their size. */
kernel void
sum_columns (int4 heights, OUTPUT (sums), int4 first_quads, TILES)
{
  OPEN_TILE (tile);
  OPEN (sums);
  int height = of_plane (tile, heights), spans = cover (tile.columns, LANES);
  SHARED uint4 *strips = (SHARED uint4 *) tile.workspace;
  RowList rows =
      list_rows (tile, strips + STRIPS * spans, tile.y - height / 2, STRIPS * STRIP + height);

  SHARE_ROWS (strip, STRIPS, 1) {
    SHARE_COLUMNS (span, spans, 1) {
      int x = tile.x + span * LANES, count = tile.columns - span * LANES;

      /* With a constant count, the loads do not wait for one another. */
      strips[strip * spans + span] = count >= LANES ? sum_strip (rows, height, strip, x, LANES)
                                                    : sum_strip (rows, height, strip, x, count);
    }
  }
  wait_for_group ();

  SHARE_ROWS (strip, STRIPS, 1) {
    SHARE_COLUMNS (span, spans, 1) {
      int x = tile.x + span * LANES, count = tile.columns - span * LANES;
      Sums sum = 0;

      UNROLLED (i, STRIPS)
        sum += strips[i * spans + span].lo + (i < strip ? strips[i * spans + span].hi : 0);
      for (int y = strip * STRIP; y < min ((strip + 1) * STRIP, tile.rows); y += QUAD) {
        global uint4 *columns =
            ROW (uint4, sums, of_plane (tile, first_quads) + (tile.y + y) / QUAD) + x / 2;

        sum = count >= LANES ? slide_down (sum, rows + y, height, x, LANES, columns)
                             : slide_down (sum, rows + y, height, x, count, columns);
      }
    }
  }
}

/* Copies @count columns of sums from @left on, with the border. */
INLINE void
load_line (Tile tile, Box box, int left, int count, SHARED ushort4 *line)
{
  global const ushort4 *sums = ROW (ushort4, box.sums, tile.y / QUAD);
  int start = clamp (-left, 0, count), end = min (row_length (tile.source) - left, count);

#pragma unroll 4
  for (int i = start + ITEM; i < end; i += GROUP_SIZE)
    line[spread (i)] = sums[left + i];
  SHARE_COLUMNS (n, start + count - end, 1) {
    int i = n < start ? n : n + end - start, column = source_column (tile, left + i);

    line[spread (i)] = column < 0 ? (ushort4) (tile.black[~column] * box.height) : sums[column];
  }
}

/* The sum of @count pixels of a channel. */
INLINE int4
sum_pixels (SHARED const ushort4 *line, int start, int count, int channels)
{
  int4 sum = 0;

  UNROLLED (i, RUN)
    if (i < count)
      sum += to_ints (line[spread (start + i * channels)]);
  return sum;
}

/* A tile is a quad. The first window of each run is mostly made of the sums of whole runs. */
INLINE void
sum_tile (Tile tile, Box box)
{
  int channels = tile.source.channels, columns = round_to_runs (tile.columns, channels);
  int whole = box.width / RUN, count = columns > 0 ? columns + (whole + 1) * RUN * channels : 0;
  SHARED int4 *totals = (SHARED int4 *) tile.workspace;
  SHARED Result *results = (SHARED Result *) (totals + count / RUN);
  SHARED ushort4 *line = (SHARED ushort4 *) (results + QUAD * columns);

  if (columns > 0)
    load_line (tile, box, tile.x - box.width / 2 * channels, count, line);
  wait_for_group ();
  SHARE_COLUMNS (n, count / RUN, 1)
    totals[n] = sum_pixels (line, start_of_run (n, channels), RUN, channels);
  wait_for_group ();

  SHARE_COLUMNS (n, columns / RUN, 1) {
    int x = start_of_run (n, channels);
    int4 sum = sum_pixels (line, x + whole * RUN * channels, box.width % RUN, channels);

    for (int i = 0; i < whole; i++)
      sum += totals[n + i * channels];
    UNROLLED (i, RUN) {
      int first = x + i * channels;

      stage_quad (
          results + first, columns, to_floats (sum) * box.scale + of_channel (box.deltas, x));
      sum += to_ints (line[spread (first + box.width * channels)]) - to_ints (line[spread (first)]);
    }
  }
  store_staged (tile, results, columns, QUAD);
}
