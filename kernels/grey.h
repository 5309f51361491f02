/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The brightness of RGB, rounded exactly as OpenCV does. */

#include "vector.h"

/* Weights of 15 bits, applied in two parts so that the sums fit 16. */
INLINE Ushorts
get_opencv_grey (Ushorts red, Ushorts green, Ushorts blue)
{
  const Ushorts levels[3] = { red, green, blue };
  const ushort weights[3] = { 9798, 19235, 3735 };
  Ushorts high = 128, low = 0;

  UNROLLED (c, 3) {
    high += levels[c] * (ushort) (weights[c] >> 7);
    low += levels[c] * (ushort) (weights[c] & 127);
  }
  return (high + (low >> (ushort) 7)) >> (ushort) 8;
}
