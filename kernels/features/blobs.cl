/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The area, bounds and moments of each connected region. */

#include "features/runs.h"

/* As in gstclblobs.c. It starts as zeros, so the left edge is kept as a complement. */
typedef struct {
  uint area, not_left, right, bottom;
  uint x_sum[2], y_sum[2]; /* the low word, then the high */
} Moments;

kernel void
link (INPUT (mask), global int *parents, int diagonals)
{
  OPEN (mask);

  FOR_EACH_CELL (i, y, mask.width, mask.height)
    link_word (mask, parents, i, y, diagonals);
}

/* Marks the first pixel of each region. */
kernel void
mark_roots (INPUT (mask), global const int *parents, OUTPUT (roots))
{
  OPEN (mask);
  OPEN (roots);

  FOR_EACH_CELL (i, y, mask.width, mask.height) {
    uint bits = 0;

    FOR_EACH_BIT (bit, run_starts (mask, i, y)) {
      int run = run_number (mask, i * WORD + bit, y);

      bits |= (uint) (parents[run] == run) << bit;
    }
    ROW (uint, roots, y)[i] = bits;
  }
}

/* The first clear pixel from @x on. */
INLINE int
run_end (Plane mask, int x, int y)
{
  int i = x / WORD;
  uint gaps = ~word_at (mask, i, y) & ~0u << x % WORD;

  while (!gaps)
    gaps = ~word_at (mask, ++i, y);
  return i * WORD + lowest_bit (gaps);
}

/* The runs that a work-item has met of one region, and not yet added to it. */
typedef struct {
  int root;
  uint area, not_left, right, bottom, x_sum, y_sum;
} Part;

/* A part is added before its sums could overflow. */
#define MAX_PART_AREA (1 << 17)
#define PARTS (GPU ? 1 : 16)

INLINE void
add_wide (global uint *sum, uint value)
{
  if (atomic_add (sum, value) > ~value)
    atomic_inc (sum + 1);
}

INLINE void
add_part (const Part *part, Plane roots, Plane ranks, global Moments *all)
{
  if (part->area == 0)
    return;

  int per_row = roots.width * (WORD / 2);
  global Moments *sum = all + rank_of (roots, ranks, part->root % per_row * 2, part->root / per_row);

  atomic_add (&sum->area, part->area);
  atomic_max (&sum->not_left, part->not_left);
  atomic_max (&sum->right, part->right);
  atomic_max (&sum->bottom, part->bottom);
  add_wide (sum->x_sum, part->x_sum);
  add_wide (sum->y_sum, part->y_sum);
}

kernel void
add_up (INPUT (mask), global int *parents, INPUT (roots), INPUT (ranks), global Moments *all)
{
  OPEN (mask);
  OPEN (roots);
  OPEN (ranks);
  Part parts[PARTS] = { { 0 } };

  FOR_EACH_CELL (i, y, mask.width, mask.height) {
    FOR_EACH_BIT (bit, run_starts (mask, i, y)) {
      uint start = i * WORD + bit, end = run_end (mask, start, y), length = end - start;
      int root = find_root (parents, run_number (mask, start, y));
      Part *part = &parts[root % PARTS];

      if (part->root != root || part->area > MAX_PART_AREA) {
        add_part (part, roots, ranks, all);
        *part = (Part){ root };
      }
      part->area += length;
      part->not_left = max (part->not_left, ~start);
      part->right = max (part->right, end - 1);
      part->bottom = y;
      part->x_sum += length * (start + end - 1) / 2;
      part->y_sum += length * y;
    }
  }
  for (int i = 0; i < PARTS; i++)
    add_part (&parts[i], roots, ranks, all);
}
