/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A tile of COLUMNS x ROWS windows in one level of the pyramid, and its pixels and integral images.
 *
 * A window needs only differences of the integral image, so each tile makes its own, straight from
 * the picture. It stays in local memory or the cache, and its stride is a constant.
 *
 * A vector holds LANES neighbouring windows. Where they are two pixels apart, each row is split
 * into its even and its odd columns, so that a corner of all of them is still one load.
 *
 * gst/face/gstclcascadecode.c defines the constants. */

#include "face/abreast.h"

#define SLOTS_PER_ROW (COLUMNS / LANES)
#define SLOTS (SLOTS_PER_ROW * ROWS)

/* A tap is a pixel's position, and the weight of the pixel after it. */
#define TAP_SHIFT 9
#define TAP_WEIGHT ((1 << TAP_SHIFT) - 1)
#define TAP_ONE 256

typedef struct {
  int x_taps, y_taps;
  int columns, rows;
  int step;
  int level, x, y;
} Tile;

/* A slot is the place of one vector of windows. */
typedef struct __attribute__ ((aligned (64))) {
  uint sums[(1 + TILTED) * HEIGHT * STRIDE]; /* the upright integral image, then the tilted one */
  float norms[ROWS * COLUMNS]; /* above 0 while the window lives */
  int scores[GROUP];
  int counts[2]; /* of the list, before even and before odd stages */
  ushort list[SLOTS]; /* the slots in which some window still lives */
  ushort verdicts[SLOTS]; /* the list after a stage, with gaps */
  uchar pixels[HEIGHT * STRIDE];
} Scratch;

typedef char scratch_must_fit[sizeof (Scratch) <= SCRATCH_SIZE ? 1 : -1];

INLINE int
worker (void)
{
  return GROUP == 1 ? 0 : get_local_id (0);
}

INLINE int
workers (void)
{
  return GROUP == 1 ? 1 : get_local_size (0);
}

INLINE void
meet (void)
{
#if GROUP > 1
  barrier (LOCAL_SCRATCH ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE bool
is_split (Tile tile)
{
  return LANES > 1 && tile.step == 2;
}

/* Where column @x is kept in a row. */
INLINE int
column (int x, bool split)
{
  return split ? (x & 1) * (STRIDE / 2) + (x >> 1) : x;
}

/* The size of the part of the integral image that the tile's windows cover. */
INLINE int2
extent (Tile tile)
{
  return ((int2) (tile.columns, tile.rows) - 1) * tile.step + (int2) (WINDOW_WIDTH, WINDOW_HEIGHT) +
      1;
}

/* The number of vectors that cover a row, and the first column of one of them. */
INLINE int
count_vectors (Tile tile)
{
  int phases = is_split (tile) ? 2 : 1;

  return (extent (tile).x + phases * LANES - 1) / (phases * LANES) * phases;
}

INLINE int
first_column (int vector, bool split)
{
  return split ? (vector & ~1) * LANES + (vector & 1) : vector * LANES;
}

/* Interpolates along a row of the picture, in 8.8 fixed point. */
INLINE Uints
blend_across (global const uchar *line, const uint *positions, Uints weights)
{
  Uints pairs = gather_pairs (line, positions);

  return (pairs & 0xff) * (TAP_ONE - weights) + (pairs >> 8) * weights;
}

/* Fills the pixels as resize does with INTER_LINEAR_EXACT. */
INLINE void
shrink (SCRATCH Scratch *scratch, Tile tile, Plane picture, global const uint *taps)
{
  bool split = is_split (tile);
  int vectors = count_vectors (tile), rows = extent (tile).y - 1;
  int bands = max (2 * workers () / vectors, 1), band_rows = (rows + bands - 1) / bands;

  for (int i = worker (); i < vectors * bands; i += workers ()) {
    int x = first_column (i % vectors, split), top = i / vectors * band_rows;
    uint positions[LANES], fractions[LANES];

    for (int lane = 0; lane < LANES; lane++) {
      uint tap = taps[tile.x_taps + x + (split ? 2 * lane : lane)];
      positions[lane] = tap >> TAP_SHIFT;
      fractions[lane] = tap & TAP_WEIGHT;
    }

    Uints weights = from_array (fractions);
    Uints lower = 0;
    int lower_y = -1;
    for (int y = top; y < min (top + band_rows, rows); y++) {
      uint tap = taps[tile.y_taps + y], weight = tap & TAP_WEIGHT;
      int upper_y = tap >> TAP_SHIFT;
      global const uchar *line = row (picture, upper_y);
      Uints upper =
          LANES > 1 && upper_y == lower_y ? lower : blend_across (line, positions, weights);

      lower = blend_across (line + picture.stride, positions, weights);
      lower_y = upper_y + 1;

      Uints sum = upper * TAP_ONE + (lower - upper) * weight;
      put_pixels (scratch->pixels + y * STRIDE + column (x, split),
          (sum + TAP_ONE * TAP_ONE / 2) / (TAP_ONE * TAP_ONE));
    }
  }
  meet ();
}

INLINE Uints
summand (SCRATCH const uchar *pixels, bool squared)
{
  Uints value = get_pixels (pixels);

  return squared ? value * value : value;
}

/* A lone worker has finished the row above, and adds it at once. */
INLINE void
put_row_sum (SCRATCH uint *sums, Uints value)
{
  put_uints (sums, GROUP == 1 ? value + get_uints (sums - STRIDE) : value);
}

/* Makes the upright integral image of the pixels or of their squares. It may wrap around. */
INLINE void
integrate (SCRATCH Scratch *scratch, Tile tile, bool squared)
{
  bool split = is_split (tile);
  int length = count_vectors (tile) * LANES / (split ? 2 : 1), height = extent (tile).y;

  for (int x = worker (); x < STRIDE; x += workers ())
    scratch->sums[x] = 0;

  for (int y = 1 + worker (); y < height; y += workers ()) {
    SCRATCH const uchar *pixels = scratch->pixels + (y - 1) * STRIDE;
    SCRATCH uint *sums = scratch->sums + y * STRIDE;
    Uints before = 0;

    for (int x = 0; x < length; x += LANES) {
      Uints even = summand (pixels + x, squared);
      Uints both = split ? even + summand (pixels + STRIDE / 2 + x, squared) : even;
      Uints running = running_sum (both), sum = before + running - both;

      put_row_sum (sums + x, sum);
      if (split)
        put_row_sum (sums + STRIDE / 2 + x, sum + even);
      before += last_lane (running);
    }
  }
  meet ();

  for (int x = worker (); GROUP > 1 && x < length; x += workers ()) {
    uint sum = 0;

    for (int y = 1; y < height; y++) {
      sum += scratch->sums[y * STRIDE + x];
      scratch->sums[y * STRIDE + x] = sum;
    }
  }
  meet ();
}

/* Makes a tilted integral image. The four corners around a point differ by the two pixels between
 * them, and any values at the tile's edges cancel out in a rectangle, so those are left at 0. */
INLINE void
integrate_tilted (SCRATCH Scratch *scratch, Tile tile)
{
  bool split = is_split (tile);
  SCRATCH uint *sums = scratch->sums + HEIGHT * STRIDE;

  for (int i = worker (); i < extent (tile).y * STRIDE; i += workers ())
    sums[i] = 0;
  meet ();

  for (int y = 2; y < extent (tile).y; y++) {
    SCRATCH uint *above = sums + (y - 1) * STRIDE;
    SCRATCH const uchar *pixels = scratch->pixels + (y - 1) * STRIDE;

    for (int i = worker (); i < count_vectors (tile); i += workers ()) {
      int x = 1 + first_column (i, split);
      int left = column (x - 1, split), middle = column (x, split), right = column (x + 1, split);

      if (x < extent (tile).x - 1)
        put_uints (above + STRIDE + middle,
            get_uints (above + left) + get_uints (above + right) -
                get_uints (above - STRIDE + middle) + get_pixels (pixels + left) +
                get_pixels (pixels - STRIDE + left));
    }
    meet ();
  }
}
