/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fills what lies around a box, and perhaps a little of the box too. */

#include "ops/planes.h"

/* @color has channel n in byte n. @box is left, top, right and bottom. */
INLINE void
fill_plane (Planes planes, uint color, int4 box)
{
  FOR_EACH_SPAN (x, y, planes.target) {
    Ints channels = (lane_numbers () + x) % planes.channels;

    if (y < box.s1 || y >= box.s3 || x < box.s0 * planes.channels ||
        x + LANES > box.s2 * planes.channels)
      store_span (planes.target, x, y, to_bytes ((Ints) (int) color >> 8 * channels));
  }
}

/* The sources are not used. */
kernel void
fill_around (ALL_PLANES, uint4 colors, int4 box, int4 chroma_box)
{
  fill_plane (FIRST_PLANES, colors.s0, box);
  FOR_EACH_CHROMA (i)
    fill_plane (CHROMA (i), i ? colors.s2 : colors.s1, chroma_box);
}
