/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bytes that change places in an order known at build time. */

#include "ops/words.h"

#define INDEXES_4(index, i, n) index (i, n), index (i + 1, n), index (i + 2, n), index (i + 3, n)

/* A Block is LANES bytes: 16 or 64 with native vectors, and otherwise 4, 8 or 16.
 *
 * RETURN_SHUFFLED returns the Block whose byte i is byte index (i, n) of @a and then @b. @index is
 * a macro, and @n a constant expression. */
#if NATIVE_VECTORS

typedef Bytes Block;

#define INDEXES_16(index, i, n) \
  INDEXES_4 (index, i, n), INDEXES_4 (index, i + 4, n), INDEXES_4 (index, i + 8, n), \
      INDEXES_4 (index, i + 12, n)
#define INDEXES_64(index, i, n) \
  INDEXES_16 (index, i, n), INDEXES_16 (index, i + 16, n), INDEXES_16 (index, i + 32, n), \
      INDEXES_16 (index, i + 48, n)

#define RETURN_SHUFFLED(a, b, index, n) \
  return __builtin_shufflevector (a, b, SIZED (INDEXES_) (index, 0, n))

#else

/* As words, for the reason that Packed is. */
typedef struct {
  uint word[(LANES + 3) / 4];
} Block;

INLINE uint
word_with (Block a, Block b, int byte)
{
  return byte < LANES ? a.word[byte / 4] : b.word[(byte - LANES) / 4];
}

INLINE uint
shuffle_word (Block a, Block b, int4 from)
{
  uint word = word_with (a, b, from.s0);

  if (from.s0 % 4 == 0 && from.s1 == from.s0 + 1 && from.s2 == from.s0 + 2 &&
      from.s3 == from.s0 + 3)
    return word;
  word = with_byte (word, 0, word, from.s0 % 4);
  word = with_byte (word, 1, word_with (a, b, from.s1), from.s1 % 4);
  word = with_byte (word, 2, word_with (a, b, from.s2), from.s2 % 4);
  return with_byte (word, 3, word_with (a, b, from.s3), from.s3 % 4);
}

#define RETURN_SHUFFLED(a, b, index, n) \
  do { \
    Block shuffled; \
\
    UNROLLED (w, LANES / 4) \
      shuffled.word[w] = shuffle_word (a, b, (int4) (INDEXES_4 (index, 4 * w, n))); \
    return shuffled; \
  } while (0)

#endif
