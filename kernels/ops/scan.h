/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sums along a row, a vector at a time: the step of clintegral and of a cascade's tiles. */

#include "vector.h"

/* Each list has the lane that each of 16 lanes adds, or 16 for none. Vector literals would say the
 * same, but Clang turns those into many shuffles. */
#define SCAN_ONES 16, 0, 1, 2, 16, 4, 5, 6, 16, 8, 9, 10, 16, 12, 13, 14
#define SCAN_TWOS 16, 16, 0, 1, 16, 16, 4, 5, 16, 16, 8, 9, 16, 16, 12, 13
#define SCAN_FOURS 16, 16, 16, 16, 3, 3, 3, 3, 16, 16, 16, 16, 11, 11, 11, 11
#define SCAN_EIGHTS 16, 16, 16, 16, 16, 16, 16, 16, 7, 7, 7, 7, 7, 7, 7, 7
#if NATIVE_VECTORS
#define SCAN_STEP(v, lanes) __builtin_shufflevector (v, (Uints) 0, lanes)
#else
#define SCAN_STEP(v, lanes) shuffle2 (v, (Uints) 0, (Uints) (lanes))
#endif

/* Each lane plus those before it. Moves within four lanes are the cheap ones. */
INLINE Uints
running_sum (Uints v)
{
#if LANES == 4
  v += (Uints) (0, v.s012);
  v += (Uints) (0, 0, v.s01);
#elif LANES == 8
  v += (Uints) (0, v.s012, 0, v.s456);
  v += (Uints) (0, 0, v.s01, 0, 0, v.s45);
  v += (Uints) ((uint4) 0, v.s3333);
#elif LANES == 16
  v += SCAN_STEP (v, SCAN_ONES);
  v += SCAN_STEP (v, SCAN_TWOS);
  v += SCAN_STEP (v, SCAN_FOURS);
  v += SCAN_STEP (v, SCAN_EIGHTS);
#endif
  return v;
}

/* The last lane's value in all lanes. */
INLINE Uints
last_lane (Uints v)
{
#if LANES == 1
  return v;
#elif LANES == 4
  return v.s3333;
#elif LANES == 8
  return v.s77777777;
#else
  return v.sffffffffffffffff;
#endif
}
