/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Single pixels, and weighted sums of squares of TAPS by TAPS of them.
 *
 * Functions take the number of channels as an argument that is known at build time, so that one
 * kernel can work on all planes of a picture. */

#include "ops/shuffle.h"
#include "pixel.h"

/* OpenCV's cubic interpolation, for scalars and vectors. */
#define CUBIC_A (-0.75f)

/* For a tap at a distance d of up to 1, and for one at d + 1. */
#define CUBIC_NEAR(d) (((CUBIC_A + 2) * (d) - (CUBIC_A + 3)) * (d) * (d) + 1)
#define CUBIC_FAR(d) (CUBIC_A * (d) * (1 - (d)) * (1 - (d)))

/* The weight of tap 0 to 3, for a place that lies t past tap 1. */
#define CUBIC_WEIGHT(tap, t) \
  ((tap) == 0          ? CUBIC_FAR (t) \
          : (tap) == 1 ? CUBIC_NEAR (t) \
          : (tap) == 2 ? CUBIC_NEAR (1 - (t)) \
                       : CUBIC_FAR (1 - (t)))

/* Channel n in byte n. */
typedef uint Pixel;

#define FOR_EACH_CHANNEL(c, channels) \
  UNROLLED (c, 4) \
    if (c < (channels))

INLINE Pixel
load_pixel (global const uchar *address, int channels)
{
  if (channels == 4 && ALIGNMENT >= 4)
    return *(global const uint *) address;
  if (channels == 2 && ALIGNMENT >= 4)
    return *(global const ushort *) address;

  Pixel pixel = 0;

#if NATIVE_VECTORS
  __builtin_memcpy (&pixel, address, channels);
#else
  FOR_EACH_CHANNEL (c, channels)
  pixel |= (Pixel) address[c] << 8 * c;
#endif
  return pixel;
}

/* The lowest @count bytes of @value, at a multiple of @count from the start of a row. */
INLINE void
store_pixel (global uchar *address, Pixel value, int count)
{
  if (count == 4 && ALIGNMENT >= 4) {
    *(global uint *) address = value;
    return;
  }
  FOR_EACH_CHANNEL (c, count)
  address[c] = value >> 8 * c;
}

/* A GPU converts between integers and floats at an eighth of the rate at which it adds. So a level
 * is put straight into the second byte of this float, where it counts in ones. Weights that add up
 * to 1 leave the bias in their sum as it was. */
#define BIAS 32768.0f

INLINE float
biased_level (Pixel pixel, int channel)
{
  return as_float (with_byte (as_uint (BIAS), 1, pixel, channel));
}

/* @pixel with one channel set to a biased @level, less its fraction. @overshoots is whether that
 * may lie outside 0 to 255. */
INLINE Pixel
with_level (Pixel pixel, int channel, float level, bool overshoots)
{
  if (overshoots)
    level = fmin (fmax (level, BIAS), BIAS + 255);
  return with_byte (pixel, channel, as_uint (level), 1);
}

/* Each list of weights adds up to 1. */
INLINE Pixel
interpolate (Pixel taps[TAPS][TAPS], int channels, const float across[TAPS], const float down[TAPS],
    bool overshoots)
{
  Pixel pixel = 0;

  if (TAPS == 1)
    return taps[0][0];
  FOR_EACH_CHANNEL (c, channels)
  {
    float sum = 0.5f;

    UNROLLED (j, TAPS) {
      float line = -0.0f;

      /* Products of weights pay where several channels share them. */
      UNROLLED (i, TAPS) {
        if (channels > 2)
          sum += across[i] * down[j] * biased_level (taps[j][i], c);
        else
          line += across[i] * biased_level (taps[j][i], c);
      }
      if (channels <= 2)
        sum += down[j] * line;
    }
    pixel = with_level (pixel, c, sum, overshoots);
  }
  return pixel;
}
