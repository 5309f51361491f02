/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The product of two matrices. A work-item keeps a block of results in its registers. */

#include "pixel.h"

#if GPU

/* A group of SIDE x SIDE work-items makes a tile, from slices of SIDE terms in local memory. Each
 * has BLOCKS x BLOCKS squares of LANES = 4 results a side, and fetches BLOCKS vectors of a slice.
 */
#define TILE (SIDE * BLOCKS * LANES)
#define VECTORS (SIDE * BLOCKS)

/* Values beyond the matrix are 0. */
INLINE Floats
fetch (Plane matrix, int x, int y)
{
  return y < matrix.height ? load_float_span (matrix, x, y) : 0;
}

kernel __attribute__ ((reqd_work_group_size (SIDE, SIDE, 1))) void
multiply (INPUT (left), INPUT (right), OUTPUT (product), float scale)
{
  OPEN (left);
  OPEN (right);
  OPEN (product);
  local Floats lefts[SIDE][VECTORS + 1], rights[SIDE][VECTORS]; /* each with a row for each term */
  const int u = get_local_id (0), v = get_local_id (1), item = v * SIDE + u;
  const int x = get_group_id (0) * TILE, y = get_group_id (1) * TILE;
  const int own_term = item % (SIDE / LANES) * LANES, own_row = item / (SIDE / LANES);
  Floats sums[BLOCKS * LANES][BLOCKS] = { 0 }, next_left[BLOCKS], next_right[BLOCKS];

  /* Each slice is fetched while the one before it is multiplied. */
  for (int k = 0; k < left.width + SIDE; k += SIDE) {
    UNROLLED (i, BLOCKS) {
      next_left[i] = fetch (left, k + own_term, y + i * SIDE * LANES + own_row);
      next_right[i] = fetch (right, x + (i * SIDE + u) * LANES, k + v);
    }
    if (k > 0) {
      UNROLLED (term, SIDE) {
        UNROLLED (i, BLOCKS * BLOCKS) {
          const int down = i / BLOCKS, across = i % BLOCKS;
          Floats a = lefts[term][down * SIDE + v], b = rights[term][across * SIDE + u];

          sums[down * LANES + 0][across] += a.x * b;
          sums[down * LANES + 1][across] += a.y * b;
          sums[down * LANES + 2][across] += a.z * b;
          sums[down * LANES + 3][across] += a.w * b;
        }
      }
    }
    barrier (CLK_LOCAL_MEM_FENCE);
    UNROLLED (i, BLOCKS) {
      ((local float *) lefts[own_term + 0])[i * SIDE * LANES + own_row] = next_left[i].x;
      ((local float *) lefts[own_term + 1])[i * SIDE * LANES + own_row] = next_left[i].y;
      ((local float *) lefts[own_term + 2])[i * SIDE * LANES + own_row] = next_left[i].z;
      ((local float *) lefts[own_term + 3])[i * SIDE * LANES + own_row] = next_left[i].w;
      rights[v][i * SIDE + u] = next_right[i];
    }
    barrier (CLK_LOCAL_MEM_FENCE);
  }

  UNROLLED (i, BLOCKS * LANES) {
    int own_y = y + (i / LANES * SIDE + v) * LANES + i % LANES;

    UNROLLED (j, BLOCKS) {
      if (own_y < product.height)
        store_float_span (product, x + (j * SIDE + u) * LANES, own_y, sums[i][j] * scale);
    }
  }
}

#else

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

#endif
