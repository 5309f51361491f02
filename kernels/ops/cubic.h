/* SPDX-License-Identifier: LGPL-2.1-or-later */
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
