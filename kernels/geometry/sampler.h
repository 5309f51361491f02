/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The colour of a plane at any place. TAPS is 1 for nearest, 2 for linear and 4 for cubic.
 *
 * Functions take the number of channels as an argument that is known at build time, so that one
 * kernel can work on all planes of a picture. */

#include "ops/cubic.h"
#include "pixel.h"

/* Channel n in byte n. */
typedef uint Pixel;

/* A place is that of the first tap, in fixed point: the fraction gives the weights. */
#define FRACTION_BITS 15
#define WHOLE (1 << FRACTION_BITS)

/* From a position to its first tap. */
#define TAP_SHIFT (TAPS == 1 ? 0.5f : TAPS == 2 ? 0.0f : -1.0f)

/* Positions saturate here, as in OpenCV. NaN becomes the most negative. */
#define FARTHEST (32767.0f * WHOLE)

#define TAP_WEIGHT(tap, t) (TAPS == 4 ? CUBIC_WEIGHT (tap, t) : (tap) == 0 ? 1 - (t) : (t))

typedef struct {
  Plane plane;
  int channels;
  int border;
  Pixel fill;
} Sampler;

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
  UNROLLED (c, channels)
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
  UNROLLED (c, count)
    address[c] = value >> 8 * c;
}

/* A GPU converts between integers and floats at an eighth of the rate at which it adds. So a level
 * is put straight into the second byte of this float, where it counts in ones. Weights add up to 1,
 * which leaves the bias in their sum as it was. */
#define BIAS 32768.0f

INLINE float
biased_level (Pixel pixel, int channel)
{
  uchar4 bits = as_uchar4 (BIAS);

  bits.s1 = pixel >> 8 * channel;
  return as_float (bits);
}

INLINE Pixel
round_biased (float level)
{
  if (TAPS == 4) {
    level = level > BIAS ? level : BIAS;
    level = level < BIAS + 255 ? level : BIAS + 255;
  }
  return as_uint (level + 0.5f) >> 8 & 0xff;
}

INLINE float
fraction (int place)
{
  return as_float (as_int (1.0f) | (place & (WHOLE - 1)) << (FLT_MANT_DIG - 1 - FRACTION_BITS)) - 1;
}

INLINE Pixel
interpolate (Pixel taps[TAPS][TAPS], int channels, float across, float down)
{
  if (TAPS == 1)
    return taps[0][0];

  Pixel pixel = 0;

  UNROLLED (c, channels) {
    float sum = -0.0f;

    UNROLLED (j, TAPS) {
      float line = -0.0f;

      UNROLLED (i, TAPS)
        line += TAP_WEIGHT (i, across) * biased_level (taps[j][i], c);
      sum += TAP_WEIGHT (j, down) * line;
    }
    pixel |= round_biased (sum) << 8 * c;
  }
  return pixel;
}

INLINE void
read_across_border (Sampler sampler, int left, int top, Pixel taps[TAPS][TAPS])
{
  int columns[TAPS];

  UNROLLED (i, TAPS)
    columns[i] = border_index (left + i, sampler.plane.width, sampler.border);
  UNROLLED (j, TAPS) {
    int y = border_index (top + j, sampler.plane.height, sampler.border);

    UNROLLED (i, TAPS) {
      taps[j][i] = (y | columns[i]) < 0
          ? sampler.fill
          : load_pixel (row (sampler.plane, y) + columns[i] * sampler.channels, sampler.channels);
    }
  }
}

INLINE Pixel
sample (Sampler sampler, int x, int y)
{
  const Plane plane = sampler.plane;
  int left = x >> FRACTION_BITS, top = y >> FRACTION_BITS;
  Pixel taps[TAPS][TAPS];

  if ((left | top) >= 0 && left <= plane.width - TAPS && top <= plane.height - TAPS) {
    UNROLLED (j, TAPS) {
      global const uchar *first = plane.data + ((top + j) * plane.stride + left * sampler.channels);

      UNROLLED (i, TAPS)
        taps[j][i] = load_pixel (first + i * sampler.channels, sampler.channels);
    }
  } else if (sampler.border == BORDER_CONSTANT &&
      (left <= -TAPS || top <= -TAPS || left >= plane.width || top >= plane.height)) {
    return sampler.fill;
  } else {
    read_across_border (sampler, left, top, taps);
  }
  return interpolate (taps, sampler.channels, fraction (x), fraction (y));
}
