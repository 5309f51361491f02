/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A picture of differences or derivatives has grey chroma, and keeps its alpha or padding. */

#include "ops/lanes.h"
#include "ops/tiles.h"

#define GREY 128

/* Makes a tile of chroma. Returns what is left to make. */
INLINE Tile
clear_chroma (Tile tile)
{
  if (tile.plane > 0) {
    SHARE_ROWS (y, tile.rows, 1)
      SHARE_COLUMNS (x, tile.columns, LANES)
        store_span (tile.target, tile.x + x, tile.y + y, GREY);
    tile.columns = tile.rows = 0;
  }
  if (TILE_CHANNELS > 0)
    tile.source.channels = TILE_CHANNELS;
  return tile;
}

/* @result, but with channel @spare of @source, unless that is -1. */
INLINE Packed
keep_spare (Packed result, Packed source, int spare)
{
  uint kept = spare < 0 ? 0 : 0xffu << 8 * spare;

#if PACKED_IN_WORDS
  return (result & ~kept) | (source & kept);
#else
  return blend_bytes (result, source, repeat_bytes (kept));
#endif
}
