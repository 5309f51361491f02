/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Picks the cells of the heads that score well enough to be faces. */

#include "cnn/tensor.h"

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

INLINE void
collect_cell (Tensor head, int level, int x, int y, float threshold, float least_logit,
    global Candidates *found)
{
  global const Block *blocks = (global const Block *) head.data + locate (head, x, y, 0);
  float class = blocks->lane[0], object = blocks->lane[1];

  if (class < least_logit || object < least_logit)
    return;

  float score = rsqrt ((1 + exp (-class)) * (1 + exp (-object)));
  if (!(score >= threshold))
    return;

  global Candidate *candidate = (global Candidate *) found->candidates + atomic_inc (&found->count);
  candidate->level = level;
  candidate->x = x;
  candidate->y = y;
  candidate->score = score;
  for (int i = 0; i < GROUP; i++)
    candidate->values[i] = blocks[i / LANES * head.width].lane[i % LANES];
}

/* The heads' rows follow each other along y. No cell with a logit below @least_logit can reach
 * @threshold. */
kernel void
collect (TENSOR (fine), TENSOR (middle), TENSOR (coarse), float threshold, float least_logit,
    global Candidates *found)
{
  const int middle_top = fine_shape.y, coarse_top = middle_top + middle_shape.y;

  FOR_EACH_CELL (x, y, fine_shape.x, coarse_top + coarse_shape.y) {
    int level = (y >= middle_top) + (y >= coarse_top);
    int top = level == 0 ? 0 : level == 1 ? middle_top : coarse_top;
    Tensor head = open_tensor (level == 0 ? fine_data
            : level == 1                  ? middle_data
                                          : coarse_data,
        level == 0       ? fine_shape
            : level == 1 ? middle_shape
                         : coarse_shape);

    if (x < head.width)
      collect_cell (head, level, x, y - top, threshold, least_logit, found);
  }
}
