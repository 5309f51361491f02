/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lanes of a vector one by one, and bands of rows that a work-group shares. */

#include "pixel.h"

/* The four bytes of @pattern, lowest first, over and over. */
INLINE Bytes
repeat_bytes (uint pattern)
{
  ByteLanes lanes;

  UNROLLED (i, LANES / 4)
    lanes.word[i] = pattern;
  return lanes.vector;
}

/* @chosen where the bits of @mask are set. */
INLINE Bytes
blend_bytes (Bytes others, Bytes chosen, Bytes mask)
{
  return (others & ~mask) | (chosen & mask);
}

/* These two saturate, in the forms that compilers turn into one instruction. */

INLINE Bytes
add_bytes (Bytes a, Bytes b)
{
  return a + lesser (~a, b);
}

INLINE Bytes
subtract_bytes (Bytes a, Bytes b)
{
  return greater (a, b) - b;
}

/* The first row of this work-group's band, or with @next = 1, the row after its last. */
INLINE int
band_start (int height, int next)
{
  return ((int) get_group_id (0) + next) * height / (int) get_num_groups (0);
}

/* The body runs for this work-item's spans in the band. Leave it with `continue`. */
#if GPU
#define FOR_EACH_BAND_SPAN(x, y, plane) \
  for (uint spans = cover (row_length (plane), LANES), x, y, \
            span = band_start ((plane).height, 0) * spans + get_local_id (0); \
       y = span / spans, x = span % spans * LANES, y < band_start ((plane).height, 1); \
       span += get_local_size (0))
#else
#define FOR_EACH_BAND_SPAN(x, y, plane) \
  for (int y = band_start ((plane).height, 0), y_end = band_start ((plane).height, 1); y < y_end; \
       y++) \
    for (int x = 0; x < row_length (plane); x += LANES)
#endif

/* Zeroes the @count counters of the next frame: see gst_cl_job_counters. */
INLINE void
clear_counters (global uint *next, int count)
{
  for (int i = get_global_id (0); i < count; i += get_global_size (0))
    next[i] = 0;
}

/* For vectors of bytes or of unsigned shorts. A GPU converts those at an eighth of the rate at
 * which it adds, so it puts them into a float whose last bit is worth 1. */
#if GPU
#define unsigned_to_floats(value) (as_floats (to_ints (value) | as_int (0x1p23f)) - 0x1p23f)
#else
#define unsigned_to_floats(value) to_floats (to_ints (value))
#endif
