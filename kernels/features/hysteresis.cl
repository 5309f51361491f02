/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps the weak ridges that lead to a strong one, however far away that is. */

#include "features/runs.h"

kernel void
link (INPUT (strong), INPUT (weak), global int *parents)
{
  OPEN (strong);
  OPEN (weak);

  FOR_EACH_CELL (i, y, weak.width, weak.height) {
    uint here = word_at (weak, i, y);

    if (here) {
      uint touching = here &
          (widened_word (strong, i, y - 1) | widened_word (strong, i, y) |
              widened_word (strong, i, y + 1));

      FOR_EACH_BIT (bit, touching & ~(touching << 1))
        unite (parents, run_at (weak, i * WORD + bit, y), ANCHORED);
    }
    link_word (weak, parents, i, y, true);
  }
}

kernel void
draw (INPUT (strong), INPUT (weak), global int *parents, OUTPUT (edges))
{
  OPEN (strong);
  OPEN (weak);
  OPEN (edges);

  FOR_EACH_SPAN (x, y, edges) {
    uint doubtful = SPAN_BITS (weak, x, y), kept = 0;

    FOR_EACH_BIT (bit, doubtful & ~(doubtful << 1))
      kept |= (uint) (find_root (parents, run_at (weak, x + bit, y)) == ANCHORED) << bit;

    /* Adding 1 at the start of a run clears all of it. */
    store_span (edges, x, y, bit_lanes (SPAN_BITS (strong, x, y) | (doubtful & ~(doubtful + kept))));
  }
}
