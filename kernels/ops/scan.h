/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sums along a row, a vector at a time: the step of clintegral and of a cascade's tiles. */

#include "vector.h"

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
  v += (Uints) (0, v.s012, 0, v.s456, 0, v.s89a, 0, v.scde);
  v += (Uints) (0, 0, v.s01, 0, 0, v.s45, 0, 0, v.s89, 0, 0, v.scd);
  v += (Uints) ((uint4) 0, v.s3333, (uint4) 0, v.sbbbb);
  v += (Uints) ((uint8) 0, v.s77777777);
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
