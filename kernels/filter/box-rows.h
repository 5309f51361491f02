/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The box filter on a CPU, one whole row at a time. */

#define MAX_REACH (4 * 128)

typedef union {
  uint8 vector;
  uint lane[8];
} Eight;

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

/* Totals eight sums, and carries on from the eight totals @before. @channels is a constant. */
INLINE uint8
total_eight (uint8 sums, uint8 before, int channels)
{
  Eight totals = { sums }, last = { before }, moved;

  UNROLLED (step, 3) {
    int distance = channels << step;

    UNROLLED (i, 8)
      moved.lane[i] = i >= distance ? totals.lane[i - distance] : 0;
    totals.vector += moved.vector;
  }
  UNROLLED (i, 8)
    moved.lane[i] = last.lane[8 - channels + i % channels];
  return totals.vector + moved.vector;
}

INLINE void
total_across (
    SHARED const ushort *restrict sums, SHARED uint *restrict totals, int length, int channels)
{
  Uints last = 0;

  for (int x = 0; x < length; x += LANES) {
    Uints wide = to_uints (LOAD (Ushorts, SHARED, sums + x));

    last.lo = total_eight (wide.lo, last.hi, channels);
    last.hi = total_eight (wide.hi, last.lo, channels);
    STORE (Uints, SHARED, totals + x, last);
  }
}

INLINE void
sum_tile (Tile tile, Box box)
{
  int length = tile.columns, channels = tile.source.channels, top = tile.y - box.height / 2;
  int reach = (box.width / 2 + 1) * channels, margin = cover (reach, LANES) * LANES;
  int padded = (cover (length, LANES) + 1) * LANES + 2 * margin;
  SHARED uint *totals = (SHARED uint *) tile.workspace;
  SHARED ushort *line = (SHARED ushort *) (totals + padded), *sums = line + margin;
  int before[MAX_REACH], after[MAX_REACH];

  for (int i = 0; i < reach; i++) {
    before[i] = source_column (tile, i - reach);
    after[i] = source_column (tile, length + i);
  }
  for (int x = 0; x < padded; x++)
    line[x] = 0;
  for (int i = 0; i < box.height; i++)
    add_row (sums, source_row (tile, top + i), 0, false, length);

  for (int y = 0; y < tile.rows; y++) {
    for (int i = 0; i < reach; i++) {
      sums[i - reach] = before[i] < 0 ? tile.black[~before[i]] * box.height : sums[before[i]];
      sums[length + i] = after[i] < 0 ? tile.black[~after[i]] * box.height : sums[after[i]];
    }
    UNROLLED (i, 4)
      if (channels == i + 1)
        total_across (line, totals, padded, i + 1);
    for (int x = 0; x < length; x += LANES)
      store_result (tile.target, x, tile.y + y, box_result (box, totals + margin + x, channels));
    add_row (
        sums, source_row (tile, top + box.height + y), source_row (tile, top + y), true, length);
  }
}
