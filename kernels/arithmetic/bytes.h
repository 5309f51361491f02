/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Saturating arithmetic on bytes, in the forms that compilers turn into one instruction. */

#include "ops/lanes.h"

INLINE Bytes
add_bytes (Bytes a, Bytes b)
{
  return a + lesser (~a, b);
}

INLINE Bytes
subtract_bytes (Bytes a, Bytes b)
{
  return greater (a, b) - b;
}

/* Marks the bytes of a span that are alpha, padding or chroma: see GstCLPass. */
INLINE Bytes
special_lanes (int y, uint special_bytes, int special_row)
{
  return repeat_bytes (y < special_row ? special_bytes : UINT_MAX);
}
