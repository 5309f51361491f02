/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies many regions from one plane to another in one launch. */

#include "pixel.h"

typedef struct {
  int source, target; /* offsets of the first byte */
  int size, rows; /* the size of a row is in bytes */
} Region;

/* Each row of each region has SHARERS cells, which take its bytes in turn. */
kernel void
paste (global const uchar *restrict source, int source_stride, global uchar *restrict target,
    int target_stride, global const Region *regions, int n_regions, int tallest)
{
  FOR_EACH_CELL (cell, y, n_regions * SHARERS, tallest) {
    Region region = regions[cell / SHARERS];

    for (int x = cell % SHARERS; y < region.rows && x < region.size; x += SHARERS)
      target[region.target + y * target_stride + x] = source[region.source + y * source_stride + x];
  }
}
