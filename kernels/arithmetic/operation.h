/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Arithmetic on floats. OPERATION is one of these, as in GstCLOperation. */

#include "ops/lanes.h"

enum {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  POWER,
  LOG,
  ABSDIFF,
  MIN,
  MAX
};

/* @scale applies to products and quotients, in the order in which OpenCV applies it. */
INLINE Floats
operate (Floats a, Floats b, float scale)
{
  switch (OPERATION) {
    case ADD:
      return a + b;
    case SUBTRACT:
      return a - b;
    case MULTIPLY:
      return a * scale * b;
    case DIVIDE:
      return a * scale / b;
    case ABSDIFF:
      return as_floats (as_ints (a - b) & INT_MAX);
    case MIN:
      return lesser (a, b);
    default:
      return greater (a, b);
  }
}
