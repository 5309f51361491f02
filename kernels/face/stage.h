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
typedef struct __attribute__ ((aligned (16))) {
#if LBP
  int columns[4], rows[4];
  uint subset[8];
#else
  int corners[3][4];
  float weights[3], threshold;
#endif
  int scores[2], next[2];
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

/* A slot on its way through a stage. Several make a batch, for which each node is read once. */
typedef struct {
  Window w;
  Floats norms;
  Ints score;
} Candidate;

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

INLINE Floats
rectangle (Window w, const int corners[4])
{
  return to_floats (as_ints (get_uints (w.origin + corners[0]) - get_uints (w.origin + corners[1]) -
      get_uints (w.origin + corners[2]) + get_uints (w.origin + corners[3])));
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
has_pattern (Window w, const int x[4], const int y[4], const uint subset[8])
{
  Ints middle = cell (w, x[1], x[2], y[1], y[2]);
  Ints top_left = cell (w, x[0], x[1], y[0], y[1]) < middle;
  Ints top = cell (w, x[1], x[2], y[0], y[1]) < middle;
  Ints top_right = cell (w, x[2], x[3], y[0], y[1]) < middle;

  Uints low = top ? (top_right ? (Uints) subset[0] : (Uints) subset[1])
                  : (top_right ? (Uints) subset[2] : (Uints) subset[3]);
  Uints high = top ? (top_right ? (Uints) subset[4] : (Uints) subset[5])
                   : (top_right ? (Uints) subset[6] : (Uints) subset[7]);
  Uints word = top_left ? low : high;

  /* Shifting by the inverse of the bit's number makes it the sign. */
  Ints shift = cell (w, x[2], x[3], y[1], y[2]) < middle ? (Ints) 16 : (Ints) 0;
  shift |= cell (w, x[2], x[3], y[2], y[3]) < middle ? (Ints) 8 : (Ints) 0;
  shift |= cell (w, x[1], x[2], y[2], y[3]) < middle ? (Ints) 4 : (Ints) 0;
  shift |= cell (w, x[0], x[1], y[2], y[3]) < middle ? (Ints) 2 : (Ints) 0;
  shift |= cell (w, x[0], x[1], y[1], y[2]) < middle ? (Ints) 1 : (Ints) 0;
  return as_ints (word << as_uints (shift)) < 0;
}

INLINE Ints
has_pattern_at (Window w, int x, int y, int width, int height, uint8 subset)
{
  int columns[4], rows[4];
  uint words[] = { subset.s0, subset.s1, subset.s2, subset.s3, subset.s4, subset.s5, subset.s6,
    subset.s7 };

  UNROLLED (i, 4) {
    columns[i] = column (x + i * width, w.split);
    rows[i] = (y + i * height) * STRIDE;
  }
  return has_pattern (w, columns, rows, words);
}

INLINE Ints
takes_first_branch (const Node *node, Window w, Floats norm)
{
#if LBP
  return has_pattern (w, node->columns, node->rows, node->subset);
#else
  Floats value = rectangle (w, node->corners[0]) * node->weights[0] +
      rectangle (w, node->corners[1]) * node->weights[1];

  if (as_int (node->weights[2]) != 0)
    value += rectangle (w, node->corners[2]) * node->weights[2];
  return value * norm < node->threshold;
#endif
}

/* The windows of a vector go different ways, so all nodes of a tree are tested in turn. A branch
 * that leads to no leaf scores 0. */
INLINE void
score_tree (global const Node *nodes, int n_nodes, Candidate batch[BATCH])
{
  Ints at[BATCH] = { 0 };

  for (int n = 0; n < n_nodes; n++) {
    Node node = nodes[n];

    UNROLLED (i, BATCH) {
      Ints first = takes_first_branch (&node, batch[i].w, batch[i].norms), here = at[i] == n;

      batch[i].score += here ? (first ? (Ints) node.scores[0] : (Ints) node.scores[1]) : (Ints) 0;
      at[i] = here ? (first ? (Ints) node.next[0] : (Ints) node.next[1]) : at[i];
    }
  }
}

/* Adds one in every @parts trees of a stage to the scores of a batch. */
INLINE void
score_by_table (Cascade cascade, Stage stage, int part, int parts, Candidate batch[BATCH])
{
  global const Node *nodes = cascade.nodes + (batch[0].w.split ? NODES : 0);

  for (int tree = stage.first_tree + part; tree < stage.end_tree; tree += parts) {
    int first = STUMPS ? tree : cascade.trees[tree];

    score_tree (nodes + first, STUMPS ? 1 : cascade.trees[tree + 1] - first, batch);
  }
}
