/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first lanes of a vector, for the end of a row. */

#include "vector.h"

/* On a CPU the loop for the last span stays rolled up, to keep builds short. */
#if GPU
#define FOR_EACH_LANE(i, count) \
  UNROLLED (i, LANES) \
    if (i < (count))
#else
#define FOR_EACH_LANE(i, count) ROLLED (i, 0, count)
#endif

#if NATIVE_VECTORS && defined(__AVX512BW__)
#define MASKED_LINES 1

/* These reach only some bytes of a line, which may be none or all. */
typedef char Masked __attribute__ ((ext_vector_type (CACHE_LINE), aligned (1), may_alias));

INLINE size_t
mask_first (int count)
{
  return count >= CACHE_LINE ? ~(size_t) 0 : ((size_t) 1 << (count > 0 ? count : 0)) - 1;
}

INLINE Masked
load_between (global const void *address, int start, int end, Masked rest)
{
  return __builtin_ia32_loaddquqi512_mask (
      (const Masked *) (size_t) address, rest, mask_first (end) & ~mask_first (start));
}

INLINE Masked
load_masked (global const void *address, int count, Masked rest)
{
  return load_between (address, 0, count, rest);
}

INLINE void
store_masked (global void *address, Masked value, int count)
{
  __builtin_ia32_storedquqi512_mask ((Masked *) (size_t) address, value, mask_first (count));
}

#define PART_LINES(type) (((int) sizeof (type) * LANES + CACHE_LINE - 1) / CACHE_LINE)
#define PART_UNITS(type) Masked line[PART_LINES (type)]
#define LOAD_PART(part, address, count, type) \
  UNROLLED (i, PART_LINES (type)) \
  part.line[i] = load_masked ((global const Masked *) (address) + i, \
      (count) * (int) sizeof (type) - i * CACHE_LINE, (Masked) 0)
#define STORE_PART(part, address, count, type) \
  UNROLLED (i, PART_LINES (type)) \
  store_masked ((global Masked *) (address) + i, part.line[i], \
      (count) * (int) sizeof (type) - i * CACHE_LINE)

#else
#define MASKED_LINES 0

#define PART_UNITS(type) type lane[LANES]
#define LOAD_PART(part, address, count, type) \
  FOR_EACH_LANE (i, count) \
  part.lane[i] = (address)[i]
#define STORE_PART(part, address, count, type) \
  FOR_EACH_LANE (i, count) \
  (address)[i] = part.lane[i]

#endif

#define DEFINE_PARTS(name, Vector, type) \
  INLINE Vector load_some_##name (global const type *address, int count) \
  { \
    union { \
      Vector vector; \
      PART_UNITS (type); \
    } part = { (Vector) 0 }; \
\
    LOAD_PART (part, address, count, type); \
    return part.vector; \
  } \
  INLINE void store_some_##name (global type *address, Vector value, int count) \
  { \
    union { \
      Vector vector; \
      PART_UNITS (type); \
    } part = { value }; \
\
    STORE_PART (part, address, count, type); \
  }

/* load_some_bytes (address, count) and the like, for fewer than LANES values. */
DEFINE_PARTS (bytes, Bytes, uchar)
DEFINE_PARTS (floats, Floats, float)
