/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Maps bytes through a table of 256. */

#include "ops/lanes.h"

#if NATIVE_VECTORS && defined(__AVX2__) && LANES == 32

/* A byte shuffle looks up 16 entries, and gives 0 for a negative index. So as the index falls by 16
 * for each part of the table, all parts up to its own answer. Each part is kept as its difference
 * from the one before, which makes the answers add up to the entry. */
#define PARTS 16

typedef struct {
  Bytes part[PARTS];
} Table;

INLINE Table
open_table (global const uchar *entries)
{
  Table table;
  Bytes before = 0;

  UNROLLED (i, PARTS) {
    uchar16 half_vector = ((global const uchar16 *) entries)[i];
    Bytes part = __builtin_astype ((uint8) (as_uint4 (half_vector), as_uint4 (half_vector)), Bytes);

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
    dark += as_bytes (__builtin_ia32_pshufb256 (to_chars (table->part[i]), index));
    bright += as_bytes (__builtin_ia32_pshufb256 (to_chars (table->part[i + PARTS / 2]), index));
    index -= (char) 16;
  }
  return to_chars (values) < (char) 0 ? bright : dark;
}

#else

typedef struct {
  global const uchar *entries;
} Table;

INLINE Table
open_table (global const uchar *entries)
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

kernel void
map_levels (INPUT (source), OUTPUT (target), global const uchar *restrict entries, uint kept)
{
  OPEN (source);
  OPEN (target);
  const Table table = open_table (entries);

  FOR_EACH_SPAN (x, y, target) {
    Bytes values = load_span (source, x, y);

    store_span (target, x, y, blend_bytes (look_up (&table, values), values, repeat_bytes (kept)));
  }
}
