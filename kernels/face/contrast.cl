/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pixel.h"

/* Adds each row's sum and sum of squares to @sums. A work-group takes a row. */
kernel void
sum_rows (INPUT (luma), global uint *sums)
{
  OPEN (luma);
  int y = get_group_id (1);
  uint sum = 0, squares = 0;

  for (int x = get_local_id (0); x < luma.width; x += get_local_size (0)) {
    uint value = row (luma, y)[x];

    sum += value;
    squares += value * value;
  }
  atomic_add (&sums[2 * y], sum);
  atomic_add (&sums[2 * y + 1], squares);
}
