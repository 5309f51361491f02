/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The box filter on a CPU, one whole row at a time. */

#define MAX_REACH (4 * 128)

INLINE void
add_row (SHARED ushort *restrict sums, global const uchar *added, global const uchar *removed,
    bool remove, int length)
{
  int x = 0;

  for (; x + LANES <= length; x += LANES) {
    Ushorts sum = LOAD (Ushorts, SHARED, sums + x) + to_ushorts (load_bytes (added + x));

    STORE (Ushorts, SHARED, sums + x, remove ? sum - to_ushorts (load_bytes (removed + x)) : sum);
  }
#pragma nounroll
  for (; x < length; x++)
    sums[x] += added[x] - (remove ? removed[x] : 0);
}

/* Moves the sums of LANES windows on by as many values. @sums are those of the columns that come
 * in, and @channels is a constant. */
INLINE Ints
slide (Ints windows, SHARED const ushort *sums, size_t width, int channels)
{
  IntLanes totals, last = { windows }, moved;

  totals.vector = to_ints (LOAD (Ushorts, SHARED, sums)) -
      to_ints (LOAD (Ushorts, SHARED, sums - width * channels));
  UNROLLED (step, 4) {
    int distance = channels << step;

    UNROLLED (i, LANES)
      moved.lane[i] = i >= distance ? totals.lane[i - distance] : 0;
    totals.vector += moved.vector;
  }
  UNROLLED (i, LANES)
    moved.lane[i] = last.lane[LANES - channels + i % channels];
  return totals.vector + moved.vector;
}

INLINE void
store_result (Plane target, int x, int y, Box box, Ints sums)
{
  Floats result = to_floats (sums) * box.scale + box.deltas;

  if (FLOAT_TARGET)
    store_float_span (target, x, y, result);
  else
    store_span (target, x, y, round_bytes (result));
}

/* The windows start in the zeros before the border. */
INLINE void
sum_across (Tile tile, Box box, SHARED const ushort *sums, int y, int channels)
{
  SHARED const ushort *incoming = sums + (box.width - 1) / 2 * channels;
  global const uchar *next = source_row (tile, y + (box.height + 1) / 2);
  global const uchar *leaving = source_row (tile, y - box.height / 2);
  Ints windows = 0;

  for (int x = -cover ((box.width - 1) * channels, LANES) * LANES; x < 0; x += LANES)
    windows = slide (windows, incoming + x, box.width, channels);
  for (int x = 0; x < tile.columns; x += LANES) {
    fetch_early (next + x);
    fetch_early (leaving + x);
    fetch_early (row (tile.target, y + 1) + x);
    windows = slide (windows, incoming + x, box.width, channels);
    store_result (tile.target, x, y, box, windows);
  }
}

INLINE void
sum_tile (Tile tile, Box box)
{
  int length = tile.columns, channels = tile.source.channels, top = tile.y - box.height / 2;

  /* Before the row: the border, a window of zeros, and the rest of a span. */
  int reach = box.width / 2 * channels, margin = cover (4 * reach + 4 + LANES, 32) * 32;
  SHARED ushort *sums = (SHARED ushort *) tile.workspace + margin;
  int before[MAX_REACH], after[MAX_REACH];

  for (int i = 0; i < reach; i++) {
    before[i] = source_column (tile, i - reach);
    after[i] = source_column (tile, length + i);
  }
  for (int x = -margin; x < length + reach + LANES; x++)
    sums[x] = 0;
  for (int i = 0; i < box.height; i++)
    add_row (sums, source_row (tile, top + i), 0, false, length);

  for (int y = 0; y < tile.rows; y++) {
    for (int i = 0; i < reach; i++) {
      sums[i - reach] = before[i] < 0 ? tile.black[~before[i]] * box.height : sums[before[i]];
      sums[length + i] = after[i] < 0 ? tile.black[~after[i]] * box.height : sums[after[i]];
    }
    UNROLLED (i, 4)
      if (channels == i + 1)
        sum_across (tile, box, sums, tile.y + y, i + 1);
    add_row (
        sums, source_row (tile, top + box.height + y), source_row (tile, top + y), true, length);
  }
}
