/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Words with a bit for each pixel or lane, the leftmost in bit 0. */

#include "pixel.h"

#define WORD 32

/* The body runs for each bit that is set, from the lowest. */
#define FOR_EACH_BIT(i, bits) \
  for (uint rest = (bits), i; i = lowest_bit (rest), rest; rest &= rest - 1)

INLINE int
highest_bit (uint bits)
{
  return WORD - 1 - (int) clz (bits);
}

INLINE int
lowest_bit (uint bits)
{
  return highest_bit (bits & -bits);
}

/* The lowest @count bits, for any count. */
INLINE uint
low_bits (int count)
{
  return count >= WORD ? ~0u : count > 0 ? (1u << count) - 1 : 0;
}

/* A bit for each lane of a comparison. */
INLINE uint
lane_bits (Chars lanes)
{
#if LANES == 1
  return lanes != 0;
#elif NATIVE_VECTORS && defined(__AVX2__) && LANES == 32
  return __builtin_ia32_pmovmskb256 (lanes);
#elif NATIVE_VECTORS && defined(__SSE2__) && LANES == 16
  return __builtin_ia32_pmovmskb128 (lanes);
#else
  union {
    Chars vector;
    uint quad[LANES / 4];
  } all = { lanes };
  uint bits = 0;

  UNROLLED (i, LANES / 4)
    bits |= (all.quad[i] & 0x08040201) * 0x01010101 >> 24 << 4 * i;
  return bits;
#endif
}

/* A bit for each pixel of a span that is brighter than @threshold. */
INLINE uint
bits_above (Plane picture, int x, int y, int threshold)
{
  fetch_early (row (picture, y + 1) + x);
  return x < picture.width ? lane_bits (load_span (picture, x, y) > (Bytes) (uchar) threshold) : 0;
}
