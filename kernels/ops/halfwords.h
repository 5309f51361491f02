/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Spans on a GPU with two lanes of 16 bits in each word, so that an instruction does twice the
 * work. Sums and whole multiples of Pairs are those of their lanes: what a negative lane borrows
 * from its neighbour is paid back when it is positive again. LANES is 2, 4, 8 or 16. */

#include "ops/words.h"

#if LANES == 2
typedef uint Pairs;
#elif LANES == 4
typedef uint2 Pairs;
#elif LANES == 8
typedef uint4 Pairs;
#else
typedef uint8 Pairs;
#endif

/* Word n of a span becomes pair 2n, with its even bytes, and pair 2n + 1. */
typedef union {
  Pairs vector;
  uint pair[LANES / 2];
} PairLanes;

#define IN_BOTH_LANES(value) ((Pairs) (0x10001u * (value)))

INLINE Pairs
to_pairs (Packed values)
{
#if LANES == 2
  return values.s0 | values.s1 << 16;
#else
  PackedWords words = { values };
  PairLanes pairs;

  UNROLLED (i, LANES / 2)
    pairs.pair[i] = pick_bytes (words.word[i / 2], 0, i % 2 ? 0x4341 : 0x4240);
  return pairs.vector;
#endif
}

/* The low byte of each lane. */
INLINE Packed
pack_pairs (Pairs values)
{
#if LANES == 2
  return (Bytes) (values, values >> 16);
#else
  PairLanes pairs = { values };
  PackedWords words;

  UNROLLED (i, LANES / 4)
    words.word[i] = pick_bytes (pairs.pair[2 * i], pairs.pair[2 * i + 1], 0x6240);
  return words.vector;
#endif
}

/* No lane may be negative in this and the next two. */
INLINE Ints
pairs_to_ints (Pairs values)
{
  PairLanes pairs = { values };
  IntLanes ints;

  UNROLLED (i, LANES) {
    uint pair = pairs.pair[LANES == 2 ? 0 : i / 4 * 2 + i % 2];

    ints.lane[i] = i & (LANES == 2 ? 1 : 2) ? pair >> 16 : pair & 0xffff;
  }
  return ints.vector;
}

#if NVIDIA_GENERATION >= 9
#define CHOOSE_IN_PAIR(choice, a, b) __asm__(#choice ".u16x2 %0, %0, %1;" : "+r"(a) : "r"(b))
#else
#define CHOOSE_IN_PAIR(choice, a, b) (a) = as_uint (choice (as_ushort2 (a), as_ushort2 (b)))
#endif

INLINE Pairs
lesser_pairs (Pairs a, Pairs b)
{
  PairLanes result = { a }, other = { b };

  UNROLLED (i, LANES / 2)
    CHOOSE_IN_PAIR (min, result.pair[i], other.pair[i]);
  return result.vector;
}

INLINE Pairs
greater_pairs (Pairs a, Pairs b)
{
  PairLanes result = { a }, other = { b };

  UNROLLED (i, LANES / 2)
    CHOOSE_IN_PAIR (max, result.pair[i], other.pair[i]);
  return result.vector;
}
