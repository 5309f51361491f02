/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Masks: planes of 32-bit words with a bit for each pixel, the leftmost in bit 0. The bits beyond
 * the picture's width are clear. Kernels that write spans need LANES of 8, 16 or 32. */

#include "features/bits.h"

/* Word @i of a row; 0 outside the mask. */
INLINE uint
word_at (Plane mask, int i, int y)
{
  return (uint) i < (uint) mask.width && (uint) y < (uint) mask.height ? ROW (uint, mask, y)[i] : 0;
}

INLINE bool
bit_at (Plane mask, int x, int y)
{
  return word_at (mask, x >> 5, y) >> (x & (WORD - 1)) & 1;
}

/* For each pixel of the word, whether its left neighbour is set. */
INLINE uint
left_of_word (Plane mask, int i, int y)
{
  return word_at (mask, i, y) << 1 | word_at (mask, i - 1, y) >> (WORD - 1);
}

INLINE uint
right_of_word (Plane mask, int i, int y)
{
  return word_at (mask, i, y) >> 1 | word_at (mask, i + 1, y) << (WORD - 1);
}

/* The word, with each run one pixel longer at both ends. */
INLINE uint
widened_word (Plane mask, int i, int y)
{
  return left_of_word (mask, i, y) | word_at (mask, i, y) | right_of_word (mask, i, y);
}

/* 255 in each lane whose bit is set, and 0 in the others. */
INLINE Bytes
bit_lanes (uint bits)
{
  union {
    Bytes vector;
    uint quad[LANES / 4];
  } all;

  UNROLLED (i, LANES / 4)
    all.quad[i] = (bits >> 4 * i & 15) * 0x00204081 & 0x01010101;
  return (Bytes) 0 - all.vector;
}

#if LANES == 32
typedef uint SpanBits;
#elif LANES == 16
typedef ushort SpanBits;
#else
typedef uchar SpanBits;
#endif

/* Where the span from @x on lies in its word. */
INLINE uint
bits_of_span (int x)
{
  return low_bits (LANES) << x % WORD;
}

#define SPAN_BITS(mask, x, y) ROW (SpanBits, mask, y)[(x) / LANES]

/* The spans that fill a mask, some of which may lie wholly beyond the picture. */
#define FOR_EACH_MASK_SPAN(x, y, mask) \
  FOR_EACH_STEP (x, y, (mask).width * WORD, (mask).height, LANES)
