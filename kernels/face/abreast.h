/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Values of LANES neighbouring windows, which is 1 or 8, in a tile's scratch memory. A comparison
 * gives 1 for a scalar and -1 for a vector, so its result only ever goes into ?:. */

#include "ops/scan.h"
#include "pixel.h"

#if LOCAL_SCRATCH
#define SCRATCH local
#else
#define SCRATCH global
#endif

INLINE Uints
get_uints (SCRATCH const uint *from)
{
  return LOAD (Uints, SCRATCH, from);
}

INLINE void
put_uints (SCRATCH uint *to, Uints value)
{
  STORE (Uints, SCRATCH, to, value);
}

INLINE Uints
get_pixels (SCRATCH const uchar *from)
{
  return to_uints (LOAD (Bytes, SCRATCH, from));
}

INLINE void
put_pixels (SCRATCH uchar *to, Uints value)
{
  STORE (Bytes, SCRATCH, to, to_bytes (value));
}

#if LANES == 1

INLINE Uints
from_array (const uint *values)
{
  return values[0];
}

/* The pixel at each position, and above it the next one. */
INLINE Uints
gather_pairs (global const uchar *line, const uint *positions)
{
  return line[positions[0]] | line[positions[0] + 1] << 8;
}

#else

INLINE Uints
from_array (const uint *v)
{
  return (uint8) (v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

typedef struct __attribute__ ((packed, may_alias)) {
  ushort value;
} LoosePair;

INLINE ushort
pair_at (global const uchar *from)
{
  return ((global const LoosePair *) from)->value;
}

INLINE Uints
gather_pairs (global const uchar *line, const uint *at)
{
  return to_uints ((ushort8) (pair_at (line + at[0]), pair_at (line + at[1]),
      pair_at (line + at[2]), pair_at (line + at[3]), pair_at (line + at[4]),
      pair_at (line + at[5]), pair_at (line + at[6]), pair_at (line + at[7])));
}

INLINE Uints
running_max (Uints v)
{
  v = max (v, v.s00124456);
  v = max (v, v.s01014545);
  return max (v, v.s01233333);
}

/* Each lane's left neighbour, and 0 for the first. */
INLINE Uints
previous_lanes (Uints v)
{
  return (uint8) (0, v.s012, v.s3456);
}

INLINE uint
first_lane (Uints value)
{
  return value.s0;
}

#endif
