/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sums along a row, a vector at a time: the step of clintegral and of a cascade's tiles. */

#include "vector.h"

/* Lists the lane of @v that each lane gets, or NONE for 0. */
#define NONE LANES
#if NATIVE_VECTORS
#define MOVE(v, ...) __builtin_shufflevector (v, (Uints) 0, __VA_ARGS__)
#else
#define MOVE(v, ...) shuffle2 (v, (Uints) 0, (Uints) (__VA_ARGS__))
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
  v += MOVE (v, NONE, 0, 1, 2, NONE, 4, 5, 6, NONE, 8, 9, 10, NONE, 12, 13, 14);
  v += MOVE (v, NONE, NONE, 0, 1, NONE, NONE, 4, 5, NONE, NONE, 8, 9, NONE, NONE, 12, 13);
  v += MOVE (v, NONE, NONE, NONE, NONE, 3, 3, 3, 3, NONE, NONE, NONE, NONE, 11, 11, 11, 11);
  v += MOVE (v, NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE, 7, 7, 7, 7, 7, 7, 7, 7);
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
