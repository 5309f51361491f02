/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Vectors of LANES values, in the form that each compiler turns into good code.
 *
 * Every program is built with these constants:
 *   GPU             1 for many small work-items, 0 for few that loop
 *   NATIVE_VECTORS  1 for Clang with a CPU back end. Its own vectors are several times faster
 *                   there than vloadn and convert_*, and may have more than 16 lanes.
 *   LANES           4 on a GPU and 16 on a CPU, unless the host asks for others
 *   ALIGNMENT       1, 4 or 16: every row of every plane starts at a multiple of this
 *   NVIDIA_GENERATION  the major compute capability, or 0 with any other driver */

#define GLUE_TOKENS(a, b) a##b
#define GLUE(a, b) GLUE_TOKENS (a, b)

#define INLINE static inline __attribute__ ((always_inline))

/* Counts i from 0 to count - 1, which must be known at build time. */
#define UNROLLED(i, count) _Pragma ("unroll") for (int i = 0; i < (count); i++)

/* Counts i from start to end - 1, in a loop that the compiler is kept from unrolling. */
#define ROLLED(i, start, end) _Pragma ("nounroll") for (int i = (start); i < (end); i++)

#if LANES == 1
#define SIZED(name) name
#else
#define SIZED(name) GLUE (name, LANES)
#endif

#if NATIVE_VECTORS
#define LIKELY(condition) __builtin_expect (condition, 1)
#else
#define LIKELY(condition) (condition)
#endif

#if NATIVE_VECTORS

#define VECTOR(type) type __attribute__ ((ext_vector_type (LANES)))
#define CONVERT(value, Vector, type) __builtin_convertvector(value, Vector)
#define REINTERPRET(value, Vector, type) __builtin_astype (value, Vector)

#define LOAD(Vector, space, address) (*(space const GLUE (Loose, Vector) *) (address))
#define STORE(Vector, space, address, value) (*(space GLUE (Loose, Vector) *) (address) = (value))

#else

#define VECTOR(type) SIZED (type)
#define CONVERT(value, Vector, type) GLUE (convert_, VECTOR (type)) (value)
#define REINTERPRET(value, Vector, type) GLUE (as_, VECTOR (type)) (value)

/* A vector at any address of its scalar type: LOAD (Floats, local, line + x). */
#if LANES == 1
#define LOAD(Vector, space, address) (*(address))
#define STORE(Vector, space, address, value) (*(address) = (value))
#else
#define LOAD(Vector, space, address) GLUE (vload, LANES) (0, address)
#define STORE(Vector, space, address, value) GLUE (vstore, LANES) (value, 0, address)
#endif

#endif

typedef VECTOR (uchar) Bytes;
typedef VECTOR (char) Chars;
typedef VECTOR (short) Shorts;
typedef VECTOR (ushort) Ushorts;
typedef VECTOR (int) Ints;
typedef VECTOR (uint) Uints;
typedef VECTOR (float) Floats;

/* A vector lane by lane. A GPU keeps these in registers only if every index is a constant. */
typedef union {
  Bytes vector;
  uchar lane[LANES];
  uint word[(LANES + 3) / 4];
} ByteLanes;

typedef union {
  Ints vector;
  int lane[LANES];
} IntLanes;

typedef union {
  Uints vector;
  uint lane[LANES];
} UintLanes;

typedef union {
  Floats vector;
  float lane[LANES];
} FloatLanes;

/* As casts in C: narrowing keeps the low bits, and floats are cut towards zero. */
#define to_bytes(value) CONVERT (value, Bytes, uchar)
#define to_chars(value) CONVERT (value, Chars, char)
#define to_shorts(value) CONVERT (value, Shorts, short)
#define to_ushorts(value) CONVERT (value, Ushorts, ushort)
#define to_ints(value) CONVERT (value, Ints, int)
#define to_uints(value) CONVERT (value, Uints, uint)
#define to_floats(value) CONVERT (value, Floats, float)

#define as_bytes(value) REINTERPRET (value, Bytes, uchar)
#define as_ints(value) REINTERPRET (value, Ints, int)
#define as_uints(value) REINTERPRET (value, Uints, uint)
#define as_floats(value) REINTERPRET (value, Floats, float)

#if NATIVE_VECTORS

#define DEFINE_NATIVE(Vector) \
  typedef Vector GLUE (Loose, Vector) __attribute__ ((aligned (1), may_alias)); \
  INLINE __attribute__ ((overloadable)) Vector lesser (Vector a, Vector b) \
  { \
    return a < b ? a : b; \
  } \
  INLINE __attribute__ ((overloadable)) Vector greater (Vector a, Vector b) \
  { \
    return a > b ? a : b; \
  }

DEFINE_NATIVE (Bytes)
DEFINE_NATIVE (Chars)
DEFINE_NATIVE (Shorts)
DEFINE_NATIVE (Ushorts)
DEFINE_NATIVE (Ints)
DEFINE_NATIVE (Uints)
DEFINE_NATIVE (Floats)

#else

/* Both operands are vectors of one type. */
#define lesser min
#define greater max

#endif

#define bounded(value, low, high) lesser (greater (value, low), high)

/* 0, 1, 2, ... */
INLINE Ints
lane_numbers (void)
{
  IntLanes numbers;

  UNROLLED (i, LANES)
    numbers.lane[i] = i;
  return numbers.vector;
}

INLINE Bytes
saturate_shorts (Shorts value)
{
  return to_bytes (bounded (value, (Shorts) 0, (Shorts) 255));
}

INLINE Bytes
saturate_ints (Ints value)
{
  return to_bytes (bounded (value, (Ints) 0, (Ints) 255));
}

/* To the nearest, with ties to even as in OpenCV. The magnitude must be below 2^22. */
INLINE Ints
round_ints (Floats value)
{
#if NATIVE_VECTORS
  const float shifter = 0x1.8p23f; /* where a float's last bit is worth 1 */

  return as_ints (value + shifter) - as_int (shifter);
#else
  return GLUE (SIZED (convert_int), _rte) (value);
#endif
}

/* As fabs, which does not take native vectors. */
INLINE Floats
absolute_floats (Floats value)
{
#if NATIVE_VECTORS
  return as_floats (as_ints (value) & INT_MAX);
#else
  return fabs (value);
#endif
}

/* Rounds and saturates any value. NaN gives 0. */
INLINE Bytes
round_bytes (Floats value)
{
#if NATIVE_VECTORS
  return saturate_ints (round_ints (bounded (value, (Floats) 0, (Floats) 255)));
#else
  return GLUE (SIZED (convert_uchar), _sat_rte) (value);
#endif
}

#define CACHE_LINE 64

/* Has a CPU load a line of its cache before it is needed, which it does not do by itself in a loop
 * over several rows. Any address will do, also one outside all buffers. */
INLINE void
fetch_early (global const uchar *address)
{
#if NATIVE_VECTORS
  __builtin_prefetch ((const void *) (size_t) address, 0, 2);
#endif
}

/* LANES bytes at any address. */
INLINE Bytes
load_bytes (global const uchar *address)
{
  return LOAD (Bytes, global, address);
}

/* These two are for an address that is a multiple of LANES from the start of a row. */

INLINE Bytes
load_aligned (global const uchar *address)
{
#if !NATIVE_VECTORS && ALIGNMENT >= LANES
  return *(global const Bytes *) address;
#elif !NATIVE_VECTORS && ALIGNMENT == 4 && LANES == 8
  return as_bytes (vload2 (0, (global const uint *) address));
#elif !NATIVE_VECTORS && ALIGNMENT == 4 && LANES == 16
  return as_bytes (vload4 (0, (global const uint *) address));
#else
  return load_bytes (address);
#endif
}

INLINE void
store_aligned (global uchar *address, Bytes value)
{
#if !NATIVE_VECTORS && ALIGNMENT >= LANES
  *(global Bytes *) address = value;
#elif !NATIVE_VECTORS && ALIGNMENT == 4 && LANES == 8
  vstore2 (as_uint2 (value), 0, (global uint *) address);
#elif !NATIVE_VECTORS && ALIGNMENT == 4 && LANES == 16
  vstore4 (as_uint4 (value), 0, (global uint *) address);
#else
  STORE (Bytes, global, address, value);
#endif
}
