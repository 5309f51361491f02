/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Values of ABREAST neighbouring windows, which is 1 or 8, in a tile's scratch memory. A comparison
 * gives 1 for a scalar and -1 for a vector, so its result only ever goes into ?:. */

#include "vector.h"

#if LOCAL_SCRATCH
#define SCRATCH local
#else
#define SCRATCH global
#endif

#if ABREAST == 1
#define ABREAST_OF(name) name
#else
#define ABREAST_OF(name) name##8
#endif

typedef ABREAST_OF (uchar) Uchars;
typedef ABREAST_OF (int) Ints;
typedef ABREAST_OF (uint) Uints;
typedef ABREAST_OF (float) Floats;

#define as_ints ABREAST_OF (as_int)
#define as_uints ABREAST_OF (as_uint)
#define as_floats ABREAST_OF (as_float)

#if ABREAST > 1 && NATIVE_VECTORS
#define to_uchars(value) __builtin_convertvector(value, Uchars)
#define to_ints(value) __builtin_convertvector(value, Ints)
#define to_uints(value) __builtin_convertvector(value, Uints)
#define to_floats(value) __builtin_convertvector(value, Floats)
#else
#define to_uchars ABREAST_OF (convert_uchar)
#define to_ints ABREAST_OF (convert_int)
#define to_uints ABREAST_OF (convert_uint)
#define to_floats ABREAST_OF (convert_float)
#endif

/* A vector in scratch memory is aligned only as its elements are. */
typedef struct __attribute__ ((packed, aligned (4), may_alias)) {
  Uints value;
} LooseUints;

typedef struct __attribute__ ((packed, may_alias)) {
  Uchars value;
} LooseUchars;

typedef struct __attribute__ ((packed, may_alias)) {
  ushort value;
} LoosePair;

INLINE Uints
get_uints (SCRATCH const void *from)
{
  return ((SCRATCH const LooseUints *) from)->value;
}

INLINE void
put_uints (SCRATCH void *to, Uints value)
{
  ((SCRATCH LooseUints *) to)->value = value;
}

INLINE Uints
get_pixels (SCRATCH const uchar *from)
{
  return to_uints (((SCRATCH const LooseUchars *) from)->value);
}

INLINE void
put_pixels (SCRATCH uchar *to, Uints value)
{
  ((SCRATCH LooseUchars *) to)->value = to_uchars (value);
}

#if ABREAST == 1

#define LANE_NUMBERS 0

INLINE Uints
from_array (const uint *values)
{
  return values[0];
}

/* The pixel at each position, and above it the next one. */
INLINE Uints
gather_pairs (global const uchar *row, const uint *positions)
{
  return row[positions[0]] | row[positions[0] + 1] << 8;
}

INLINE Uints
running_sum (Uints value)
{
  return value;
}

INLINE Uints
running_max (Uints value)
{
  return value;
}

/* Each lane's left neighbour, and 0 for the first. */
INLINE Uints
previous_lanes (Uints value)
{
  return 0;
}

INLINE uint
first_lane (Uints value)
{
  return value;
}

INLINE Uints
last_lane (Uints value)
{
  return value;
}

#else

#define LANE_NUMBERS ((int8) (0, 1, 2, 3, 4, 5, 6, 7))

INLINE Uints
from_array (const uint *v)
{
  return (uint8) (v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);
}

INLINE ushort
pair_at (global const uchar *from)
{
  return ((global const LoosePair *) from)->value;
}

INLINE Uints
gather_pairs (global const uchar *row, const uint *at)
{
  return to_uints ((ushort8) (pair_at (row + at[0]), pair_at (row + at[1]), pair_at (row + at[2]),
      pair_at (row + at[3]), pair_at (row + at[4]), pair_at (row + at[5]), pair_at (row + at[6]),
      pair_at (row + at[7])));
}

INLINE Uints
running_sum (Uints v)
{
  v += (uint8) (0, v.s012, 0, v.s456);
  v += (uint8) (0, 0, v.s01, 0, 0, v.s45);
  return v + (uint8) ((uint4) (0), v.s3333);
}

INLINE Uints
running_max (Uints v)
{
  v = max (v, v.s00124456);
  v = max (v, v.s01014545);
  return max (v, v.s01233333);
}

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

INLINE Uints
last_lane (Uints value)
{
  return value.s77777777;
}

#endif
