/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Dilates by a shape whose rows get narrower away from its centre. For each row of the output a
 * line takes in the shape's widest rows, spreads sideways by as much as the next ones are narrower,
 * takes those in, and so on: see gstclsteps.h. */

#include "morphology/extremes.h"

/* A CPU takes this many spans at a time, since its loops over taps and rows are short. Runs of
 * five divide the usual widths. */
#define SPANS 5

/* As GstCLStep. */
typedef struct {
  int taps, first, spacing, last;
  int rows[2][2];
  int before, after;
} Step;

/* A step for the row @y. */
typedef struct {
  Tile tile;
  Step step;
  int y, invert;
  SHARED const uchar *from;
  SHARED uchar *to;
} Pass;

/* On a GPU two aligned words are cheaper than four bytes. */
INLINE Bytes
load_tap (SHARED const uchar *line, int x)
{
#if GPU
  SHARED const uint *words = (SHARED const uint *) line + (x >> 2);

  return as_bytes (join_words (words[0], words[1], x & 3));
#else
  return load_line (line, x);
#endif
}

/* Gives @spans spans from @x on in the tile. Only a single one need not lie @inside the picture. */
INLINE void
take_step (Pass pass, int x, int spans, bool inside, Bytes best[SPANS])
{
  Tile tile = pass.tile;
  Step step = pass.step;

  UNROLLED (n, spans)
    best[n] = step.taps > 0 ? load_tap (pass.from, x + n * LANES + step.last) : (Bytes) 0;
  ROLLED (i, 0, step.taps - 1)
    UNROLLED (n, spans)
      best[n] =
          greater (best[n], load_tap (pass.from, x + n * LANES + step.first + i * step.spacing));

  x += tile.x;
  if (!inside && !BORDERED && (x < 0 || x >= row_length (tile.source)))
    return;
  UNROLLED (range, 2) {
    ROLLED (y, step.rows[range][0], step.rows[range][1]) {
      global const uchar *values = BORDERED ? source_row (tile, y) : row (tile.source, y);

      UNROLLED (n, spans)
        best[n] = greater (best[n],
            inside ? inverted (load_row (values + x + n * LANES), pass.invert)
                   : load_edge (tile, values, x, pass.invert));
    }
  }
}

INLINE Bytes
make_span (Pass pass, int x)
{
  Bytes best[SPANS];

  if (pass.tile.x + x >= 0 && pass.tile.x + x + LANES <= row_length (pass.tile.source))
    take_step (pass, x, 1, true, best);
  else
    take_step (pass, x, 1, false, best);
  return best[0];
}

/* A CPU makes as much of the tile's row as it can in runs of SPANS. Returns how much that is. */
INLINE int
make_runs (Pass pass, bool is_last)
{
  Tile tile = pass.tile;
  global uchar *target = row (tile.target, pass.y) + tile.x;
  global const uchar *coming = row (tile.source, pass.step.rows[0][1] + 1) + tile.x;
  int last_run = tile.columns - SPANS * LANES;

  if (GPU || last_run < 0)
    return 0;
  for (int start = 0; start < tile.columns; start += SPANS * LANES) {
    int x = start < last_run ? start : last_run;
    Bytes best[SPANS];

    take_step (pass, x, SPANS, true, best);
    UNROLLED (n, SPANS) {
      if (is_last) {
        fetch_early (target + 2 * tile.target.stride + x + n * LANES);
        store_row (target + x + n * LANES, inverted (best[n], pass.invert));
      } else {
        if (pass.step.taps == 0)
          fetch_early (coming + x + n * LANES);
        store_line (pass.to, x + n * LANES, best[n]);
      }
    }
  }
  return tile.columns;
}

INLINE void
make_line (Pass pass)
{
  int done = make_runs (pass, false);
  int before = pass.step.before, end = pass.tile.columns + pass.step.after;

  /* A GPU's next step loads whole words, so those around the range get a value too. */
  SHARE_COLUMNS (n, before + end - done + GPU * 3 * LANES, LANES) {
    int x = n - before - GPU * LANES + (n < before ? 0 : done);

    store_line (pass.to, x, x >= -before && x < end ? make_span (pass, x) : (Bytes) 0);
  }
}

INLINE void
make_row (Pass pass)
{
  Tile tile = pass.tile;
  int left = tile.columns - make_runs (pass, true);

  SHARE_COLUMNS (x, left, LANES)
    store_span (tile.target, tile.x + x, pass.y, inverted (make_span (pass, x), pass.invert));
}

/* Gives @step the rows of the picture that it takes in for the row @y. */
INLINE Step
place_step (Step step, Tile tile, int y)
{
  UNROLLED (range, 2) {
    int top = y + step.rows[range][0], bottom = y + step.rows[range][1];

    step.rows[range][0] = BORDERED || top > 0 ? top : 0;
    step.rows[range][1] = BORDERED || bottom < tile.source.height ? bottom : tile.source.height;
  }
  return step;
}

/* Planes after the first pass as they are. Returns the rows of the tile that are left to make. */
INLINE int
copy_chroma (Tile tile)
{
  if (tile.plane == 0)
    return tile.rows;
  SHARE_ROWS (y, tile.rows, 1)
    SHARE_COLUMNS (x, tile.columns, LANES)
      store_span (
          tile.target, tile.x + x, tile.y + y, load_span (tile.source, tile.x + x, tile.y + y));
  return 0;
}

/* Makes @together rows at a time. Each has two lines of @line_size bytes, with the tile from
 * @margin on. */
kernel void
dilate_rows (int invert, global const Step *restrict steps, int n_steps, int together, int margin,
    int line_size, TILES)
{
  OPEN_TILE (tile);
  int rows = copy_chroma (tile);

  for (int top = 0; top < rows; top += together) {
    for (int i = 0; i < n_steps; i++) {
      SHARE_ROWS (j, rows - top < together ? rows - top : together, 1) {
        SHARED uchar *lines = tile.workspace + 2 * line_size * j + margin;
        int y = tile.y + top + j;
        Pass pass = { tile, place_step (steps[i], tile, y), y, invert, lines + (~i & 1) * line_size,
          lines + (i & 1) * line_size };

        if (i < n_steps - 1)
          make_line (pass);
        else
          make_row (pass);
      }
      wait_for_group ();
    }
  }
}
