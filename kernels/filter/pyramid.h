/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What halving and doubling a picture have in common. The first plane has CHANNELS and the others
 * CHROMA_CHANNELS: being constants, they turn the picking of lanes into shuffles. */

#include "ops/window.h"

/* The lanes that hold whole pixels. */
INLINE int
used_lanes (int channels)
{
  return LANES / channels * channels;
}

INLINE void
store_pixels (Tile tile, int x, int y, Bytes values, int channels)
{
  int count = min (used_lanes (channels), tile.columns - x);
  global uchar *address = row (tile.target, tile.y + y) + tile.x + x;

  fetch_early (address + tile.rows * tile.target.stride);
  if (y >= tile.rows)
    return;
  if (count == LANES)
    store_aligned (address, values);
  else if (!GPU && x + LANES <= tile.columns)
    STORE (Bytes, global, address, values); /* the next step writes over the spare lane */
  else
    store_some_bytes (address, values, count);
}

/* Calls @function (tile, window, channels) with the last as a constant. */
#define WITH_CHANNELS(function, tile, window) \
  (tile.plane == 0 || CHROMA_CHANNELS == CHANNELS ? function (tile, window, CHANNELS) \
                                                  : function (tile, window, CHROMA_CHANNELS))
