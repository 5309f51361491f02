/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Features, and the score of a stage. The first stages, which see most of the windows, are
 * generated as code that calls these functions with constants. The others are read from tables. */

#include "face/tile.h"

/* A coded stage becomes a function for each layout of the rows, so that its offsets are constants.
 * Inlining those would only slow the build. */
#if LANES > 1
#define SPECIALISE_AS(stage, name, split) \
  __attribute__ ((noinline)) static Ints name (SCRATCH const uint *origin, Floats norm) \
  { \
    return stage ((Window){ origin, split }, norm); \
  }
#define SPECIALISE(stage) \
  SPECIALISE_AS (stage, stage##_plain, false) SPECIALISE_AS (stage, stage##_split, true)
#define SPECIALISED(stage, w, norm) \
  ((w).split ? stage##_split ((w).origin, norm) : stage##_plain ((w).origin, norm))
#else
#define SPECIALISE(stage)
#define SPECIALISED(stage, w, norm) stage (w, norm)
#endif

typedef struct {
  int first_tree, end_tree;
  int threshold;
} Stage;

/* Corners are offsets from the window. A branch leads to a later node of the tree or, if its next
 * is 0, to a leaf with a score. */
typedef struct {
#if LBP
  int4 columns, rows;
  uint4 subset[2];
#else
  int4 corners[3];
  float4 weights; /* and, last, the threshold */
#endif
  int2 scores, next;
} Node;

typedef struct {
  global const Stage *stages;
  global const int *trees; /* the first node of each */
  global const Node *nodes;
} Cascade;

/* A slot's windows: where their top left corners are in the integral image. */
typedef struct {
  SCRATCH const uint *origin;
  bool split;
} Window;

INLINE Window
window_of (SCRATCH const Scratch *scratch, Tile tile, uint slot)
{
  int x = slot % SLOTS_PER_ROW * LANES * tile.step, y = slot / SLOTS_PER_ROW * tile.step;
  Window w = { scratch->sums + y * STRIDE + column (x, is_split (tile)), is_split (tile) };

  return w;
}

INLINE Uints
upright_at (Window w, int x, int y)
{
  return get_uints (w.origin + column (x, w.split) + y * STRIDE);
}

INLINE Uints
tilted_at (Window w, int x, int y)
{
  return upright_at (w, x, HEIGHT + y);
}

INLINE Uints
rectangle (Window w, int4 corners)
{
  return get_uints (w.origin + corners.s0) - get_uints (w.origin + corners.s1) -
      get_uints (w.origin + corners.s2) + get_uints (w.origin + corners.s3);
}

INLINE Ints
is_below (Uints feature, Floats norm, float threshold)
{
  return to_floats (as_ints (feature)) * norm < threshold;
}

INLINE Ints
cell (Window w, int left, int right, int top, int bottom)
{
  SCRATCH const uint *above = w.origin + top, *below = w.origin + bottom;

  return as_ints ((get_uints (below + right) - get_uints (below + left)) -
      (get_uints (above + right) - get_uints (above + left)));
}

/* Whether the local binary pattern of the 3x3 cells between columns @x and rows @y is among the 256
 * bits of @subset. Its bits go clockwise from the top left cell, and are set where that is no
 * darker than the middle one. The first three pick a word, and the others a bit in it. */
INLINE Ints
has_pattern (Window w, int4 x, int4 y, uint8 subset)
{
  Ints middle = cell (w, x.s1, x.s2, y.s1, y.s2);
  Ints top_left = cell (w, x.s0, x.s1, y.s0, y.s1) < middle;
  Ints top = cell (w, x.s1, x.s2, y.s0, y.s1) < middle;
  Ints top_right = cell (w, x.s2, x.s3, y.s0, y.s1) < middle;

  Uints low = top ? (top_right ? (Uints) subset.s0 : (Uints) subset.s1)
                  : (top_right ? (Uints) subset.s2 : (Uints) subset.s3);
  Uints high = top ? (top_right ? (Uints) subset.s4 : (Uints) subset.s5)
                   : (top_right ? (Uints) subset.s6 : (Uints) subset.s7);
  Uints word = top_left ? low : high;

  /* Shifting by the inverse of the bit's number makes it the sign. */
  Ints shift = cell (w, x.s2, x.s3, y.s1, y.s2) < middle ? (Ints) 16 : (Ints) 0;
  shift |= cell (w, x.s2, x.s3, y.s2, y.s3) < middle ? (Ints) 8 : (Ints) 0;
  shift |= cell (w, x.s1, x.s2, y.s2, y.s3) < middle ? (Ints) 4 : (Ints) 0;
  shift |= cell (w, x.s0, x.s1, y.s2, y.s3) < middle ? (Ints) 2 : (Ints) 0;
  shift |= cell (w, x.s0, x.s1, y.s1, y.s2) < middle ? (Ints) 1 : (Ints) 0;
  return as_ints (word << as_uints (shift)) < 0;
}

INLINE Ints
has_pattern_at (Window w, int x, int y, int width, int height, uint8 subset)
{
  int4 columns = (int4) (column (x, w.split), column (x + width, w.split),
      column (x + 2 * width, w.split), column (x + 3 * width, w.split));

  return has_pattern (w, columns, (y + (int4) (0, 1, 2, 3) * height) * STRIDE, subset);
}

INLINE Ints
takes_first_branch (global const Node *node, Window w, Floats norm)
{
#if LBP
  return has_pattern (w, node->columns, node->rows, (uint8) (node->subset[0], node->subset[1]));
#else
  float4 weights = node->weights;
  Floats value = to_floats (as_ints (rectangle (w, node->corners[0]))) * weights.s0 +
      to_floats (as_ints (rectangle (w, node->corners[1]))) * weights.s1;

  if (weights.s2 != 0)
    value += to_floats (as_ints (rectangle (w, node->corners[2]))) * weights.s2;
  return value * norm < weights.s3;
#endif
}

/* The windows of a vector go different ways, so all nodes are tested in turn. */
INLINE Ints
score_tree (global const Node *nodes, int count, Window w, Floats norm)
{
  Ints score = 0, at = 0;

  for (int i = 0; i < count; i++) {
    Ints first = takes_first_branch (nodes + i, w, norm), here = at == i;
    int2 scores = nodes[i].scores, next = nodes[i].next;

    score = here ? (first ? (Ints) scores.s0 : (Ints) scores.s1) : score;
    at = here ? (first ? (Ints) next.s0 : (Ints) next.s1) : at;
  }
  return score;
}

/* Adds up one in every @parts trees of a stage. */
INLINE Ints
score_by_table (Cascade cascade, Stage stage, int part, int parts, Window w, Floats norm)
{
  global const Node *nodes = cascade.nodes + (w.split ? NODES : 0);
  Ints score = 0;

  for (int tree = stage.first_tree + part; tree < stage.end_tree; tree += parts) {
    int first = STUMPS ? tree : cascade.trees[tree];
    score += score_tree (nodes + first, STUMPS ? 1 : cascade.trees[tree + 1] - first, w, norm);
  }
  return score;
}
