/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What it takes to find the colour of a plane at any place. TAPS is 1 for nearest, 2 for linear and
 * 4 for cubic. */

#include "ops/taps.h"

/* From a position to its first tap. */
#define TAP_SHIFT (TAPS == 1 ? 0.5f : TAPS == 2 ? 0.0f : -1.0f)

/* Positions saturate here, as in OpenCV. NaN becomes the most negative. */
#define FARTHEST 32767.0f

#define TAP_WEIGHT(tap, t) (TAPS == 4 ? CUBIC_WEIGHT (tap, t) : (tap) == 0 ? 1 - (t) : (t))

typedef struct {
  Plane plane;
  int channels;
  int border;
  Pixel fill;
} Sampler;

/* The 32-bit words that hold one row of a place's taps. */
INLINE int
words_of_taps (int channels)
{
  return cover (TAPS * channels, 4);
}

INLINE bool
border_repeats (int border)
{
  return border != BORDER_CONSTANT && border != BORDER_REPLICATE;
}
