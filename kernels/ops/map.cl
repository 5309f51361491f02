/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Maps bytes through a table of 256. */

#define TABLE_SPACE global

#include "ops/map.h"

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
