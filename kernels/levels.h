/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Weighted sums of 8-bit values, to well within half a level.
 *
 * A GPU computes them in floats. A CPU gets through twice as many in 16 bits: levels from -512 to
 * 511 in 64ths, and weights from -1 to just under 1 in 32768ths. Define FLOAT_LEVELS as 1 where
 * that is too narrow. */

#include "vector.h"

#ifndef FLOAT_LEVELS
#define FLOAT_LEVELS (!NATIVE_VECTORS)
#endif

#if FLOAT_LEVELS

typedef float Level;
typedef Floats Levels;
typedef Floats LooseLevels __attribute__ ((aligned (4)));

#define LEVEL_UNIT 1.0f

/* @value is a vector of any integer type. */
#define to_levels(value) to_floats (value)

/* Weights have the type of levels. */
INLINE Level
to_weight (float value)
{
  return value;
}

INLINE Levels
to_weights (Floats values)
{
  return values;
}

INLINE Levels
weigh (Levels levels, Levels weights)
{
  return levels * weights;
}

INLINE Bytes
round_levels (Levels levels)
{
  return round_bytes (levels);
}

#else

typedef short Level;
typedef Shorts Levels;
typedef LooseShorts LooseLevels;

#define LEVEL_BITS 6
#define LEVEL_UNIT (1 << LEVEL_BITS)
#define WEIGHT_BITS 15

#define to_levels(value) (to_shorts (value) << (short) LEVEL_BITS)

INLINE Level
to_weight (float value)
{
  float scaled = value * (1 << WEIGHT_BITS) + (value < 0 ? -0.5f : 0.5f);

  return scaled < SHRT_MAX ? (short) scaled : SHRT_MAX;
}

INLINE Levels
to_weights (Floats values)
{
  return to_shorts (lesser (round_ints (values * (1 << WEIGHT_BITS)), (Ints) SHRT_MAX));
}

INLINE Levels
weigh (Levels levels, Levels weights)
{
#if defined(__AVX2__) && LANES == 16
  return __builtin_ia32_pmulhrsw256 (levels, weights);
#elif defined(__AVX512BW__) && LANES == 32
  return __builtin_ia32_pmulhrsw512 (levels, weights);
#elif defined(__AVX2__) && LANES == 32
  return (Levels) (__builtin_ia32_pmulhrsw256 (levels.lo, weights.lo),
      __builtin_ia32_pmulhrsw256 (levels.hi, weights.hi));
#else
  return to_shorts (
      (to_ints (levels) * to_ints (weights) + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS);
#endif
}

INLINE Bytes
round_levels (Levels levels)
{
  return saturate_shorts ((levels + (short) (LEVEL_UNIT / 2)) >> (short) LEVEL_BITS);
}

#endif

INLINE Level
to_level (float value)
{
  return (Level) (value * LEVEL_UNIT + (FLOAT_LEVELS ? 0.0f : value < 0 ? -0.5f : 0.5f));
}
