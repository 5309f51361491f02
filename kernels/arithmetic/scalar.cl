/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A matrix or a picture and one number. SOURCE and TARGET are types, as in GstCLType. */

#include "arithmetic/operation.h"

enum {
  U8,
  U16,
  S16,
  S32,
  F32,
  U64
};

INLINE Floats
load_wide_span (Plane plane, int x, int y)
{
  FloatLanes values = { (Floats) 0 };

  FOR_EACH_LANE (i, min (row_length (plane) - x, LANES)) {
    global const uint *words = ROW (uint, plane, y) + 2 * (x + i);

    values.lane[i] = words[0] + 0x1p32f * words[1];
  }
  return values.vector;
}

INLINE Floats
load_as_floats (Plane plane, int x, int y)
{
  switch (SOURCE) {
    case U8:
      return unsigned_to_floats (load_span (plane, x, y));
    case S32:
      return to_floats (as_ints (load_float_span (plane, x, y)));
    case U64:
      return load_wide_span (plane, x, y);
    default:
      return load_float_span (plane, x, y);
  }
}

/* Whole exponents go by squaring, which suits negative values too. This is many times faster than
 * pow, which pays for the last bits. */
INLINE Floats
raise (Floats values, float exponent)
{
  const float largest = 0x1p30f; /* even, as all floats above it are */
  int whole = min (fabs (exponent), largest);
  Floats powers = 1, squares = exponent < 0 ? 1 / values : values;

  if (whole < largest && whole != fabs (exponent))
    return exp (log (values) * exponent);
  for (; whole; whole /= 2, squares *= squares) {
    if (whole % 2)
      powers *= squares;
  }
  return powers;
}

INLINE Floats
apply (Floats values, float number)
{
  if (OPERATION == POWER)
    return raise (values, number);
  return OPERATION == LOG ? log (values) : operate (values, (Floats) number, 1);
}

kernel void
apply_number (INPUT (source), OUTPUT (target), float number)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Floats results = apply (load_as_floats (source, x, y), number);

    if (TARGET == F32)
      store_float_span (target, x, y, results);
    else
      store_span (
          target, x, y, OPERATION == DIVIDE && number == 0 ? (Bytes) 0 : round_bytes (results));
  }
}
