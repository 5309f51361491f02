/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The product of two matrices on a CPU. A work-item keeps a block of results in its registers. */

#include "pixel.h"

/* Makes each strip of LANES columns a row, so that it lies in one piece. */
kernel void
pack (INPUT (right), OUTPUT (strips))
{
  OPEN (right);
  OPEN (strips);

  FOR_EACH_SPAN (x, k, right)
    store_float_span (strips, k * LANES, x / LANES, load_float_span (right, x, k));
}

/* A cell is a block of ROWS x LANES results. */
kernel void
multiply (INPUT (left), INPUT (strips), OUTPUT (product), float scale)
{
  OPEN (left);
  OPEN (strips);
  OPEN (product);

  FOR_EACH_CELL (strip, block, strips.height, cover (product.height, ROWS)) {
    global const float *rows[ROWS];
    Floats sums[ROWS];

    UNROLLED (i, ROWS) {
      rows[i] = ROW (float, left, min (block * ROWS + i, left.height - 1));
      sums[i] = 0;
    }
    for (int k = 0; k < left.width; k++) {
      Floats terms = LOAD (Floats, global, ROW (float, strips, strip) + k * LANES);

      UNROLLED (i, ROWS)
        sums[i] += rows[i][k] * terms;
    }
    UNROLLED (i, ROWS) {
      if (block * ROWS + i < product.height)
        store_float_span (product, strip * LANES, block * ROWS + i, sums[i] * scale);
    }
  }
}
