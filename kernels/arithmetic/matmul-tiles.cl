/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The product of two matrices on a GPU. A group of COLUMNS x ROWS work-items makes a tile, from
 * slices of DEPTH terms in local memory. Each work-item keeps ACROSS x DOWN squares of LANES = 4
 * results a side in its registers. */

#include "pixel.h"

#define ITEMS (COLUMNS * ROWS)
#define VECTORS_ACROSS (COLUMNS * ACROSS)
#define VECTORS_DOWN (ROWS * DOWN)

/* Both parts have a row for each term. The padding spreads a column over the banks. */
typedef struct {
  Floats left[DEPTH][VECTORS_DOWN + 1], right[DEPTH][VECTORS_ACROSS];
} Slice;

/* The vectors of a slice that one work-item fetches. */
#define LEFT_SHARE (DEPTH * VECTORS_DOWN / ITEMS)
#define RIGHT_SHARE (DEPTH * VECTORS_ACROSS / ITEMS)

typedef struct {
  Floats left[LEFT_SHARE], right[RIGHT_SHARE];
} Share;

/* Where this work-item's @i-th vector starts, in a part of a matrix that is @vectors wide. */
INLINE int2
place_of (int i, uint vectors)
{
  uint item = get_local_id (0);

  return (int2) (item % vectors * LANES, item / vectors + i * (ITEMS / vectors));
}

/* Values beyond the matrix are 0. The checks are left out for a vector known to lie @inside. */
INLINE Floats
fetch (Plane matrix, int2 at, bool inside)
{
  if (inside)
    return WHOLE_FLOAT_VECTORS ? *(global const Floats *) (ROW (float, matrix, at.y) + at.x)
                               : LOAD (Floats, global, ROW (float, matrix, at.y) + at.x);
  return at.y < matrix.height ? load_float_span (matrix, at.x, at.y) : 0;
}

/* Rows and columns that give no result repeat others, so that they too lie inside. */
INLINE void
fetch_share (Share *share, Plane left, Plane right, int2 tile, int term, bool inside)
{
  UNROLLED (i, LEFT_SHARE) {
    int2 at = (int2) (term, tile.y) + place_of (i, DEPTH / LANES);

    share->left[i] = fetch (left, (int2) (at.x, min (at.y, left.height - 1)), inside);
  }
  UNROLLED (i, RIGHT_SHARE) {
    int2 at = (int2) (tile.x, term) + place_of (i, VECTORS_ACROSS);

    share->right[i] = fetch (right, (int2) (at.x < right.width ? at.x : 0, at.y), inside);
  }
}

INLINE void
put_share (const Share *share, local Slice *slice)
{
  UNROLLED (i, LEFT_SHARE) {
    int2 at = place_of (i, DEPTH / LANES);

    ((local float *) slice->left[at.x + 0])[at.y] = share->left[i].x;
    ((local float *) slice->left[at.x + 1])[at.y] = share->left[i].y;
    ((local float *) slice->left[at.x + 2])[at.y] = share->left[i].z;
    ((local float *) slice->left[at.x + 3])[at.y] = share->left[i].w;
  }
  UNROLLED (i, RIGHT_SHARE) {
    int2 at = place_of (i, VECTORS_ACROSS);

    slice->right[at.y][(uint) at.x / LANES] = share->right[i];
  }
}

/* What one term of the sums takes. */
typedef struct {
  Floats left[DOWN], right[ACROSS];
} Factors;

INLINE Factors
get_factors (local const Slice *slice, int term, int2 own)
{
  Factors factors;

  UNROLLED (i, DOWN)
    factors.left[i] = slice->left[term][i * ROWS + own.y];
  UNROLLED (i, ACROSS)
    factors.right[i] = slice->right[term][i * COLUMNS + own.x];
  return factors;
}

INLINE void
add_term (Floats sums[DOWN * LANES][ACROSS], const Factors *factors)
{
  UNROLLED (down, DOWN) {
    UNROLLED (across, ACROSS) {
      Floats a = factors->left[down], b = factors->right[across];

      sums[down * LANES + 0][across] += a.x * b;
      sums[down * LANES + 1][across] += a.y * b;
      sums[down * LANES + 2][across] += a.z * b;
      sums[down * LANES + 3][across] += a.w * b;
    }
  }
}

kernel __attribute__ ((reqd_work_group_size (ITEMS, 1, 1))) void
multiply (INPUT (left), INPUT (right), OUTPUT (product), float scale)
{
  OPEN (left);
  OPEN (right);
  OPEN (product);
  const int2 own = (int2) (get_local_id (0) % COLUMNS, get_local_id (0) / COLUMNS);
  const int2 tile =
      (int2) (get_group_id (0) * VECTORS_ACROSS, get_group_id (1) * VECTORS_DOWN) * LANES;
  const bool has_cut_vector = right.width % LANES && tile.x + VECTORS_ACROSS * LANES > right.width;
  Floats sums[DOWN * LANES][ACROSS] = { 0 };
  local Slice slices[2];
  Share share;

  fetch_share (&share, left, right, tile, 0, false);
  put_share (&share, &slices[0]);
  barrier (CLK_LOCAL_MEM_FENCE);

  Factors factors = get_factors (&slices[0], 0, own);

  /* Each slice, and each term's factors, are loaded while those before them are multiplied. */
  for (int next = DEPTH, turn = 0; next < left.width + DEPTH; next += DEPTH) {
    if (next + DEPTH <= left.width && !has_cut_vector)
      fetch_share (&share, left, right, tile, next, true);
    else
      fetch_share (&share, left, right, tile, next, false);
    UNROLLED (term, DEPTH) {
      if (term == DEPTH - 1) {
        turn ^= 1;
        put_share (&share, &slices[turn]);
        barrier (CLK_LOCAL_MEM_FENCE);
      }

      Factors coming = get_factors (&slices[turn], (term + 1) % DEPTH, own);

      add_term (sums, &factors);
      factors = coming;
    }
  }

  UNROLLED (i, DOWN * LANES) {
    int y = tile.y + (i / LANES * ROWS + own.y) * LANES + i % LANES;

    UNROLLED (j, ACROSS) {
      if (y < product.height)
        store_float_span (product, tile.x + (j * COLUMNS + own.x) * LANES, y, sums[i][j] * scale);
    }
  }
}
