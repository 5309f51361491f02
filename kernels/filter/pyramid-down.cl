/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Halves a picture with the weights 1, 4, 6, 4, 1. */

#include "filter/pyramid.h"

#define RADIUS 2

#if GPU
typedef int Sum;
typedef Ints Sums;
#define to_sums to_ints
#else
typedef ushort Sum;
typedef Ushorts Sums;
#define to_sums to_ushorts
#endif

typedef union {
  Sums spans[2];
  Sum lane[2 * LANES];
} TwoSpans;

INLINE Sums
smooth (const Sums five[5])
{
  return five[0] + five[4] + (five[1] + five[3]) * (Sum) 4 + five[2] * (Sum) 6;
}

/* Smooths every other pixel of a row. A GPU's compiler leaves out the lanes that are not picked. */
INLINE Sums
halve_row (Window window, int channels)
{
  TwoSpans both, picked;
  Sums five[5];

#if NATIVE_VECTORS && defined(__ENDIAN_LITTLE__)
  if (channels == 1) {
    UNROLLED (i, 5)
      five[i] = LOAD (Ushorts, SHARED, window + i - 2) & (Sum) 0xff;
    return smooth (five);
  }
#endif
  UNROLLED (part, 2) {
    UNROLLED (i, 5) {
      int x = part * LANES + (i - 2) * channels;

      /* Spans of three channels do not start on a word. */
      five[i] = to_sums (
          channels == 3 ? load_cells (window, x, 0) : as_bytes (load_nearby (window, x, 0)));
    }
    both.spans[part] = smooth (five);
  }
  UNROLLED (i, LANES)
    picked.lane[i] = both.lane[2 * i - i % channels];
  return picked.spans[0];
}

INLINE void
halve_tile (Tile tile, Window window, int channels)
{
  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (x, tile.columns, used_lanes (channels)) {
      Sums rows[2 * ROWS + 3];

      UNROLLED (j, 2 * ROWS + 3) {
        rows[j] = halve_row (window + (2 * y + j - 2) * WINDOW_STRIDE + 2 * x, channels);
        if (j < 2 * ROWS)
          fetch_source (tile, 2 * (tile.x + x), 2 * (tile.y + tile.rows + y) + j);
        if (j >= 4 && j % 2 == 0)
          store_pixels (tile, x, y + j / 2 - 2,
              to_bytes ((smooth (rows + j - 4) + (Sum) 128) >> (Sum) 8), channels);
      }
    }
  }
}

kernel void
pyramid_down (TILES)
{
  OPEN_TILE (tile);
  Window window = load_area (tile, 2 * tile.x, 2 * tile.y, 2 * tile.columns,
      2 * round_up (tile.rows, ROWS), RADIUS, RADIUS);

  WITH_CHANNELS (halve_tile, tile, window);
}
