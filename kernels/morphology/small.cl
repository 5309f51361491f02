/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Morphology with a small shape, in registers.
 *
 *   RADIUS          of the shape, whose size is odd
 *   REACHES         for each distance from its middle row, how far that row reaches to each side
 *   MINIMA, MAXIMA  which to find; both give their difference */

#include "ops/differences.h"
#include "ops/ranks.h"
#include "ops/window.h"

#define GRADIENT (MINIMA && MAXIMA)

constant int reaches[RADIUS + 1] = { REACHES };

INLINE Ranked
choose (Ranked a, Ranked b, bool maximum)
{
  return maximum ? higher (a, b) : lower (a, b);
}

INLINE void
find_extremes (Window block, int channels, bool maxima, Ranked best[ROWS])
{
  UNROLLED (j, ROWS + 2 * RADIUS) {
    Ranked spread[RADIUS + 1] = { to_ranked (load_nearby (block, 0, j - RADIUS)) };

    UNROLLED (i, RADIUS) {
      Ranked left = to_ranked (load_nearby (block, -(i + 1) * channels, j - RADIUS));
      Ranked right = to_ranked (load_nearby (block, (i + 1) * channels, j - RADIUS));

      spread[i + 1] = choose (choose (spread[i], left, maxima), right, maxima);
    }
    UNROLLED (i, 2 * RADIUS + 1) {
      Ranked values = spread[reaches[i < RADIUS ? RADIUS - i : i - RADIUS]];

      if (j - i >= 0 && j - i < ROWS)
        best[j - i] = i == 0 ? values : choose (best[j - i], values, maxima);
    }
  }
}

INLINE void
make_block (Window block, int channels, int spare, Packed results[ROWS])
{
  Ranked best[ROWS], least[ROWS];

  find_extremes (block, channels, MAXIMA, best);
  if (GRADIENT)
    find_extremes (block, channels, false, least);
  UNROLLED (j, ROWS)
    results[j] = GRADIENT
        ? keep_spare (from_ranked (best[j] - least[j]), load_nearby (block, 0, j), spare)
        : from_ranked (best[j]);
}

kernel void
small_extremes (int spare, TILES)
{
  OPEN_TILE (whole);
  Tile tile = GRADIENT ? clear_chroma (whole) : whole;
  Window window = load_window (tile, RADIUS, RADIUS);

  FOR_EACH_BLOCK (x, y, tile) {
    Window block = window + y * WINDOW_STRIDE + x;
    Packed results[ROWS];

    if (tile.plane == 0) {
      make_block (block, tile.source.channels, spare, results);
    } else {
      UNROLLED (j, ROWS)
        results[j] = load_nearby (block, 0, j);
    }
    store_block (tile, x, y, results);
  }
}
