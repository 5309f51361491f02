/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With COLORS 1 each lane is a value, and with 3 a pixel of four bytes. */

#include "filter/colors.h"
#include "ops/window.h"

#define LANE_SIZE (COLORS == 3 ? 4 : 1)

typedef struct {
  int x, y; /* in values */
  float exponent; /* of the weight that the distance gives */
  int padding;
} __attribute__ ((aligned (16))) Tap;

typedef struct {
  Floats middle[COLORS], differences[COLORS], weights;
} Average;

/* Exponents come multiplied by this, which saves a CPU a step. */
#define EXPONENT_UNIT (NATIVE_VECTORS ? 0x1p23f : 1.0f)
#define EXPONENT_BIAS (NATIVE_VECTORS ? 127.0f : 0.0f)

/* 2 to the power of an exponent that is at most 0, to within 0.2%. */
INLINE Floats
power_of_two (Floats scaled)
{
#if NATIVE_VECTORS
  /* As an integer this is a float with the right whole power, and the rest in its fraction. The
   * least weight is far enough from 0 that no product becomes subnormal, which is slow. */
  const int fraction_mask = (1 << 23) - 1;
  Ints bits = to_ints (greater (scaled, (Floats) (64 * EXPONENT_UNIT)));
  Floats fraction = as_floats ((bits & fraction_mask) | as_int (1.0f));

  return as_floats (bits & ~fraction_mask) *
      ((0.33718944f * fraction - 0.01674260f) * fraction + 0.68127793f);
#elif NVIDIA_GENERATION && LANES == 1
  __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(scaled)); /* native_exp2 also tends to subnormals */
  return scaled;
#else
  return native_exp2 (scaled);
#endif
}

INLINE Uints
load_pixels (Window window)
{
  return LOAD (Uints, SHARED, (SHARED const uint *) window);
}

/* A GPU's colours are biased, which cancels in their differences. */
#define COLOR_BIAS (GPU ? BIAS : 0.0f)

INLINE void
load_colors (Window window, uint shift, Floats colors[COLORS])
{
  UNROLLED (i, COLORS) {
#if GPU
    colors[i] = COLORS == 1 ? biased_level (*window, 0)
                            : biased_level (load_pixels (window), shift / 8 + i);
#else
    colors[i] = COLORS == 1 ? load_cells_as_floats (window, 0, 0)
                            : to_floats (as_ints (get_color (load_pixels (window), i, shift)));
#endif
  }
}

INLINE void
add_tap (Average *average, Window window, uint shift, float falloff, float exponent)
{
  Floats differences[COLORS], distance;

  load_colors (window, shift, differences);
  UNROLLED (i, COLORS) {
    differences[i] -= average->middle[i];

    Floats size = COLORS == 1 ? differences[i] : absolute_floats (differences[i]);
    distance = i == 0 ? size : distance + size;
  }

  Floats weight = power_of_two (distance * distance * falloff + exponent);
  average->weights += weight;
  UNROLLED (i, COLORS)
    average->differences[i] += weight * differences[i];
}

INLINE void
store_average (Tile tile, int x, int y, const Average *average, Window window, uint shift)
{
  Floats share = 1 / average->weights;
  Uints colors = 0;

  UNROLLED (i, COLORS)
    colors |=
        as_uints (round_ints (average->middle[i] - COLOR_BIAS + average->differences[i] * share))
        << 8 * i;
  if (COLORS == 1) {
    store_bytes_in_tile (tile, x, y, to_bytes (colors));
  } else if (y < tile.rows) {
    union {
      Uints pixels;
      Bytes spans[4];
    } result = { with_colors (load_pixels (window), colors, shift) };

    UNROLLED (i, 4)
      if (x + i * LANES < tile.columns)
        store_bytes_in_tile (tile, x + i * LANES, y, result.spans[i]);
  }
}

/* Plane n has the taps from starts[n] to starts[n + 1]. */
kernel void
bilateral (
    global const Tap *restrict taps, int4 starts, int radius, float falloff, uint shift, TILES)
{
  OPEN_TILE (tile);
  Window window = load_window (tile, radius, radius);
  int start = of_plane (tile, starts), end = of_plane (tile, starts.s1230);

  SHARE_ROWS (y, tile.rows, ROWS) {
    SHARE_COLUMNS (x, tile.columns, LANES * LANE_SIZE) {
      Window block = window + y * WINDOW_STRIDE + x;
      Average averages[ROWS];

      UNROLLED (j, ROWS) {
        load_colors (block + j * WINDOW_STRIDE, shift, averages[j].middle);
        averages[j].weights = 1;
        UNROLLED (i, COLORS)
          averages[j].differences[i] = 0;
      }
      for (int n = start; n < end; n++) {
        Tap tap = taps[n];

        UNROLLED (j, ROWS)
          add_tap (&averages[j], block + (tap.y + j) * WINDOW_STRIDE + tap.x, shift,
              falloff * EXPONENT_UNIT, (tap.exponent + EXPONENT_BIAS) * EXPONENT_UNIT);
      }
      UNROLLED (j, ROWS)
        store_average (tile, x, y + j, &averages[j], block + j * WINDOW_STRIDE, shift);
    }
  }
}
