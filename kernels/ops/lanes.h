/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lanes of a vector one by one, and bands of rows that a work-group shares. */

#include "pixel.h"

typedef union {
  Bytes vector;
  uchar lane[LANES];
  uint word[LANES / 4];
} ByteLanes;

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

/* The first row of this work-group's band, or with @next = 1, the row after its last. */
INLINE int
band_start (int height, int next)
{
  return ((int) get_group_id (0) + next) * height / (int) get_num_groups (0);
}
