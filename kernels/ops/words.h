/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bytes within words of 32 bits, which is how a GPU handles them best. */

#include "pixel.h"

/* Byte n of the result is that of @low and then @high which digit n of the hexadecimal @order
 * names. NVIDIA's compiler does not find the one instruction that does this. */
INLINE uint
pick_bytes (uint low, uint high, uint order)
{
  uint word = 0;

#if NVIDIA_GENERATION
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(order));
#else
  UNROLLED (n, 4) {
    uint from = order >> 4 * n;

    word |= ((from & 4 ? high : low) >> 8 * (from & 3) & 0xff) << 8 * n;
  }
#endif
  return word;
}

/* @word with its byte @to replaced by byte @from of @other. */
INLINE uint
with_byte (uint word, int to, uint other, int from)
{
  return pick_bytes (word, other, (0x3210 & ~(0xf << 4 * to)) | (4 + from) << 4 * to);
}

/* The four bytes from byte @skipped of @low on. */
INLINE uint
join_words (uint low, uint high, uint skipped)
{
#if NVIDIA_GENERATION
  return upsample (high, low) >> 8 * skipped; /* one instruction, where there are 64-bit integers */
#else
  return low >> 8 * skipped | high << 1 << (31 - 8 * skipped);
#endif
}

/* A GPU converts between integers and floats at an eighth of the rate at which it adds. So a level
 * is put straight into the second byte of this float, where it counts in ones. Weights that add up
 * to 1 leave the bias in their sum as it was. */
#define BIAS 32768.0f

INLINE float
biased_level (uint word, int n)
{
  return as_float (with_byte (as_uint (BIAS), 1, word, n));
}

/* Byte @n of @word. Unlike biased_level, this loses no precision in a sum. */
INLINE float
byte_to_float (uint word, int n)
{
  const float shifter = 0x1p23f; /* where a float's last bit is worth 1 */

  return as_float (with_byte (as_uint (shifter), 0, word, n)) - shifter;
}

/* Four bytes at a multiple of 4 from the start of a row. */
INLINE uint
load_word (global const uchar *address)
{
  return ALIGNMENT >= 4 ? *(global const uint *) address : as_uint (vload4 (0, address));
}

/* A span as it lies in memory. A GPU has it as words, since its compiler would give each byte of a
 * vector a register. */
#if GPU && LANES >= 4
#define PACKED_IN_WORDS 1

#if LANES == 4
#define WORDS(name) name
#elif LANES == 8
#define WORDS(name) name##2
#else
#define WORDS(name) name##4
#endif

typedef WORDS (uint) Packed;

typedef union {
  Packed vector;
  uint word[LANES / 4];
} PackedWords;

#define to_packed WORDS (as_uint)

#else
#define PACKED_IN_WORDS 0

typedef Bytes Packed;

#define to_packed(bytes) (bytes)

#endif

/* At a multiple of LANES from the start of a row. */
INLINE void
store_packed (global uchar *address, Packed values)
{
#if PACKED_IN_WORDS && ALIGNMENT >= LANES
  *(global Packed *) address = values;
#elif PACKED_IN_WORDS && ALIGNMENT >= 4
  WORDS (vstore) (values, 0, (global uint *) address);
#else
  store_aligned (address, as_bytes (values));
#endif
}
