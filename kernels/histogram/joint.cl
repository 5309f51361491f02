/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The joint bins of CHANNELS channels. STEPS lists the bytes in a pixel of each one's plane. */

#include "ops/lanes.h"

#define MAX_CHANNELS 3

#define BINS INPUT (first), INPUT (second), INPUT (third), int4 offsets, int4 sizes
#define OPEN_BINS(name) \
  OPEN (first); \
  OPEN (second); \
  OPEN (third); \
  const Bins name = { { first, second, third }, { offsets.x, offsets.y, offsets.z }, \
    { sizes.x, sizes.y, sizes.z } }

typedef struct {
  Plane plane[MAX_CHANNELS];
  int offset[MAX_CHANNELS], size[MAX_CHANNELS];
} Bins;

/* One byte of each pixel of a span. Past the row's end, its last pixel repeats. */
INLINE Uints
load_channel (Plane plane, int step, int offset, int x, int y)
{
  global const uchar *pixels = row (plane, y) + x * step;
  int count = plane.width - x;
  uint shift = 8 * offset;
  UintLanes values;

  if (step == 1)
    return to_uints (load_span (plane, x, y));
  if (step == 4 && count >= LANES && (NATIVE_VECTORS || ALIGNMENT >= 4))
    return LOAD (Uints, global, (global const uint *) pixels) >> shift & 255U;
  if (step == 2 && count >= LANES && (NATIVE_VECTORS || ALIGNMENT >= 4))
    return to_uints (LOAD (Ushorts, global, (global const ushort *) pixels)) >> shift & 255U;
  if (count >= LANES) {
    UNROLLED (i, LANES)
      values.lane[i] = pixels[i * step + offset];
  } else {
    FOR_EACH_LANE (i, LANES)
      values.lane[i] = pixels[(i < count ? i : count - 1) * step + offset];
  }
  return values.vector;
}

/* The last channel varies fastest. */
INLINE UintLanes
find_bins (const Bins *bins, int x, int y)
{
  const int steps[MAX_CHANNELS] = { STEPS };
  UintLanes indexes = { (Uints) 0 };

  UNROLLED (c, CHANNELS) {
    Uints values = load_channel (bins->plane[c], steps[c], bins->offset[c], x, y);
    uint size = bins->size[c];

    indexes.vector = indexes.vector * size + (values * size >> 8U);
  }
  return indexes;
}

INLINE void
add_count (global uint *totals, local uint *counts, uint bin, uint count)
{
  if (!count)
    return;
  if (!LOCALLY)
    atomic_add (totals + bin, count);
  else if (GPU)
    atomic_add (counts + bin, count);
  else
    counts[bin] += count;
}

/* A work-group counts a band of rows: LOCALLY at first, if there is room. Where counting takes an
 * atomic, a run in one bin is added at once, or a flat frame would queue up for that bin. */
kernel void
count_jointly (BINS, global uint *totals, global uint *next, int n_bins, local uint *counts)
{
  OPEN_BINS (bins);
  const Plane pixels = { .width = first.width, .height = first.height, .channels = 1 };
  int item = get_local_id (0), items = get_local_size (0);
  uint bin = 0, run = 0;

  clear_counters (next, n_bins);
  for (int i = item; i < n_bins * LOCALLY; i += items)
    counts[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH_BAND_SPAN (x, y, pixels) {
    UintLanes indexes = find_bins (&bins, x, y);

    UNROLLED (i, LANES) {
      if (x + i >= first.width)
        break;
      if (!GPU & LOCALLY) {
        add_count (totals, counts, indexes.lane[i], 1);
        continue;
      }
      if (indexes.lane[i] != bin) {
        add_count (totals, counts, bin, run);
        bin = indexes.lane[i];
        run = 0;
      }
      run++;
    }
  }
  add_count (totals, counts, bin, run);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < n_bins * LOCALLY; i += items) {
    if (counts[i])
      atomic_add (totals + i, counts[i]);
  }
}

kernel void
project (BINS, global const uchar *restrict table, OUTPUT (target))
{
  OPEN_BINS (bins);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    UintLanes indexes = find_bins (&bins, x, y);
    ByteLanes results;

    UNROLLED (i, LANES)
      results.lane[i] = table[indexes.lane[i]];
    store_span (target, x, y, results.vector);
  }
}
