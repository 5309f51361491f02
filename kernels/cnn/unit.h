/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of a unit, which gst/cnn/gstclnetwork.h describes along with its weights.
 *
 * A unit's output channels are computed in groups of GROUP, which do not depend on each other.
 * Mixed values never reach global memory: they wait for the filter in the address space MIXED,
 * with the vectors of a pixel MIXED_STRIDE apart. The weights are read from the space WEIGHTS.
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

typedef struct {
  int2 size;
  int inputs, groups; /* whole groups of channels come in too */
  global const Weights *weights; /* of the first group */
  Tensor plain, pooled, lateral, merged;
} Unit;

/* Every argument adds to the cost of a launch, so the numbers come as one. */
#define UNIT_ARGUMENTS \
  global const Weights *restrict weights, global Floats *restrict plain, \
      global Floats *restrict pooled, global const Floats *restrict lateral, \
      global Floats *restrict merged, int8 shape

#define OPEN_UNIT(name) \
  const Unit name = { shape.s01, shape.s2, shape.s3, weights + shape.s4, \
    open_tensor (plain, shape.s01, shape.s3 * GROUP), \
    open_tensor (pooled, shape.s01 >> 1, shape.s3 * GROUP), \
    open_tensor (lateral, shape.s01 << 1, shape.s3 * GROUP), \
    open_tensor (merged, shape.s01 << 1, shape.s3 * GROUP) }

/* The rows of weights of one group. */
INLINE int
group_rows (int inputs)
{
  return 1 + inputs + 1 + TAPS;
}

INLINE global const Weights *
weights_of (const Unit *unit, int group)
{
  return unit->weights + group * group_rows (unit->inputs);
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

/* Enlarges the quad, and adds it to the lateral tensor. The loads all come first, since a compiler
 * does not move them ahead of a store. */
INLINE void
store_merged (const Unit *unit, int x, int y, int block, const Quad *quad)
{
  const int width = x + 1 < unit->size.x ? 2 * QUAD : QUAD;

  UNROLLED (j, QUAD) {
    Floats sums[2][2 * QUAD];

    if (y + j == unit->size.y)
      break;
    UNROLLED (k, 2)
      UNROLLED (i, 2 * QUAD)
        sums[k][i] = quad->at[j][i / 2] +
            unit->lateral
                .data[locate (unit->lateral, 2 * x + (i < width ? i : 0), 2 * (y + j) + k, block)];
    UNROLLED (k, 2)
      UNROLLED (i, 2 * QUAD)
        if (i < width)
          unit->merged.data[locate (unit->merged, 2 * x + i, 2 * (y + j) + k, block)] = sums[k][i];
  }
}

/* The quad's first pixel is (x, y). Only sizes that are even get pooled. */
INLINE void
store_quad (const Unit *unit, int x, int y, int block, const Quad *quad)
{
  if (unit->pooled.data) {
    unit->pooled.data[locate (unit->pooled, x >> 1, y >> 1, block)] = greater (
        greater (quad->at[0][0], quad->at[0][1]), greater (quad->at[1][0], quad->at[1][1]));
  }
  if (unit->plain.data) {
    UNROLLED (j, QUAD)
      UNROLLED (i, QUAD)
        if (x + i < unit->size.x && y + j < unit->size.y)
          unit->plain.data[locate (unit->plain, x + i, y + j, block)] = quad->at[j][i];
  }
  if (unit->merged.data)
    store_merged (unit, x, y, block, quad);
}
