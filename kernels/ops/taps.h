/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Single pixels, and weighted sums of squares of TAPS by TAPS of them.
 *
 * Functions take the number of channels as an argument that is known at build time, so that one
 * kernel can work on all planes of a picture. */

#include "ops/words.h"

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

/* @pixel with one channel set to a biased @level, less its fraction. @overshoots is whether that
 * may lie outside 0 to 255. */
INLINE Pixel
with_level (Pixel pixel, int channel, float level, bool overshoots)
{
  if (overshoots)
    level = fmin (fmax (level, BIAS), BIAS + 255);
  return with_byte (pixel, channel, as_uint (level), 1);
}

/* Weights along a row are in fixed point, two to a word. Their sum with levels is added to the bits
 * of a float in whose last place it then counts. */
#define ROW_BIAS 1536.0f
#define WEIGHT_UNIT 8192
#define TAP_PAIRS ((TAPS + 1) / 2)

typedef struct {
  uint pairs[TAP_PAIRS];
} RowWeights;

INLINE RowWeights
pack_weights (const float weights[TAPS])
{
  const float shifter = 0x1.8p23f; /* where a float's last bit is worth 1 */
  uint whole[2 * TAP_PAIRS] = { 0 };
  RowWeights packed;

  UNROLLED (i, TAPS)
    whole[i] = as_uint (weights[i] * WEIGHT_UNIT + shifter);
  UNROLLED (i, TAP_PAIRS)
    packed.pairs[i] = pick_bytes (whole[2 * i], whole[2 * i + 1], 0x5410);
  return packed;
}

/* Adds two of the bytes of @levels, its @upper or its lower ones, times the halves of @weights. */
INLINE int
add_products (int sum, uint weights, uint levels, bool upper)
{
#if NVIDIA_GENERATION >= 7
  if (upper)
    __asm__("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(levels));
  else
    __asm__("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(weights), "r"(levels));
  return sum;
#else
  levels >>= 16 * upper;
  return sum + (short) weights * (int) (levels & 0xff) +
      (short) (weights >> 16) * (int) (levels >> 8 & 0xff);
#endif
}

/* TAPS neighbours in a row. Those of one channel share a word, and others have one each. */
typedef struct {
  uint words[TAPS];
} TapRow;

INLINE TapRow
to_tap_row (const Pixel pixels[TAPS], int channels)
{
  TapRow taps;

  UNROLLED (i, TAPS)
    taps.words[i] = pixels[i];
  UNROLLED (i, TAPS)
    if (channels == 1 && i > 0)
      taps.words[0] = with_byte (taps.words[0], i, pixels[i], 0);
  return taps;
}

/* The weighted sum of channel @c, plus ROW_BIAS. */
INLINE float
sum_row (TapRow taps, int c, int channels, RowWeights weights)
{
  int sum = as_int (ROW_BIAS);

  UNROLLED (i, TAP_PAIRS) {
    uint zipped =
        pick_bytes (taps.words[2 * i], taps.words[(2 * i + 1) % TAPS], c < 2 ? 0x5140 : 0x7362);

    sum = channels == 1 ? add_products (sum, weights.pairs[i], taps.words[0], i)
                        : add_products (sum, weights.pairs[i], zipped, c % 2);
  }
  return as_float (sum);
}

/* Each list of weights adds up to 1. */
INLINE Pixel
interpolate (const TapRow taps[TAPS], int channels, RowWeights across, const float down[TAPS],
    bool overshoots)
{
  Pixel pixel = 0;

  if (TAPS == 1)
    return taps[0].words[0];
  FOR_EACH_CHANNEL (c, channels) {
    float sum = BIAS - ROW_BIAS + 0.5f;

    UNROLLED (j, TAPS)
      sum += down[j] * sum_row (taps[j], c, channels, across);
    pixel = with_level (pixel, c, sum, overshoots);
  }
  return pixel;
}
