/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The product of two matrices. A cell is a block of ROWS x LANES results, kept in registers. */

#include "pixel.h"

/* The right matrix comes in whole vectors. For a GPU they lie as in the matrix, where neighbouring
 * work-items read neighbouring vectors. For a CPU each strip of LANES columns lies in one piece. */
INLINE global Floats *
right_vector (Plane right, int strip, int k)
{
  return GPU ? ROW (Floats, right, k) + strip : ROW (Floats, right, strip) + k;
}

INLINE Floats
load_whole (global const void *address)
{
  return WHOLE_FLOAT_VECTORS ? *(global const Floats *) address
                             : LOAD (Floats, global, (global const float *) address);
}

kernel void
pack (INPUT (right), OUTPUT (packed))
{
  OPEN (right);
  OPEN (packed);

  FOR_EACH_SPAN (x, k, right)
    STORE (Floats, global, (global float *) right_vector (packed, x / LANES, k),
        load_float_span (right, x, k));
}

kernel void
multiply (INPUT (left), INPUT (right), OUTPUT (product), float scale)
{
  OPEN (left);
  OPEN (right);
  OPEN (product);

  FOR_EACH_CELL (strip, block, cover (product.width, LANES), cover (product.height, ROWS)) {
    global const float *rows[ROWS];
    Floats sums[ROWS];
    int k = 0;

    UNROLLED (i, ROWS) {
      rows[i] = ROW (float, left, min (block * ROWS + i, left.height - 1));
      sums[i] = 0;
    }
#if GPU
#pragma unroll 2
    for (; k + LANES <= left.width; k += LANES) {
      Floats terms[LANES];

      UNROLLED (j, LANES)
        terms[j] = load_whole (right_vector (right, strip, k + j));
      UNROLLED (i, ROWS) {
        float4 factors = load_whole (rows[i] + k);

        sums[i] += factors.x * terms[0];
        sums[i] += factors.y * terms[1];
        sums[i] += factors.z * terms[2];
        sums[i] += factors.w * terms[3];
      }
    }
#endif
    for (; k < left.width; k++) {
      Floats terms = load_whole (right_vector (right, strip, k));

      UNROLLED (i, ROWS)
        sums[i] += rows[i][k] * terms;
    }
    UNROLLED (i, ROWS) {
      if (block * ROWS + i < product.height)
        store_float_span (product, strip * LANES, block * ROWS + i, sums[i] * scale);
    }
  }
}
