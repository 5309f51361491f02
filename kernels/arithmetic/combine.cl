/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Two matrices of floats if REAL, else two pictures. Their special bytes are chroma if YUV. */

#include "arithmetic/bytes.h"
#include "arithmetic/operation.h"

#if REAL

kernel void
combine (INPUT (first), INPUT (second), OUTPUT (target), float scale)
{
  OPEN (first);
  OPEN (second);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target)
    store_float_span (target, x, y,
        operate (load_float_span (first, x, y), load_float_span (second, x, y), scale));
}

#else

#define NEUTRAL ((Bytes) 128)

INLINE Bytes
divide_levels (Bytes a, Bytes b, float scale)
{
  Floats dividends = unsigned_to_floats (a) * scale, divisors = unsigned_to_floats (b);

#if NATIVE_VECTORS
  return round_bytes (dividends / divisors) & as_bytes (b != (Bytes) 0);
#else
  /* The first quotient may be a bit off, which would round a tie such as 3 / 6 the wrong way. */
  Floats reciprocals = divisors > 0 ? half_recip (divisors) : 0,
         quotients = dividends * reciprocals;

  UNROLLED (step, 2)
    quotients = fma (fma (-quotients, divisors, dividends), reciprocals, quotients);
  return round_bytes (quotients);
#endif
}

INLINE Bytes
combine_levels (Bytes a, Bytes b, float scale)
{
  switch (OPERATION) {
    case ADD:
      return add_bytes (a, b);
    case SUBTRACT:
      return subtract_bytes (a, b);
    case ABSDIFF:
      return greater (a, b) - lesser (a, b);
    case MIN:
      return lesser (a, b);
    case MAX:
      return greater (a, b);
    case DIVIDE:
      return divide_levels (a, b, scale);
    default:
      return round_bytes (operate (unsigned_to_floats (a), unsigned_to_floats (b), scale));
  }
}

/* Chroma is a signed number, with NEUTRAL for 0. */
INLINE Bytes
combine_chroma (Bytes a, Bytes b)
{
  Bytes above = subtract_bytes (b, NEUTRAL), below = subtract_bytes (NEUTRAL, b);

  if (OPERATION == ADD)
    return subtract_bytes (add_bytes (a, above), below);
  if (OPERATION == SUBTRACT)
    return subtract_bytes (add_bytes (a, below), above);
  return add_bytes (NEUTRAL, greater (a, b) - lesser (a, b));
}

kernel void
combine (INPUT (first), INPUT (second), OUTPUT (target), float scale, uint special_bytes,
    int special_row)
{
  OPEN (first);
  OPEN (second);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Bytes a = load_span (first, x, y), b = load_span (second, x, y);

    store_span (target, x, y,
        blend_bytes (combine_levels (a, b, scale), YUV ? combine_chroma (a, b) : a,
            special_lanes (y, special_bytes, special_row)));
  }
}

#endif
