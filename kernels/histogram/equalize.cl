/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table that equalises a histogram, with OpenCV's rounding. One work-item makes it. */

#define LEVELS 256

kernel void
make_table (global const uint *restrict counts, global uchar *restrict table, uint pixels)
{
  uint darkest = 0; /* the count of the darkest level, which becomes black */

#pragma unroll 32
  for (int level = LEVELS - 1; level >= 0; level--)
    darkest = counts[level] ? counts[level] : darkest;

  /* The second step makes up for a division that is a bit off, as OpenCL allows. */
  float rest = pixels - darkest, scale = 255 / rest;
  scale += fma (-scale, rest, 255.0f) / rest;

  uint sum = 0;

#pragma unroll 32
  for (int level = 0; level < LEVELS; level++) {
    sum += counts[level];
    table[level] =
        darkest == pixels ? level : convert_uchar_sat_rte ((int) (sum - darkest) * scale);
  }
}
