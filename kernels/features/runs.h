/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Connected regions of a mask, as a forest over its runs: stretches of set pixels in a row.
 *
 * Runs are numbered in reading order, and a parent always has a lower number than its child, so the
 * root of a region is its first run whatever the order in which work-items link them. A root is its
 * own parent, unless its region has a label: a negative number, which then stands for the root. */

#include "features/mask.h"

INLINE uint
run_starts (Plane mask, int i, int y)
{
  return word_at (mask, i, y) & ~left_of_word (mask, i, y);
}

/* No two runs start in neighbouring pixels, which halves the numbers. */
INLINE int
run_number (Plane mask, int start, int y)
{
  return y * mask.width * (WORD / 2) + start / 2;
}

/* The last run that starts at or before @x. There must be one. */
INLINE int
run_at (Plane mask, int x, int y)
{
  int i = x / WORD;
  uint starts = run_starts (mask, i, y) & ~0u >> (WORD - 1 - x % WORD);

  while (!starts)
    starts = run_starts (mask, --i, y);
  return run_number (mask, i * WORD + highest_bit (starts), y);
}

/* Stores a span of a mask, and makes each of its runs a region of its own. */
INLINE void
store_runs (Plane mask, global int *parents, int x, int y, uint bits)
{
  SPAN_BITS (mask, x, y) = bits;
  FOR_EACH_BIT (i, bits & ~(bits << 1)) {
    int run = run_number (mask, x + i, y);

    parents[run] = run;
  }
}

/* OpenCL 1.2 has no atomic loads and stores. Clang's, and NVIDIA's volatile ones, are much faster
 * than what stands in for them elsewhere. */
INLINE int
read_shared (global int *address)
{
#if NATIVE_VECTORS
  return __atomic_load_n (address, __ATOMIC_RELAXED);
#elif defined(__NV_CL_C_VERSION)
  return *(volatile global int *) address;
#else
  return atomic_or (address, 0);
#endif
}

INLINE void
skip_to_ancestor (global int *parents, int run, int ancestor)
{
#if NATIVE_VECTORS
  __atomic_store_n (parents + run, ancestor, __ATOMIC_RELAXED);
#else
  atomic_min (parents + run, ancestor);
#endif
}

/* Shortens the path on the way. */
INLINE int
find_root (global int *parents, int run)
{
  int child = run;

  while (run >= 0) {
    int parent = read_shared (parents + run);

    if (parent == run)
      break;
    if (child != run)
      skip_to_ancestor (parents, child, parent);
    child = run;
    run = parent;
  }
  return run;
}

INLINE void
unite (global int *parents, int a, int b)
{
  for (;;) {
    a = find_root (parents, a);
    b = find_root (parents, b);

    int high = max (a, b);

    if (a == b || atomic_cmpxchg (parents + high, high, min (a, b)) == high)
      return;
  }
}

/* Unites the runs of a span with those that they touch in the row above. Each pair is met once,
 * where the later of the two starts. */
INLINE void
link_span (Plane mask, global int *parents, int span, int y, bool diagonals)
{
  int i = span / WORD;
  uint here = word_at (mask, i, y), left = left_of_word (mask, i, y);
  uint above = word_at (mask, i, y - 1), above_left = left_of_word (mask, i, y - 1);
  uint meetings = diagonals ? (here & ~left & (above | above_left)) | (above & ~above_left & left)
                            : here & above & ~(left & above_left);

  FOR_EACH_BIT (bit, meetings & bits_of_span (span)) {
    int x = i * WORD + bit;

    unite (parents, run_at (mask, x, y), run_at (mask, x, y - 1));
  }
}
