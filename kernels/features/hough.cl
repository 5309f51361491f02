/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Votes for the lines through each point. A row of votes is one angle, and a column one distance.
 * The votes lie inside a frame of zeros, from (1, 1) on. */

#include "features/batch.h"
#include "features/bits.h"

/* A fused multiply-add would put some votes into other bins than OpenCV does. */
#pragma OPENCL FP_CONTRACT OFF

kernel void
gather (INPUT (picture), int black, LIST (points))
{
  OPEN (picture);
  OPEN_LIST (points);
  local int shared;
  Batch batch;

  batch.count = 0;
  FOR_EACH_SPAN (x, y, picture) {
    FOR_EACH_BIT (bit, bits_above (picture, x, y, black))
      add_word (&batch, points, 1, pack_place (x + bit, y));
  }
  finish_batch (&batch, points, 1, &shared);
}

/* The bins of the points from @i on. Those beyond @count or @n_bins get bin @n_bins. */
INLINE Uints
bins_of (global const uint *places, int i, int count, float2 normal, int origin, int n_bins)
{
  Uints place = LIKELY (i + LANES <= count)
      ? LOAD (Uints, global, places + i)
      : as_uints (load_some_floats ((global const float *) places + i, count - i));
  Floats x_part = to_floats (as_ints (place & 0xffffu)) * normal.x;
  Floats y_part = to_floats (as_ints (place >> 16)) * normal.y;
  Uints bin = as_uints (round_ints (x_part + y_part) + origin);

  return lesser (lane_numbers () + i < count ? bin : (Uints) n_bins, (Uints) n_bins);
}

/* A work-item takes this many points at a time. */
#define STRIDE (GPU ? 1 : 64)
#define CHUNK (STRIDE * LANES)

INLINE void
count_votes (local int *tally, int n_bins, const uint *bins)
{
#if GPU
  UNROLLED (i, LANES) {
    if (bins[i] < n_bins)
      atomic_inc (tally + bins[i]);
  }
#else
  /* Neighbours often share a bin, and would wait for each other. A work-group is one work-item. */
  for (int i = 0; i < STRIDE; i++) {
    UNROLLED (k, LANES)
      tally[bins[k * STRIDE + i]]++;
  }
#endif
}

/* A work-group counts @n_bins columns of one row, in @tally. Its last entry takes the votes for
 * other columns. @normals holds each angle's cosine and sine, in bins for each pixel. */
kernel void
vote (LIST (points), global const float2 *normals, int origin, OUTPUT (votes), local int *tally,
    int n_bins)
{
  OPEN_LIST (points);
  OPEN (votes);
  int y = get_group_id (1), left = get_group_id (0) * n_bins;
  int me = get_local_id (0), size = get_local_size (0);
  bool is_frame = y == 0 || y == votes.height - 1;
  int count = is_frame ? 0 : length_of (points);
  float2 normal = normals[is_frame ? 0 : y - 1];
  global const uint *places = ITEMS (const uint, points);

  for (int i = me; i <= n_bins; i += size)
    tally[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int first = me * CHUNK; first < count; first += size * CHUNK) {
    uint bins[CHUNK];

    for (int i = 0; i < CHUNK; i += LANES)
      STORE (Uints, private, bins + i,
          bins_of (places, first + i, count, normal, origin - left, n_bins));
    count_votes (tally, n_bins, bins);
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = me; i < min (n_bins, votes.width - left); i += size)
    ROW (int, votes, y)[left + i] = tally[i];
}

INLINE Ints
votes_at (Plane votes, int x, int y)
{
  return LOAD (Ints, global, ROW (int, votes, y + 1) + x + 1);
}

/* Of equal neighbours the first is the peak, and of equal peaks the first ranks highest. */
kernel void
find_peaks (INPUT (votes), int threshold, LIST (points), LIST (peaks))
{
  OPEN (votes);
  OPEN_LIST (points);
  OPEN_LIST (peaks);
  local int shared;
  Batch batch;

  batch.count = 0;
  FOR_EACH_STEP (x, y, votes.width - 2, votes.height - 2, LANES) {
    Ints before = greater (votes_at (votes, x - 1, y), votes_at (votes, x, y - 1));
    Ints after = greater (votes_at (votes, x + 1, y), votes_at (votes, x, y + 1));
    Ints rival = greater (greater (before, after - 1), (Ints) threshold);

    FOR_EACH_BIT (bit, lane_bits (to_chars (votes_at (votes, x, y) > rival)))
      add_key (&batch, peaks, ROW (int, votes, y + 1)[x + 1 + bit], ~pack_place (x + bit, y));
  }
  finish_batch (&batch, peaks, KEY_WORDS, &shared);
  pass_on (points, peaks);
}
