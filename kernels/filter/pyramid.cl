/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Halves (DOWN) or doubles a picture with the weights 1, 4, 6, 4, 1. The first plane has CHANNELS
 * and the others CHROMA_CHANNELS: being constants, they turn the picking of lanes into shuffles. */

#include "pixel.h"

#if !DOWN
/* The doubled picture is what is mirrored, and it ends between two source pixels. */
#define TILE_BORDER_INDEX(i, size, border) border_index (min (i, (size) -1), size, border)
#endif

#include "ops/window.h"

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

/* The lanes that hold whole pixels. */
INLINE int
used_lanes (int channels)
{
  return LANES / channels * channels;
}

INLINE void
store_pixels (Tile tile, int x, int y, Bytes values, int channels)
{
  int count = min (used_lanes (channels), tile.columns - x);
  global uchar *address = row (tile.target, tile.y + y) + tile.x + x;

  fetch_early (address + tile.rows * tile.target.stride);
  if (y >= tile.rows)
    return;
  if (count == LANES)
    store_aligned (address, values);
  else if (!GPU && x + LANES <= tile.columns)
    STORE (Bytes, global, address, values); /* the next step writes over the spare lane */
  else
    store_some_bytes (address, values, count);
}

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
    UNROLLED (i, 5)
      five[i] = to_sums (load_cells (window, part * LANES + (i - 2) * channels, 0));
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

/* The value at @middle, or with @between, halfway to @after; times 8. */
INLINE Sums
interpolate (Sums before, Sums middle, Sums after, bool between)
{
  return between ? (middle + after) * (Sum) 4 : before + middle * (Sum) 6 + after;
}

INLINE void
store_interleaved (Tile tile, int x, int y, TwoSpans phases, int channels)
{
  UNROLLED (part, 2) {
    TwoSpans mixed;

    UNROLLED (i, LANES) {
      int at = part * used_lanes (channels) + i, pixel = at / channels;

      mixed.lane[i] = phases.lane[pixel % 2 * LANES + pixel / 2 * channels + at % channels];
    }
    store_pixels (tile, x + part * used_lanes (channels), y, to_bytes (mixed.spans[0]), channels);
  }
}

INLINE void
double_tile (Tile tile, Window window, int channels)
{
  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (x, tile.columns, 2 * used_lanes (channels)) {
      Sums rows[ROWS / 2 + 2][2];

      UNROLLED (j, ROWS / 2 + 2) {
        Sums three[3];

        if (j < ROWS / 2)
          fetch_source (tile, (tile.x + x) / 2, (tile.y + tile.rows + y) / 2 + j);
        UNROLLED (i, 3)
          three[i] = to_sums (load_cells (window, x / 2 + (i - 1) * channels, y / 2 + j - 1));
        UNROLLED (phase, 2)
          rows[j][phase] = interpolate (three[0], three[1], three[2], phase);
      }
      UNROLLED (j, ROWS) {
        TwoSpans phases;

        UNROLLED (phase, 2) {
          Sums sum = interpolate (
              rows[j / 2][phase], rows[j / 2 + 1][phase], rows[j / 2 + 2][phase], j % 2);

          phases.spans[phase] = (sum + (Sum) 32) >> (Sum) 6;
        }
        store_interleaved (tile, x, y + j, phases, channels);
      }
    }
  }
}

#if DOWN
#define scale_tile halve_tile
#define IN_SOURCE(size) (2 * (size))
#else
#define scale_tile double_tile
#define IN_SOURCE(size) ((size) / 2)
#endif

kernel void
pyramid (TILES)
{
  OPEN_TILE (tile);
  int radius = DOWN ? 2 : 1;
  Window window = load_area (tile, IN_SOURCE (tile.x), IN_SOURCE (tile.y),
      IN_SOURCE (round_up (tile.columns, DOWN ? 1 : 2 * tile.source.channels)),
      IN_SOURCE (round_up (tile.rows, ROWS)), radius, radius);

  if (tile.plane == 0 || CHROMA_CHANNELS == CHANNELS)
    scale_tile (tile, window, CHANNELS);
  else
    scale_tile (tile, window, CHROMA_CHANNELS);
}
