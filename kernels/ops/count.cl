/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The histogram of each of CHANNELS channels. A work-group counts a band of rows and adds its
 * counts to the total. With PASSES = CHANNELS it counts one channel, to fit in local memory. */

#include "ops/lanes.h"

#define LEVELS 256

#if GPU

#define COUNTED (CHANNELS / PASSES)

INLINE void
count_span (Plane source, int x, int y, local uint *counts)
{
  ByteLanes span = { load_span (source, x, y) };
  int length = row_length (source) - x;

  UNROLLED (i, LANES) {
    int channel = ((LANES % CHANNELS ? x : 0) + i) % (uint) CHANNELS;

    if (i < length && channel / COUNTED == (PASSES > 1 ? get_group_id (1) : 0))
      atomic_inc (counts + channel % COUNTED * LEVELS + span.lane[i]);
  }
}

kernel void
count_levels (INPUT (source), global uint *totals, global uint *next, int first_channel)
{
  OPEN (source);
  local uint counts[COUNTED * LEVELS];
  int item = get_local_id (0), items = get_local_size (0);

  clear_counters (next + first_channel * LEVELS, CHANNELS * LEVELS);
  for (int i = item; i < COUNTED * LEVELS; i += items)
    counts[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH_BAND_SPAN (x, y, source)
    count_span (source, x, y, counts);
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = item; i < COUNTED * LEVELS; i += items) {
    if (counts[i])
      atomic_add (totals + (first_channel + get_group_id (1)) * LEVELS + i, counts[i]);
  }
}

#else

/* Neighbours tend to be equal, and a count that was just raised is slow to raise again. So they go
 * to different tables, which are padded to fall into different sets of the cache. */
#define TABLES (CHANNELS == 3 ? 6 : 8)
#define TABLE_SIZE (LEVELS + 16)

/* Bytes that are counted at once if they are of one colour, as in masks, bars and screens. */
#define RUN 192

/* Looks at the pixel after the run too. LANES is 16. */
INLINE bool
is_flat (global const uchar *run)
{
  for (int x = 0; x < RUN; x += LANES) {
    uint4 changes = as_uint4 (load_bytes (run + x) ^ load_bytes (run + x + CHANNELS));

    if (changes.s0 | changes.s1 | changes.s2 | changes.s3)
      return false;
  }
  return true;
}

INLINE void
count_run (global const uchar *values, size_t length, uint counts[TABLES][TABLE_SIZE])
{
  size_t x = 0;

  for (; x + TABLES <= length; x += TABLES) {
    UNROLLED (i, TABLES)
      counts[i][values[x + i]]++;
  }
  for (; x < length; x++)
    counts[x % TABLES][values[x]]++;
}

kernel void
count_levels (INPUT (source), global uint *totals, global uint *next, int first_channel)
{
  OPEN (source);
  uint counts[TABLES][TABLE_SIZE] = { { 0 } };
  int length = row_length (source), end = band_start (source.height, 1);

  clear_counters (next + first_channel * LEVELS, CHANNELS * LEVELS);
  for (int y = band_start (source.height, 0); y < end; y++) {
    global const uchar *values = row (source, y);
    int x = 0;

    for (; x + RUN < length; x += RUN) {
      if (is_flat (values + x)) {
        UNROLLED (i, CHANNELS)
          counts[i][values[x + i]] += RUN / CHANNELS;
      } else {
        count_run (values + x, RUN, counts);
      }
    }
    count_run (values + x, length - x, counts);
  }

  for (int channel = 0; channel < CHANNELS; channel++) {
    for (int level = 0; level < LEVELS; level++) {
      uint count = 0;

      UNROLLED (i, TABLES / CHANNELS)
        count += counts[i * CHANNELS + channel][level];
      if (count)
        atomic_add (totals + (first_channel + channel) * LEVELS + level, count);
    }
  }
}

#endif
