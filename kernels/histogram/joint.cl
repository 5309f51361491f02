/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The joint bins of CHANNELS channels. These list a number for each:
 *
 *   SIZES    the bytes in a pixel of its plane, or 0 if that is the plane of the channel before
 *   OFFSETS  its byte in such a pixel */

#include "ops/lanes.h"
#include "ops/pairs.h"

#define MAX_CHANNELS 3

constant int sizes[MAX_CHANNELS] = { SIZES }, offsets[MAX_CHANNELS] = { OFFSETS };

#define BINS INPUT (first), INPUT (second), INPUT (third), uint4 n_bins
#define OPEN_BINS(name) \
  OPEN (first); \
  OPEN (second); \
  OPEN (third); \
  const Bins name = { { first, second, third }, { n_bins.x, n_bins.y, n_bins.z } }

typedef struct {
  Plane plane[MAX_CHANNELS];
  uint count[MAX_CHANNELS];
} Bins;

/* For each pixel of a cell's pairs. The last channel varies fastest. */
INLINE void
find_bins (const Bins *bins, int x, int y, UintLanes indexes[2])
{
  Records pairs = fill_records (0);
  int size = 0;

  indexes[0].vector = indexes[1].vector = 0;
  UNROLLED (c, CHANNELS) {
    if (sizes[c]) {
      size = sizes[c];
      pairs = load_pairs (bins->plane[c], x, y, size);
    }
    UNROLLED (i, 2) {
      Ushorts own =
          get_byte (&pairs, i * size + offsets[c]) * (ushort) bins->count[c] >> (ushort) 8;

      indexes[i].vector = indexes[i].vector * bins->count[c] + to_uints (own);
    }
  }
}

/* A work-group counts into TABLES local tables at first, unless there is room for none. Neighbours
 * tend to share a bin, and would wait for each other there. So on a CPU they take turns at the
 * tables, and where counting takes an atomic, a run in one bin is added at once. */
typedef struct {
  global uint *totals;
  local uint *counts;
  uint bin, run;
} Tally;

INLINE void
end_run (Tally *tally)
{
  if (tally->run && TABLES)
    atomic_add (tally->counts + tally->bin, tally->run);
  else if (tally->run)
    atomic_add (tally->totals + tally->bin, tally->run);
  tally->run = 0;
}

INLINE void
count_pixel (Tally *tally, uint bin)
{
  if (!GPU && TABLES) {
    tally->counts[bin]++; /* a work-group is one work-item */
    return;
  }
  if (bin != tally->bin)
    end_run (tally);
  tally->bin = bin;
  tally->run++;
}

INLINE bool
are_all_equal (const UintLanes indexes[2])
{
  UintLanes changes = { (indexes[0].vector ^ indexes[0].lane[0]) |
    (indexes[1].vector ^ indexes[0].lane[0]) };
  uint any_change = 0;

  UNROLLED (lane, LANES)
    any_change |= changes.lane[lane];
  return !any_change;
}

/* A work-group counts a band of rows. */
kernel void
count_jointly (BINS, global uint *totals, global uint *next, int total, local uint *counts)
{
  OPEN_BINS (bins);
  const Plane pairs = { .width = cover (first.width, 2), .height = first.height, .channels = 1 };
  int item = get_local_id (0), items = get_local_size (0);
  Tally tally = { totals, counts };

  clear_counters (next, total);
  for (int i = item; i < total * TABLES; i += items)
    counts[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH_BAND_SPAN (x, y, pairs) {
    int pixels = first.width - 2 * x;
    UintLanes indexes[2];

    find_bins (&bins, x, y, indexes);
    if (!GPU && TABLES && pixels >= 2 * LANES && are_all_equal (indexes)) {
      counts[indexes[0].lane[0]] += 2 * LANES;
      continue;
    }
    UNROLLED (i, 2) {
      int count = (pixels + 1 - i) / 2;

      if (TABLES > 1)
        indexes[i].vector += as_uints ((lane_numbers () & TABLES - 1) * total);
      if (LIKELY (count >= LANES)) {
        UNROLLED (lane, LANES)
          count_pixel (&tally, indexes[i].lane[lane]);
      } else {
        FOR_EACH_LANE (lane, count)
          count_pixel (&tally, indexes[i].lane[lane]);
      }
    }
  }
  end_run (&tally);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; TABLES && i < total; i += items) {
    uint count = 0;

    UNROLLED (table, TABLES)
      count += counts[table * total + i];
    if (count)
      atomic_add (totals + i, count);
  }
}

kernel void
project (BINS, global const uchar *restrict table, OUTPUT (target))
{
  OPEN_BINS (bins);
  OPEN (target);

  FOR_EACH_PAIR (x, y, target) {
    UintLanes indexes[2];
    ByteLanes values[2];
    Records results = fill_records (0);

    find_bins (&bins, x, y, indexes);
    UNROLLED (i, 2) {
      UNROLLED (lane, LANES)
        values[i].lane[lane] = table[indexes[i].lane[lane]];
      set_byte (&results, i, to_ushorts (values[i].vector));
    }
    store_pairs (target, x, y, 1, &results);
  }
}
