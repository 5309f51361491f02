/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Looks bytes up in a table of 256, which lies in the address space TABLE_SPACE. */

#include "ops/lanes.h"

#if NATIVE_VECTORS && defined(__AVX512BW__) && LANES == 64
#define SHUFFLE __builtin_ia32_pshufb512
#elif NATIVE_VECTORS && defined(__AVX2__) && LANES == 64
#define HALF(v, part) __builtin_astype (__builtin_astype (v, uint16).part, Chars32)
#define SHUFFLE_HALF(table, index, part) \
  __builtin_astype (__builtin_ia32_pshufb256 (HALF (table, lo), HALF (index, part)), uint8)
#define SHUFFLE(table, index) \
  ((uint16) (SHUFFLE_HALF (table, index, lo), SHUFFLE_HALF (table, index, hi)))
typedef char Chars32 __attribute__ ((ext_vector_type (32)));
#endif

#ifdef SHUFFLE

/* A byte shuffle looks up 16 entries, and gives 0 for a negative index. So as the index falls by 16
 * for each part of the table, all parts up to its own answer. Each part is kept as its difference
 * from the one before, which makes the answers add up to the entry. */
#define PARTS 16

typedef struct {
  Bytes part[PARTS];
} Table;

INLINE Table
open_table (TABLE_SPACE const uchar *entries)
{
  Table table;
  Bytes before = 0;

  UNROLLED (i, PARTS) {
    uint4 own = as_uint4 (vload16 (i, entries));
    Bytes part = as_bytes (((uint16) (own, own, own, own)));

    table.part[i] = i % (PARTS / 2) ? part - before : part;
    before = part;
  }
  return table;
}

INLINE Bytes
look_up (const Table *table, Bytes values)
{
  Chars index = to_chars (values) & (char) 127;
  Bytes dark = 0, bright = 0;

  UNROLLED (i, PARTS / 2) {
    dark += as_bytes (SHUFFLE (to_chars (table->part[i]), index));
    bright += as_bytes (SHUFFLE (to_chars (table->part[i + PARTS / 2]), index));
    index -= (char) 16;
  }
  return to_chars (values) < (char) 0 ? bright : dark;
}

#else

typedef struct {
  TABLE_SPACE const uchar *entries;
} Table;

INLINE Table
open_table (TABLE_SPACE const uchar *entries)
{
  Table table = { entries };

  return table;
}

INLINE Bytes
look_up (const Table *table, Bytes values)
{
  ByteLanes lanes = { values };

  UNROLLED (i, LANES)
    lanes.lane[i] = table->entries[lanes.lane[i]];
  return lanes.vector;
}

#endif
