/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's other colour spaces, with their components in the places of red, green and blue.
 *
 *   CONVERSION  one of those below, as in the property, or any other for @matrix
 *   PIXEL_SIZE  3 or 4
 *   OFFSETS     of red, green and blue in a pixel */

#include "ops/lanes.h"
#include "ops/pairs.h"

enum {
  RGB_TO_HSV = 1,
  HSV_TO_RGB,
};

#define HUE_SECTOR 30.0f /* a sixth of the circle */

INLINE void
rgb_to_hsv (Floats color[3])
{
  Floats r = color[0], g = color[1], b = color[2];
  Floats value = greater (greater (r, g), b), range = value - lesser (lesser (r, g), b);
  Floats turn = value == r ? g - b : value == g ? b - r + 2 * range : r - g + 4 * range;
  Floats hue = turn * HUE_SECTOR / greater (range, (Floats) 1);

  color[0] = hue < -0.5f ? hue + 6 * HUE_SECTOR : hue;
  color[1] = range * 255 / greater (value, (Floats) 1);
  color[2] = value;
}

INLINE void
hsv_to_rgb (Floats color[3])
{
  Floats sector = color[0] * (1 / HUE_SECTOR), value = color[2];
  Floats range = value * color[1] * (1.0f / 255);

  sector = sector >= 6.0f ? sector - 6 : sector;
  UNROLLED (c, 3) {
    Floats away = sector - 2 * c; /* from this primary's hue */

    away = greater (away, -away);
    away = lesser (away, 6 - away);
    color[c] = value - range * bounded (away - 1, (Floats) 0, (Floats) 1);
  }
}

INLINE Floats
apply_row (float4 weights, const Floats color[3])
{
  return weights.x * color[0] + weights.y * color[1] + weights.z * color[2] + weights.w;
}

INLINE void
convert_pixels (Floats color[3], float16 matrix)
{
  const Floats old[3] = { color[0], color[1], color[2] };

  if (CONVERSION == RGB_TO_HSV) {
    rgb_to_hsv (color);
  } else if (CONVERSION == HSV_TO_RGB) {
    hsv_to_rgb (color);
  } else {
    color[0] = apply_row (matrix.s0123, old);
    color[1] = apply_row (matrix.s4567, old);
    color[2] = apply_row (matrix.s89ab, old);
  }
}

/* A GPU has one instruction for rounding to a byte. */
INLINE Ushorts
round_color (Floats color)
{
  return GPU ? to_ushorts (round_bytes (color))
             : to_ushorts (bounded (round_ints (color), (Ints) 0, (Ints) 255));
}

kernel void
change_space (INPUT (source), OUTPUT (target), float16 matrix)
{
  OPEN (source);
  OPEN (target);
  const int offsets[3] = { OFFSETS };

  FOR_EACH_PAIR (x, y, target) {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE);

    UNROLLED (i, 2) {
      Floats color[3];

      UNROLLED (c, 3)
        color[c] = unsigned_to_floats (get_byte (&pairs, i * PIXEL_SIZE + offsets[c]));
      convert_pixels (color, matrix);
      UNROLLED (c, 3)
        set_byte (&pairs, i * PIXEL_SIZE + offsets[c], round_color (color[c]));
    }
    store_pairs (target, x, y, PIXEL_SIZE, &pairs);
  }
}
