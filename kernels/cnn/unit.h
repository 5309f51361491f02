/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of a unit, which gst/cnn/gstclnetwork.h describes along with its weights.
 *
 * A unit's output channels are computed in groups of GROUP, which do not depend on each other.
 * Mixed values never reach global memory: they wait for the filter in the address space MIXED,
 * with the vectors of a pixel MIXED_STRIDE apart.
 * PIXELS pixels are mixed at once, so that each weight that is loaded serves several. */

#include "cnn/tensor.h"

#define VECTORS (GROUP / LANES)
#define SIDE 3 /* of the stem and of the filter */
#define TAPS (SIDE * SIDE)
#define COLORS 3
#define STEM_ROWS (1 + TAPS * COLORS)

/* The filter gives 2x2 pixels at once, which is what pooling takes. */
#define QUAD 2
#define QUAD_REACH (QUAD + SIDE - 1)

/* A row of weights. */
typedef Floats Weights[VECTORS];

typedef struct {
  Floats vector[PIXELS][VECTORS];
} Sums;

/* Where a unit's results go. A tensor that is not wanted has no blocks. */
typedef struct {
  Tensor plain, pooled, lateral, merged;
} Targets;

#define UNIT_ARGUMENTS \
  global const Weights *restrict weights, int first_row, TENSOR (plain), \
      TENSOR (pooled), TENSOR (lateral), TENSOR (merged)

#define OPEN_TARGETS(name) \
  const Targets name = { OPEN_TENSOR (plain), OPEN_TENSOR (pooled), OPEN_TENSOR (lateral), \
    OPEN_TENSOR (merged) }

/* The rows of weights of one group. */
INLINE int
group_rows (int inputs)
{
  return 1 + inputs + 1 + TAPS;
}

INLINE void
start_sums (Sums *sums, WEIGHTS const Weights *bias)
{
  UNROLLED (p, PIXELS)
    UNROLLED (v, VECTORS)
      sums->vector[p][v] = (*bias)[v];
}

INLINE void
add_weighted (Sums *sums, int p, float value, WEIGHTS const Weights *weights)
{
  UNROLLED (v, VECTORS)
    sums->vector[p][v] += value * (*weights)[v];
}

INLINE void
rectify (Sums *sums)
{
  UNROLLED (p, PIXELS)
    UNROLLED (v, VECTORS)
      sums->vector[p][v] = greater (sums->vector[p][v], (Floats) 0);
}

typedef struct {
  Floats bias, taps[TAPS];
} Filter;

/* @weights are those of the group. */
INLINE Filter
load_filter (WEIGHTS const Weights *weights, int inputs, int v)
{
  Filter filter;

  weights += 1 + inputs;
  filter.bias = weights[0][v];
  UNROLLED (tap, TAPS)
    filter.taps[tap] = weights[1 + tap][v];
  return filter;
}

typedef struct {
  Floats at[QUAD][QUAD];
} Quad;

/* @rows are the mixed values around the quad, from above its left neighbour on. */
INLINE Quad
filter_quad (const Filter *filter, MIXED const Floats *const *rows, int column)
{
  Quad quad = { { { filter->bias, filter->bias }, { filter->bias, filter->bias } } };

  UNROLLED (y, QUAD_REACH)
    UNROLLED (x, QUAD_REACH) {
      Floats value = rows[y][column + x];

      UNROLLED (j, QUAD)
        UNROLLED (i, QUAD)
          if (y >= j && y - j < SIDE && x >= i && x - i < SIDE)
            quad.at[j][i] += value * filter->taps[(y - j) * SIDE + x - i];
    }
  UNROLLED (j, QUAD)
    UNROLLED (i, QUAD)
      quad.at[j][i] = greater (quad.at[j][i], (Floats) 0);
  return quad;
}

/* Enlarges pixel (x, y) to 2x2, and adds it to the lateral tensor. */
INLINE void
store_merged (const Targets *targets, int x, int y, int block, Floats value)
{
  UNROLLED (j, QUAD)
    UNROLLED (i, QUAD) {
      int place = locate (targets->merged, QUAD * x + i, QUAD * y + j, block);

      targets->merged.data[place] = targets->lateral.data[place] + value;
    }
}

/* The quad's first pixel is (x, y), in a tensor of @size. Only sizes that are even get pooled. */
INLINE void
store_quad (const Targets *targets, int2 size, int x, int y, int block, const Quad *quad)
{
  if (targets->pooled.blocks) {
    targets->pooled.data[locate (targets->pooled, x >> 1, y >> 1, block)] = greater (
        greater (quad->at[0][0], quad->at[0][1]), greater (quad->at[1][0], quad->at[1][1]));
  }
  if (targets->plain.blocks) {
    UNROLLED (j, QUAD)
      UNROLLED (i, QUAD)
        if (x + i < size.x && y + j < size.y)
          targets->plain.data[locate (targets->plain, x + i, y + j, block)] = quad->at[j][i];
  }
  if (targets->merged.blocks) {
    UNROLLED (j, QUAD)
      UNROLLED (i, QUAD)
        if (x + i < size.x && y + j < size.y)
          store_merged (targets, x + i, y + j, block, quad->at[j][i]);
  }
}
