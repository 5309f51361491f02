/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sampler for eight places at once, away from the borders. It needs native vectors.
 *
 * Each pixel has a 32-bit lane, and two of its channels at a time are levels in that lane's halves.
 * Nothing then moves between lanes. */

#include "geometry/sampler.h"
#include "levels.h"

typedef uint LooseWord __attribute__ ((aligned (1), may_alias));
typedef uint2 LoosePair __attribute__ ((aligned (1), may_alias));

/* The 32-bit words that hold one row of a place's taps. */
INLINE int
words_of_taps (int channels)
{
  return cover (TAPS * channels, 4);
}

INLINE bool
is_any_negative (int8 values)
{
#ifdef __AVX2__
  return __builtin_ia32_movmskps256 (__builtin_astype (values, float8));
#else
  int4 four = values.lo | values.hi;

  return (four.s0 | four.s1 | four.s2 | four.s3) < 0;
#endif
}

INLINE bool
are_inside (Sampler sampler, int8 x, int8 y)
{
  int reach = cover (4 * words_of_taps (sampler.channels), sampler.channels);
  int8 left = x >> FRACTION_BITS, top = y >> FRACTION_BITS;

  return !is_any_negative (
      left | top | (sampler.plane.width - reach - left) | (sampler.plane.height - TAPS - top));
}

INLINE bool
are_all_fill (Sampler sampler, int8 x, int8 y)
{
  int8 left = x >> FRACTION_BITS, top = y >> FRACTION_BITS;

  return sampler.border == BORDER_CONSTANT &&
      !is_any_negative (~((left + TAPS - 1) | (top + TAPS - 1) | (sampler.plane.width - 1 - left) |
          (sampler.plane.height - 1 - top)));
}

/* Reads one row of taps for each place. The bytes above a pixel's channels are undefined. */
INLINE void
gather_taps (global const uchar *start, const uint offsets[8], int channels, uint8 taps[TAPS])
{
  const int count = words_of_taps (channels);
  uint8 words[5] = { 0 };

  UNROLLED (pair, count / 2) {
#define PAIR(i) ((global const LoosePair *) (start + offsets[i]))[pair]
    uint8 a = (uint8) (PAIR (0), PAIR (1), PAIR (4), PAIR (5));
    uint8 b = (uint8) (PAIR (2), PAIR (3), PAIR (6), PAIR (7));

    words[2 * pair] = (uint8) (a.s02, b.s02, a.s46, b.s46);
    words[2 * pair + 1] = (uint8) (a.s13, b.s13, a.s57, b.s57);
  }
  if (count % 2) {
    UNROLLED (i, 8)
      words[count - 1][i] = ((global const LooseWord *) (start + offsets[i]))[count - 1];
  }
  UNROLLED (i, TAPS) {
    int word = i * channels / 4, skipped = i * channels % 4;

    taps[i] = words[word] >> 8 * skipped;
    if (skipped + channels > 4)
      taps[i] |= words[word + 1] << 8 * (4 - skipped);
  }
}

/* Channels 0 and 2, or with @odd, 1 and 3. Two channels share a lane. */
INLINE Levels
levels_of (uint8 pixels, int channels, int odd)
{
  uchar16 low = __builtin_astype (pixels.lo, uchar16), high = __builtin_astype (pixels.hi, uchar16);
  Ushorts halves = __builtin_astype (pixels, Ushorts);

  if (channels == 2)
    return to_levels ((uchar16) (low.s014589cd, high.s014589cd));
  return to_levels (odd ? halves >> (ushort) 8 : halves & (ushort) 0xff);
}

INLINE Levels
in_both_halves (int8 values)
{
  return __builtin_astype (values, Levels).s0022446688aaccee;
}

/* For linear interpolation, only the weight of the second tap. */
INLINE void
weights_of (int8 places, Levels weights[TAPS])
{
  int8 fractions = places & (WHOLE - 1);
  float8 t = __builtin_convertvector(fractions, float8) * (1.0f / WHOLE);

  UNROLLED (i, TAPS) {
    weights[i] = in_both_halves (
        TAPS == 2 ? fractions : __builtin_convertvector(TAP_WEIGHT (i, t) * SHRT_MAX, int8));
  }
}

INLINE Levels
blend (const Levels levels[TAPS], const Levels weights[TAPS])
{
  if (TAPS == 2)
    return levels[0] + weigh (levels[TAPS - 1] - levels[0], weights[TAPS - 1]);

  Levels sum = 0;

  UNROLLED (i, TAPS)
    sum += weigh (levels[i], weights[i]);
  return sum;
}

INLINE uint8
pixels_of (Levels levels, int channels, int odd)
{
  Levels rounded = (levels + (short) (LEVEL_UNIT / 2)) >> (short) LEVEL_BITS;

  if (TAPS == 4)
    rounded = bounded (rounded, (Levels) 0, (Levels) 255);

  uint8 lanes = __builtin_astype (rounded, uint8);

  return channels == 2 ? lanes | lanes >> 8 : lanes << 8 * odd;
}

INLINE uint8
sample_inside (Sampler sampler, int8 x, int8 y)
{
  const int channels = sampler.channels, parts = cover (channels, 2);
  union {
    int8 vector;
    uint lane[8];
  } offsets = { (y >> FRACTION_BITS) * sampler.plane.stride + (x >> FRACTION_BITS) * channels };
  Levels across[TAPS], down[TAPS], lines[2][TAPS];
  uint8 pixels = 0;

  weights_of (x, across);
  weights_of (y, down);
  UNROLLED (j, TAPS) {
    uint8 taps[TAPS];

    gather_taps (row (sampler.plane, j), offsets.lane, channels, taps);
    if (TAPS == 1)
      return taps[0];
    UNROLLED (odd, parts) {
      Levels levels[TAPS];

      UNROLLED (i, TAPS)
        levels[i] = levels_of (taps[i], channels, odd);
      lines[odd][j] = blend (levels, across);
    }
  }
  UNROLLED (odd, parts)
    pixels |= pixels_of (blend (lines[odd], down), channels, odd);
  return pixels;
}

INLINE void
store_octet (global uchar *address, uint8 pixels, int channels)
{
  uchar16 low = __builtin_astype (pixels.lo, uchar16), high = __builtin_astype (pixels.hi, uchar16);
  union {
    uchar16 halves[2];
    uchar8 quarters[4];
  } bytes = { { low, high } };

  if (channels == 1) {
    bytes.quarters[0] = (uchar8) (low.s048c, high.s048c);
  } else if (channels == 2) {
    bytes.halves[0] = (uchar16) (low.s014589cd, high.s014589cd);
  } else if (channels == 3) {
    bytes.halves[0] = (uchar16) (low.s01245689, low.sacde, high.s0124);
    bytes.quarters[2] = high.s5689acde;
  }
  __builtin_memcpy (address, &bytes, 8 * channels);
}
