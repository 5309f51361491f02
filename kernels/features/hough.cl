/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Votes for the lines through each point. A row of votes is one angle, and a column one distance.
 * The votes lie inside a frame of zeros, from (1, 1) on. */

#include "features/list.h"
#include "features/mask.h"

/* A fused multiply-add would put some votes into other bins than OpenCV does. */
#pragma OPENCL FP_CONTRACT OFF

INLINE void
count_vote (local int *tally, int bin)
{
#if GPU
  atomic_inc (tally + bin);
#else
  tally[bin]++; /* a work-group is one work-item */
#endif
}

/* A work-group counts @n_bins columns of one row, in @tally. Its last entry takes the votes for other
 * columns. @normals holds each angle's cosine and sine, in bins for each pixel. */
kernel void
vote (global const List *points, global const float2 *normals, int origin, OUTPUT (votes),
    local int *tally, int n_bins)
{
  OPEN (votes);
  int y = get_group_id (1), left = get_group_id (0) * n_bins;
  int me = get_local_id (0), size = get_local_size (0);
  bool is_frame = y == 0 || y == votes.height - 1;
  int count = is_frame ? 0 : points->count, whole = count - count % LANES;
  float2 normal = normals[is_frame ? 0 : y - 1];
  global const uint *places = ITEMS (const uint, points);

  for (int i = me; i <= n_bins; i += size)
    tally[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = me * LANES; i < count; i += size * LANES) {
    Uints place = i < whole ? LOAD (Uints, global, places + i)
                            : as_uints (load_some_floats ((global float *) places + i, count - i));
    Floats x_part = to_floats (as_ints (place & 0xffffu)) * normal.x;
    Floats y_part = to_floats (as_ints (place >> 16)) * normal.y;
    Uints bin = as_uints (round_ints (x_part + y_part) + origin - left);
    union {
      Uints vector;
      int lane[LANES];
    } bins = { lesser (lane_numbers () + i < count ? bin : (Uints) n_bins, (Uints) n_bins) };

    UNROLLED (lane, LANES) {
      if (!GPU || bins.lane[lane] < n_bins)
        count_vote (tally, bins.lane[lane]);
    }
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

/* Of equal neighbours the first is the peak. */
kernel void
mark_peaks (INPUT (votes), OUTPUT (peaks), int threshold)
{
  OPEN (votes);
  OPEN (peaks);

  FOR_EACH_MASK_SPAN (x, y, peaks) {
    Ints before = greater (votes_at (votes, x - 1, y), votes_at (votes, x, y - 1));
    Ints after = greater (votes_at (votes, x + 1, y), votes_at (votes, x, y + 1));
    Ints rival = greater (greater (before, after - 1), (Ints) threshold);

    SPAN_BITS (peaks, x, y) = lane_bits (to_chars (votes_at (votes, x, y) > rival));
  }
}
