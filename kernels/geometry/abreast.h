/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sampler for RUN places at once. It needs native vectors of 32 lanes.
 *
 * Each pixel has a 32-bit lane, and two of its channels at a time are levels in that lane's halves.
 * Nothing then moves between lanes. */

#include "geometry/sampler.h"
#include "levels.h"

#define RUN 16

/* A place is that of the first tap, in fixed point: the fraction gives the weights. */
#define FRACTION_BITS 15
#define WHOLE (1 << FRACTION_BITS)

typedef uint LooseWord __attribute__ ((aligned (1), may_alias));
typedef ulong LoosePair __attribute__ ((aligned (1), may_alias));
typedef uchar PixelBytes __attribute__ ((ext_vector_type (4 * RUN)));

/* Volatile, as a compiler would otherwise use a gather instruction, or pick the lanes out of their
 * register. Either takes several times as long as plain loads. */
typedef volatile union {
  int16 vector;
  uint lane[RUN];
} Offsets;

INLINE int16
to_place (float16 position)
{
  float16 place = position * WHOLE + TAP_SHIFT * WHOLE;

  place = place > -FARTHEST * WHOLE ? place : -FARTHEST * WHOLE;
  return __builtin_convertvector(place < FARTHEST * WHOLE ? place : FARTHEST * WHOLE, int16);
}

INLINE bool
is_any_negative (int16 values)
{
  int8 eight = values.lo | values.hi;

#ifdef __AVX2__
  return __builtin_ia32_movmskps256 (__builtin_astype (eight, float8));
#else
  int4 four = eight.lo | eight.hi;

  return (four.s0 | four.s1 | four.s2 | four.s3) < 0;
#endif
}

/* Negative where sample_inside would reach beyond the plane. */
INLINE int16
find_margins (Sampler sampler, int16 x, int16 y)
{
  int reach = cover (4 * words_of_taps (sampler.channels), sampler.channels);

  return x | y | ((sampler.plane.width - reach + 1) * WHOLE - 1 - x) |
      ((sampler.plane.height - TAPS + 1) * WHOLE - 1 - y);
}

INLINE bool
are_all_fill (Sampler sampler, int16 left, int16 top)
{
  return sampler.border == BORDER_CONSTANT &&
      !is_any_negative (~((left + TAPS - 1) | (top + TAPS - 1) | (sampler.plane.width - 1 - left) |
          (sampler.plane.height - 1 - top)));
}

/* Keeps the compiler from merging loads and shuffles into a long chain of slower ones. */
INLINE uint4
settle (uint4 value)
{
#ifdef __AVX2__
  __asm__("" : "+x"(value));
#endif
  return value;
}

/* Two words for each of two places, from place @n on. */
INLINE uint4
read_pairs (global const uchar *start, Offsets *offsets, int n)
{
  ulong2 pairs = { *(global const LoosePair *) (start + offsets->lane[n]),
    *(global const LoosePair *) (start + offsets->lane[n + 1]) };

  return settle (__builtin_astype (pairs, uint4));
}

/* One word for each of four places. */
INLINE uint4
read_words (global const uchar *start, Offsets *offsets, int n)
{
  uint4 words;

  UNROLLED (i, 4)
    words[i] = *(global const LooseWord *) (start + offsets->lane[n + i]);
  return settle (words);
}

#define EACH_QUARTER(read, start, offsets, n) \
  (uint16) (read (start, offsets, n), read (start, offsets, n + 4), read (start, offsets, n + 8), \
      read (start, offsets, n + 12))

/* In each quarter, words @n and @n + 2 of one vector and then of another. */
#define TWO_OF_EACH(n) n, n + 2, n + 16, n + 18
#define EVERY_OTHER(n) \
  TWO_OF_EACH (n), TWO_OF_EACH (n + 4), TWO_OF_EACH (n + 8), TWO_OF_EACH (n + 12)

/* Reads one row of taps for each place. The bytes above a pixel's channels are undefined. */
INLINE void
read_taps (global const uchar *start, Offsets *offsets, int channels, uint16 taps[TAPS])
{
  const int count = words_of_taps (channels);
  uint16 words[5] = { 0 };

  UNROLLED (pair, 2) {
    if (pair < count / 2) {
      uint16 a = EACH_QUARTER (read_pairs, start + 8 * pair, offsets, 0);
      uint16 b = EACH_QUARTER (read_pairs, start + 8 * pair, offsets, 2);

      words[2 * pair] = __builtin_shufflevector (a, b, EVERY_OTHER (0));
      words[2 * pair + 1] = __builtin_shufflevector (a, b, EVERY_OTHER (1));
    }
  }
  if (count % 2)
    words[count - 1] = EACH_QUARTER (read_words, start + 4 * (count - 1), offsets, 0);
  UNROLLED (i, TAPS) {
    int word = i * channels / 4, skipped = i * channels % 4;

    taps[i] = words[word] >> 8 * skipped;
    if (skipped + channels > 4)
      taps[i] |= words[word + 1] << 8 * (4 - skipped);
  }
}

INLINE int16
find_offsets (Sampler sampler, int16 x, int16 y)
{
  return (y >> FRACTION_BITS) * sampler.plane.stride + (x >> FRACTION_BITS) * sampler.channels;
}

/* As border_index, except that a constant border gives the nearest index. */
INLINE int16
border_indexes (int16 i, int size, int border)
{
  if (!border_repeats (border) || size == 1)
    return i < 0 ? 0 : i < size ? i : size - 1;

  int period = border_period (size, border);

  i -= period * __builtin_convertvector(__builtin_convertvector(i, float16) / period, int16);
  i += i < 0 & period;
  return i < size ? i : period - i - (border == BORDER_REFLECT);
}

INLINE void
read_anywhere (Sampler sampler, int16 left, int16 top, uint16 taps[TAPS][TAPS])
{
  const Plane plane = sampler.plane;
  int16 columns[TAPS], rows[TAPS];

  UNROLLED (i, TAPS) {
    columns[i] = border_indexes (left + i, plane.width, sampler.border);
    rows[i] = border_indexes (top + i, plane.height, sampler.border);
  }
  UNROLLED (tap, TAPS * TAPS) {
    int i = tap % TAPS, j = tap / TAPS;
    Offsets slots = { rows[j] * plane.stride + columns[i] * sampler.channels };

    ROLLED (n, 0, RUN)
      slots.lane[n] = load_pixel (plane.data + slots.lane[n], sampler.channels);
    taps[j][i] = __builtin_astype (slots.vector, uint16);
    if (sampler.border == BORDER_CONSTANT)
      taps[j][i] = (columns[i] == left + i & rows[j] == top + j) ? taps[j][i] : sampler.fill;
  }
}

/* Channels 0 and 2, or with @odd, 1 and 3. Two channels share a lane. */
INLINE Levels
levels_of (uint16 pixels, int channels, int odd)
{
  if (channels == 2)
    pixels = (pixels & 0xff) | (pixels & 0xff00) << 8;

  Ushorts halves = __builtin_astype (pixels, Ushorts);

  return to_levels (odd ? halves >> (ushort) 8 : halves & (ushort) 0xff);
}

INLINE Levels
in_both_halves (int16 values)
{
  Levels halves = __builtin_astype (values, Levels), both;

  UNROLLED (i, LANES)
    both[i] = halves[i / 2 * 2];
  return both;
}

/* For linear interpolation, only the weight of the second tap. */
INLINE void
weights_of (int16 places, Levels weights[TAPS])
{
  int16 fractions = places & (WHOLE - 1);
  float16 t = __builtin_convertvector(fractions, float16) * (1.0f / WHOLE);

  UNROLLED (i, TAPS) {
    weights[i] = in_both_halves (
        TAPS == 2 ? fractions : __builtin_convertvector(TAP_WEIGHT (i, t) * SHRT_MAX, int16));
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

INLINE uint16
pixels_of (Levels levels, int channels, int odd)
{
  Levels rounded = (levels + (short) (LEVEL_UNIT / 2)) >> (short) LEVEL_BITS;

  if (TAPS == 4)
    rounded = bounded (rounded, (Levels) 0, (Levels) 255);

  uint16 lanes = __builtin_astype (rounded, uint16);

  return channels == 2 ? lanes | lanes >> 8 : lanes << 8 * odd;
}

INLINE uint16
interpolate_run (uint16 taps[TAPS][TAPS], int channels, int16 x, int16 y)
{
  Levels across[TAPS], down[TAPS];
  uint16 pixels = 0;

  if (TAPS == 1)
    return taps[0][0];
  weights_of (x, across);
  weights_of (y, down);
  UNROLLED (odd, 2) {
    Levels lines[TAPS];

    UNROLLED (j, TAPS) {
      Levels levels[TAPS];

      UNROLLED (i, TAPS)
        levels[i] = levels_of (taps[j][i], channels, odd);
      lines[j] = blend (levels, across);
    }
    if (!odd || channels > 2)
      pixels |= pixels_of (blend (lines, down), channels, odd);
  }
  return pixels;
}

INLINE uint16
sample_inside (Sampler sampler, int16 x, int16 y, Offsets *offsets)
{
  uint16 taps[TAPS][TAPS];

  UNROLLED (j, TAPS)
    read_taps (row (sampler.plane, j), offsets, sampler.channels, taps[j]);
  return interpolate_run (taps, sampler.channels, x, y);
}

INLINE uint16
sample_anywhere (Sampler sampler, int16 x, int16 y)
{
  int16 left = x >> FRACTION_BITS, top = y >> FRACTION_BITS;
  uint16 taps[TAPS][TAPS];

  if (are_all_fill (sampler, left, top))
    return sampler.fill;
  read_anywhere (sampler, left, top, taps);
  return interpolate_run (taps, sampler.channels, x, y);
}

/* The first @count of @pixels. */
INLINE void
store_run (global uchar *address, uint16 pixels, int channels, int count)
{
  PixelBytes apart = __builtin_astype (pixels, PixelBytes), packed = 0;

  UNROLLED (i, 4 * RUN)
    packed[i] = i < RUN * channels ? apart[i / channels * 4 + i % channels] : 0;
  if (LIKELY (count >= RUN)) {
    __builtin_memcpy (address, &packed, RUN * channels);
  } else {
    Offsets rest = { __builtin_astype (pixels, int16) };

    FOR_EACH_LANE (i, count)
      store_pixel (address + i * channels, rest.lane[i], channels);
  }
}
