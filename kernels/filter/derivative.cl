/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sobel's and Laplace's filters: see gstclderivative.h. The weights are constants, so those that
 * are 0, 1 or 2 cost next to nothing.
 *
 *   SHORT_SUMS  every sum fits in 16 bits */

#include "ops/differences.h"
#include "ops/window.h"

#define RADIUS (SIZE / 2)

#if GPU && SHORT_SUMS

#include "ops/halfwords.h"

typedef uint Sum;
typedef Pairs Sums;

#define SUM_BIAS 0x8000 /* makes every lane positive */
#define to_sums to_pairs
#define sums_to_floats(sums) \
  to_floats (pairs_to_ints ((sums) + IN_BOTH_LANES (SUM_BIAS)) - SUM_BIAS)

INLINE Packed
clip_size (Sums sums)
{
  const Pairs bias = IN_BOTH_LANES (SUM_BIAS);

  return pack_pairs (
      lesser_pairs (greater_pairs (bias + sums, bias - sums), IN_BOTH_LANES (SUM_BIAS + 255)));
}

#else

#if SHORT_SUMS
typedef short Sum;
typedef Shorts Sums;
#define to_sums(values) to_shorts (as_bytes (values))
#else
typedef int Sum;
typedef Ints Sums;
#define to_sums(values) to_ints (as_bytes (values))
#endif

#define sums_to_floats to_floats

INLINE Packed
clip_size (Sums sums)
{
  return to_packed (to_bytes (lesser (greater (sums, -sums), (Sums) 255)));
}

#endif

INLINE void
sum_block (Window block, int channels, Sums sums[ROWS][2])
{
  const Sum across[2][SIZE] = { { ACROSS_0 }, { ACROSS_1 } };
  const Sum down[2][SIZE] = { { DOWN_0 }, { DOWN_1 } };

  UNROLLED (y, ROWS + SIZE - 1) {
    UNROLLED (term, TERMS) {
      Sums sum = 0;

      UNROLLED (x, SIZE)
        sum += to_sums (load_nearby (block, (x - RADIUS) * channels, y - RADIUS)) * across[term][x];
      UNROLLED (j, ROWS)
        if (y - j >= 0 && y - j < SIZE)
          sums[j][MAGNITUDE ? term : 0] += sum * down[term][y - j];
    }
  }
}

INLINE Floats
scale_sums (const Sums sums[2], float scale, float delta)
{
  Floats value = sums_to_floats (sums[0]);

#if MAGNITUDE
  value = sqrt (value * value + sums_to_floats (sums[1]) * sums_to_floats (sums[1]));
#endif
  return value * scale + delta;
}

/* @scaled is a constant, so that the plain filter needs no floats. */
INLINE void
derive_tile (Tile tile, Window window, bool scaled, float scale, float delta, int spare)
{
  FOR_EACH_BLOCK (x, y, tile) {
    Window block = window + y * WINDOW_STRIDE + x;
    Sums sums[ROWS][2] = { 0 };
    Packed results[ROWS];

    sum_block (block, tile.source.channels, sums);
    UNROLLED (j, ROWS) {
      Floats value = scale_sums (sums[j], scale, delta);
#if FLOAT_TARGET
      store_floats_in_tile (tile, x, y + j, value);
#else
      Packed size =
          scaled ? to_packed (round_bytes (absolute_floats (value))) : clip_size (sums[j][0]);

      results[j] = keep_spare (size, load_nearby (block, 0, j), spare);
#endif
    }
    if (!FLOAT_TARGET)
      store_block (tile, x, y, results);
  }
}

kernel void
derive (float scale, float delta, int spare, TILES)
{
  OPEN_TILE (tile);
  Tile luma = clear_chroma (tile);
  Window window = load_window (luma, RADIUS, RADIUS);

  if (FLOAT_TARGET || MAGNITUDE || scale != 1 || delta != 0)
    derive_tile (luma, window, true, scale, delta, spare);
  else
    derive_tile (luma, window, false, 1, 0, spare);
}
