/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Halves (DOWN) or doubles a picture with the weights 1, 4, 6, 4, 1. The first plane has CHANNELS
 * and the others CHROMA_CHANNELS: being constants, they turn the picking of lanes into shuffles. */

#include "pixel.h"

#if !DOWN
/* The doubled picture is what is mirrored, and it ends between two source pixels. */
#define TILE_BORDER_INDEX(i, size, border) border_index (min (i, (size) -1), size, border)
#endif

#include "filter/window.h"

#if GPU
typedef Ints Sums;
#define to_sums to_ints
#define SUM(value) (value)
#else
typedef Ushorts Sums;
#define to_sums to_ushorts
#define SUM(value) ((ushort) (value))
#endif

typedef union {
  Bytes spans[2];
  uchar lane[2 * LANES];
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
load_every_other_pixel (Window window, int channels)
{
  TwoSpans both = { { load_cells (window, 0, 0), load_cells (window, LANES, 0) } }, picked;

  UNROLLED (i, LANES)
    picked.lane[i] = both.lane[2 * i - i % channels];
  return to_sums (picked.spans[0]);
}

INLINE Sums
smooth (const Sums five[5])
{
  return five[0] + five[4] + (five[1] + five[3]) * SUM (4) + five[2] * SUM (6);
}

INLINE void
halve_tile (Tile tile, Window window, int channels)
{
  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (x, tile.columns, used_lanes (channels)) {
      Sums rows[2 * ROWS + 3];

      UNROLLED (j, 2 * ROWS + 3) {
        Sums five[5];

        UNROLLED (i, 5)
          five[i] = load_every_other_pixel (
              window + (2 * y + j - 2) * WINDOW_STRIDE + 2 * x + (i - 2) * channels, channels);
        rows[j] = smooth (five);
        if (j >= 4 && j % 2 == 0)
          store_pixels (tile, x, y + j / 2 - 2,
              to_bytes ((smooth (rows + j - 4) + SUM (128)) >> SUM (8)), channels);
      }
    }
  }
}

/* The value at @middle, or with @between, halfway to @after; times 8. */
INLINE Sums
interpolate (Sums before, Sums middle, Sums after, bool between)
{
  return between ? (middle + after) * SUM (4) : before + middle * SUM (6) + after;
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
    store_pixels (tile, x + part * used_lanes (channels), y, mixed.spans[0], channels);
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

          phases.spans[phase] = to_bytes ((sum + SUM (32)) >> SUM (6));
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
