/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels that compute on whole bytes have in common. */

#include "ops/lanes.h"

/* Marks the bytes of a span that are alpha, padding or chroma: see GstCLPass. */
INLINE Bytes
special_lanes (int y, uint special_bytes, int special_row)
{
  return repeat_bytes (y < special_row ? special_bytes : UINT_MAX);
}
