/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilates by a shape whose rows get narrower away from its centre. For each row of the output a
 * line takes in the shape's widest rows, spreads sideways by as much as the next ones are narrower,
 * takes those in, and so on: see gstclsteps.h. */

#include "morphology/extremes.h"

/* As GstCLStep. */
typedef struct {
  int taps, first, spacing, last;
  int rows[2][2];
  int before, after;
} Step;

#if GPU
/* Two aligned words are cheaper than four bytes. */
INLINE Bytes
load_line (SHARED const uchar *line, int x)
{
  SHARED const uint *words = (SHARED const uint *) line + (x >> 2);
  int shift = 8 * (x & 3);

  return as_bytes (words[0] >> shift | words[1] << 1 << (31 - shift));
}
#else
#define load_line load_aligned_line
#endif

INLINE Bytes
take_step (Tile tile, Step step, SHARED const uchar *line, int x, int y, int invert)
{
  Bytes best = 0;

  if (step.taps > 0) {
    best = load_line (line, x + step.last);
    SHORT_LOOP (i, 0, step.taps - 1)
    best = greater (best, load_line (line, x + step.first + i * step.spacing));
  }
  UNROLLED (i, 2) {
    if (step.rows[i][0] < step.rows[i][1])
      best =
          include_rows (best, tile, tile.x + x, y + step.rows[i][0], y + step.rows[i][1], invert);
  }
  return best;
}

/* Each row of work-items has two lines of @line_size bytes, with the tile from @margin on. */
kernel void
dilate_rows (
    int invert, global const Step *restrict steps, int n_steps, int margin, int line_size, TILES)
{
  OPEN_TILE (tile);
  SHARED uchar *lines = tile.workspace + 2 * line_size * get_local_id (1) + margin;
  int rows = tile.plane == 0 ? tile.rows : 0;

  if (tile.plane > 0)
    copy_tile (tile);

  /* Every work-item has to reach the barriers, also those below the tile's last row. */
  for (int top = 0; top < rows; top += get_local_size (1)) {
    int y = tile.y + min (top + (int) get_local_id (1), rows - 1);

    for (int i = 0; i < n_steps - 1; i++) {
      Step step = steps[i];
      SHARED uchar *from = lines + (~i & 1) * line_size, *to = lines + (i & 1) * line_size;
      int end = tile.columns + step.after;

      /* The next step loads whole words, so those around the range get a value too. */
      SHARE_COLUMNS (n, step.before + end + GPU * 3 * LANES, LANES) {
        int x = n - step.before - GPU * LANES;
        bool needed = !GPU || (x >= -step.before && x < end);

        store_line (to, x, needed ? take_step (tile, step, from, x, y, invert) : (Bytes) 0);
      }
      wait_for_group ();
    }

    Step step = steps[n_steps - 1];
    SHARE_COLUMNS (x, top + (int) get_local_id (1) < rows ? tile.columns : 0, LANES) {
      Bytes best = take_step (tile, step, lines + (n_steps & 1) * line_size, x, y, invert);

      store_span (tile.target, tile.x + x, y, best ^ (Bytes) invert);
    }
    wait_for_group ();
  }
}
