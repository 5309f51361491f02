/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Doubles a picture with the weights 1, 4, 6, 4, 1. */

/* The doubled picture is what is mirrored, and it ends between two source pixels. */
#define TILE_BORDER_INDEX(i, size, border) border_index (min (i, (size) -1), size, border)

#include "filter/pyramid.h"

#define RADIUS 1
#define SUM_BITS 6 /* the weights add up to 8 each way */

#if GPU

#include "ops/halfwords.h"

typedef uint Sum;
typedef Pairs Sums;

#define to_sums to_pairs

/* @phases are the even pixels and the odd ones. */
INLINE void
store_interleaved (Tile tile, int x, int y, const Sums phases[2], int channels)
{
  uint even = pack_pairs ((phases[0] + IN_BOTH_LANES (1 << SUM_BITS >> 1)) >> SUM_BITS);
  uint odd = pack_pairs ((phases[1] + IN_BOTH_LANES (1 << SUM_BITS >> 1)) >> SUM_BITS);
  uint2 mixed = { even, odd };

  if (channels == 1)
    mixed = (uint2) (pick_bytes (even, odd, 0x5140), pick_bytes (even, odd, 0x7362));
  if (channels == 2)
    mixed = (uint2) (pick_bytes (even, odd, 0x5410), pick_bytes (even, odd, 0x7632));

  global uchar *address = row (tile.target, tile.y + y) + tile.x + x;
  bool whole = x + 2 * used_lanes (channels) <= tile.columns && y < tile.rows;

  if (whole && channels != 3 && ALIGNMENT >= 16) {
    *(global uint2 *) address = mixed;
  } else if (whole && channels == 3 && ALIGNMENT >= 4) {
    vstore3 (
        (ushort3) (even, pick_bytes (even, odd, 0x42), odd >> 8), 0, (global ushort *) address);
  } else {
    store_pixels (tile, x, y, as_bytes (mixed.s0), channels);
    store_pixels (tile, x + used_lanes (channels), y, as_bytes (mixed.s1), channels);
  }
}

#else

typedef ushort Sum;
typedef Ushorts Sums;

#define to_sums to_ushorts

INLINE void
store_interleaved (Tile tile, int x, int y, const Sums phases[2], int channels)
{
  union {
    Sums spans[2];
    Sum lane[2 * LANES];
  } apart, mixed;

  UNROLLED (phase, 2)
    apart.spans[phase] = (phases[phase] + (Sum) (1 << SUM_BITS >> 1)) >> (Sum) SUM_BITS;
  UNROLLED (part, 2) {
    UNROLLED (i, LANES) {
      int at = part * used_lanes (channels) + i, pixel = at / channels;

      mixed.lane[i] = apart.lane[pixel % 2 * LANES + pixel / 2 * channels + at % channels];
    }
    store_pixels (tile, x + part * used_lanes (channels), y, to_bytes (mixed.spans[0]), channels);
  }
}

#endif

/* The value at @middle, or with @between, halfway to @after; times 8. */
INLINE Sums
interpolate (Sums before, Sums middle, Sums after, bool between)
{
  return between ? (middle + after) * (Sum) 4 : before + middle * (Sum) 6 + after;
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
          three[i] = to_sums (load_nearby (window, (x >> 1) + (i - 1) * channels, y / 2 + j - 1));
        UNROLLED (phase, 2)
          rows[j][phase] = interpolate (three[0], three[1], three[2], phase);
      }
      UNROLLED (j, ROWS) {
        Sums phases[2];

        UNROLLED (phase, 2)
          phases[phase] = interpolate (
              rows[j / 2][phase], rows[j / 2 + 1][phase], rows[j / 2 + 2][phase], j % 2);
        store_interleaved (tile, x, y + j, phases, channels);
      }
    }
  }
}

kernel void
pyramid_up (TILES)
{
  OPEN_TILE (tile);
  int columns = round_up (tile.columns, 2 * tile.source.channels);
  Window window = load_area (
      tile, tile.x / 2, tile.y / 2, columns / 2, round_up (tile.rows, ROWS) / 2, RADIUS, RADIUS);

  WITH_CHANNELS (double_tile, tile, window);
}
