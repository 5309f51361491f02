/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The heads, which store no tensor: they list the cells that score well enough to be faces. All
 * levels run in one launch, each in a third of the work-groups along x. */

#include "cnn/unit.h"

#define LEVELS 3

/* As in gst/cnn/gstclinference.h. */
typedef struct {
  int level, x, y;
  float score;
  float values[GROUP];
} Candidate;

typedef struct {
  uint count;
  Candidate candidates[1]; /* with room for every cell */
} Candidates;

typedef struct {
  int level;
  int column; /* of the work-group, within its level */
  Tensor source;
  global const Weights *weights;
  float threshold;
  float least_logit; /* no cell with a lower one can reach the threshold */
  global Candidates *found;
} Head;

/* @size is that of the finest level. */
#define HEAD_ARGUMENTS \
  global const Floats *restrict fine, global const Floats *restrict middle, \
      global const Floats *restrict coarse, global const Weights *restrict weights, int2 size, \
      int4 inputs, int4 first_rows, float threshold, float least_logit, global Candidates *found

#define BY_LEVEL(fine, middle, coarse) (level == 0 ? (fine) : level == 1 ? (middle) : (coarse))

#define OPEN_HEAD(name) \
  const int level = (uint) get_group_id (0) % LEVELS; \
  const Head name = { level, (uint) get_group_id (0) / LEVELS, \
    open_tensor ( \
        BY_LEVEL (fine, middle, coarse), size >> level, BY_LEVEL (inputs.x, inputs.y, inputs.z)), \
    weights + BY_LEVEL (first_rows.x, first_rows.y, first_rows.z), threshold, least_logit, found }

/* The first unit does this on the side, which saves a command. */
INLINE void
forget_candidates (global Candidates *found)
{
  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    found->count = 0;
}

INLINE Floats
filter_cell (const Head *head, WEIGHTS const Weights *weights, MIXED const Floats *const *rows,
    int column, int v)
{
  const Filter filter = load_filter (weights, head->source.blocks * LANES, v);
  Floats sum = filter.bias;

  UNROLLED (tap, TAPS)
    sum += rows[tap / SIDE][v * MIXED_STRIDE + column + tap % SIDE] * filter.taps[tap];
  return sum;
}

/* @rows are the first vectors of the mixed values, from above the left neighbour of (x, y) on. */
INLINE void
collect_cell (const Head *head, WEIGHTS const Weights *weights, MIXED const Floats *const *rows,
    int column, int x, int y)
{
  const Floats first = filter_cell (head, weights, rows, column, 0);
  float class = first.s0, object = first.s1;

  if (class < head->least_logit || object < head->least_logit)
    return;

  float score = rsqrt ((1 + exp (-class)) * (1 + exp (-object)));
  if (!(score >= head->threshold))
    return;

  global Candidate *candidate =
      (global Candidate *) head->found->candidates + atomic_inc (&head->found->count);
  candidate->level = head->level;
  candidate->x = x;
  candidate->y = y;
  candidate->score = score;
  UNROLLED (v, VECTORS)
    STORE (Floats, global, candidate->values + v * LANES,
        filter_cell (head, weights, rows, column, v));
}
