/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps the weak ridges that lead to a strong one, however far away that is. A GPU joins all weak
 * runs into regions at once. A CPU floods out from the strong ridges, which is far less work, but
 * goes along an edge a step at a time. */

#include "features/list.h"
#include "features/runs.h"

/* The whole of each run in @bits that starts at one of @starts. Adding 1 there clears the run. */
INLINE uint
runs_from (uint bits, uint starts)
{
  return bits & ~(bits + starts);
}

#if GPU

/* The label of all regions that touch a strong ridge. */
#define ANCHORED (-1)

kernel void
link (INPUT (weak), global int *parents, INPUT (strong))
{
  OPEN (weak);
  OPEN (strong);

  FOR_EACH_MASK_SPAN (x, y, weak) {
    int i = x / WORD;
    uint touching = word_at (weak, i, y) &
        (widened_word (strong, i, y - 1) | widened_word (strong, i, y) |
            widened_word (strong, i, y + 1));

    FOR_EACH_BIT (bit, touching & ~(touching << 1) & bits_of_span (x))
      unite (parents, run_at (weak, i * WORD + bit, y), ANCHORED);
    link_span (weak, parents, x, y, true);
  }
}

/* At most one run starts in each pair of pixels. */
#define PAIRS (LANES / 2)
#define NO_RUN (-2)

/* As find_root for each of @runs. They climb together, so that their loads overlap. */
INLINE void
find_roots (global int *parents, const int *runs, int *roots)
{
  bool climbing = false;

  UNROLLED (i, PAIRS) {
    roots[i] = runs[i];
    climbing |= runs[i] >= 0;
  }
  while (climbing) {
    int above[PAIRS];

    climbing = false;
    UNROLLED (i, PAIRS)
      above[i] = roots[i] < 0 ? roots[i] : read_shared (parents + roots[i]);
    UNROLLED (i, PAIRS) {
      if (above[i] != roots[i] && roots[i] != runs[i])
        skip_to_ancestor (parents, runs[i], above[i]);
      climbing |= above[i] != roots[i] && above[i] >= 0;
      roots[i] = above[i];
    }
  }
}

INLINE uint
anchored_bits (Plane weak, global int *parents, int x, int y)
{
  uint bits = SPAN_BITS (weak, x, y), starts = bits & ~(bits << 1), anchored = 0;
  int runs[PAIRS], roots[PAIRS];

  UNROLLED (i, PAIRS)
    runs[i] = starts >> 2 * i & 3 ? run_number (weak, x + 2 * i, y) : NO_RUN;
  if (starts & 1)
    runs[0] = run_at (weak, x, y); /* it may start before the span */
  find_roots (parents, runs, roots);
  UNROLLED (i, PAIRS)
    anchored |= roots[i] == ANCHORED ? 3 << 2 * i : 0;
  return runs_from (bits, starts & anchored);
}

#else

/* Words that have gained strong pixels, and have yet to pass that on. Edges seldom branch, so few
 * wait at a time. The rest are chained through @spilled, which has an entry for each run. */
#define STACK_SIZE 8

typedef struct {
  int depth, last_spilled;
  uint places[STACK_SIZE];
} Stack;

/* The whole of each run in @bits that holds one of @seeds. */
INLINE uint
runs_around (uint bits, uint seeds)
{
  uint open = bits;

  UNROLLED (i, 5) {
    seeds |= seeds >> (1 << i) & open;
    open &= open >> (1 << i);
  }
  return runs_from (bits, seeds & ~(seeds << 1));
}

INLINE void
wet (Plane weak, Plane strong, global int *spilled, Stack *stack, int i, int y, uint touched)
{
  global uint *word = ROW (uint, strong, y) + i;
  uint bits = ROW (uint, weak, y)[i] & ~read_shared ((global int *) word);

  if (!(bits & touched))
    return;
  bits = runs_around (bits, bits & touched);
  bits &= ~atomic_or (word, bits);
  if (stack->depth < STACK_SIZE) {
    stack->places[stack->depth++] = pack_place (i, y);
  } else if (bits) {
    /* No other work-item can have turned this run. */
    int run = run_number (weak, i * WORD + lowest_bit (bits), y);

    spilled[run] = stack->last_spilled;
    stack->last_spilled = run;
  }
}

INLINE void
spread (Plane weak, Plane strong, global int *spilled, Stack *stack, int2 place)
{
  uint bits = read_shared (ROW (int, strong, place.y) + place.x);

  UNROLLED (n, 3) {
    int y = clamp (place.y + n - 1, 0, weak.height - 1);

    wet (weak, strong, spilled, stack, place.x, y, bits << 1 | bits | bits >> 1);
    wet (weak, strong, spilled, stack, max (place.x - 1, 0), y, place.x ? bits << (WORD - 1) : 0);
    /* The last word of a row ends in a clear pixel. */
    wet (weak, strong, spilled, stack, place.x + (bits >> (WORD - 1)), y, bits >> (WORD - 1));
  }
}

INLINE bool
pop (Stack *stack, Plane weak, global const int *spilled, int2 *place)
{
  int run = stack->last_spilled;

  if (stack->depth > 0) {
    *place = unpack_place (stack->places[--stack->depth]);
    return true;
  }
  if (run < 0)
    return false;
  *place = (int2) (run / (WORD / 2) % weak.width, run / (WORD / 2) / weak.width);
  stack->last_spilled = spilled[run];
  return true;
}

kernel void
link (INPUT (weak), global int *spilled, OUTPUT (strong))
{
  OPEN (weak);
  OPEN (strong);
  Stack stack = { 0, -1 };

  FOR_EACH_CELL (i, y, weak.width, weak.height) {
    int2 place = (int2) (i, y);

    if (!read_shared (ROW (int, strong, y) + i))
      continue;
    do
      spread (weak, strong, spilled, &stack, place);
    while (pop (&stack, weak, spilled, &place));
  }
}

INLINE uint
anchored_bits (Plane weak, global int *parents, int x, int y)
{
  return 0; /* they have become strong */
}

#endif

kernel void
draw (INPUT (weak), global int *parents, INPUT (strong), OUTPUT (edges))
{
  OPEN (weak);
  OPEN (strong);
  OPEN (edges);

  FOR_EACH_SPAN (x, y, edges) {
    uint bits = SPAN_BITS (strong, x, y) | anchored_bits (weak, parents, x, y);

    store_span (edges, x, y, bit_lanes (bits));
  }
}
