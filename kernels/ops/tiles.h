/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A work-group for each tile of each plane: see gst/ops/gstcltiles.h.
 *
 *   TILE_PLANES    the planes among the arguments
 *   TILE_CHANNELS  those of the first source, or 0 if the program is for any number */

#include "ops/words.h"
#include "ops/workspace.h"
#include "pixel.h"

typedef struct {
  Plane source, target;
  int plane; /* its number */
  int x, y, columns, rows; /* in values of the target; empty beyond a narrow plane */
  int border;
  global const uchar *black; /* a row of a constant border */
  SHARED uchar *workspace;
} Tile;

#define PLANE_ARGUMENTS(n) INPUT (source##n), OUTPUT (target##n)
#if TILE_PLANES == 1
#define ALL_PLANE_ARGUMENTS PLANE_ARGUMENTS (0)
#define PLANE_OF_GROUP 0
#define PICK(plane, name, part) name##0##part
#elif TILE_PLANES == 2
#define ALL_PLANE_ARGUMENTS PLANE_ARGUMENTS (0), PLANE_ARGUMENTS (1)
#define PLANE_OF_GROUP ((int) get_group_id (1) >= tiling.s2)
#define PICK(plane, name, part) (plane == 0 ? name##0##part : name##1##part)
#else
#define ALL_PLANE_ARGUMENTS PLANE_ARGUMENTS (0), PLANE_ARGUMENTS (1), PLANE_ARGUMENTS (2)
#define PLANE_OF_GROUP ((int) get_group_id (1) >= tiling.s2) + ((int) get_group_id (1) >= tiling.s3)
#define PICK(plane, name, part) \
  (plane == 0 ? name##0##part : plane == 1 ? name##1##part : name##2##part)
#endif

/* A kernel's arguments end with TILES, and it starts with OPEN_TILE (name). */
#define TILES \
  ALL_PLANE_ARGUMENTS, global const uchar *restrict black_rows, int8 tiling, SHARED uint4 *workspace
#define OPEN_OF_PLANE(plane, name) \
  open_plane (PICK (plane, name, _buffer) ? PICK (plane, name, _buffer) : name##0##_buffer, \
      PICK (plane, name, _shape))
#define OPEN_TILE(name) \
  const int name##_plane = PLANE_OF_GROUP; \
  const Tile name = open_tile (OPEN_OF_PLANE (name##_plane, source), \
      OPEN_OF_PLANE (name##_plane, target), name##_plane, black_rows, tiling, workspace)

INLINE Tile
open_tile (Plane source, Plane target, int plane, global const uchar *black_rows, int8 tiling,
    SHARED uint4 *workspace)
{
  if (TILE_CHANNELS > 0)
    source.channels = plane == 0 ? TILE_CHANNELS : TILE_PLANES == 2 ? 2 : 1;

  int x = get_group_id (0) * tiling.s0;
  int y = (get_group_id (1) - (plane == 0 ? 0 : plane == 1 ? tiling.s2 : tiling.s3)) * tiling.s1;
  int columns = clamp (row_length (target) - x, 0, tiling.s0);
  size_t slot = WORKSPACE_SLOT;
  Tile tile = { source, target, plane, x, y, columns,
    columns > 0 ? min (target.height - y, tiling.s1) : 0, tiling.s4, black_rows + plane * tiling.s5,
    (SHARED uchar *) workspace + slot * tiling.s6 };

  return tile;
}

/* @size is not negative. */
INLINE int
round_up (uint size, uint step)
{
  return (size + step - 1) / step * step;
}

/* This tile's part of an argument that has a value for each plane. */
INLINE int
of_plane (Tile tile, int4 values)
{
  return tile.plane == 0 ? values.s0 : tile.plane == 1 ? values.s1 : values.s2;
}

#if LANES >= 4
/* The same for four channels of each plane, repeated across the lanes. */
INLINE Floats
channels_of_plane (Tile tile, float16 values)
{
  float4 channels = tile.plane == 0 ? values.s0123 : tile.plane == 1 ? values.s4567 : values.s89ab;
  union {
    Floats vector;
    float4 pixel[LANES / 4];
  } repeated;

  UNROLLED (i, LANES / 4)
    repeated.pixel[i] = channels;
  return repeated.vector;
}
#endif

/* The work-items of a group share out the steps of a loop. On a CPU there is only one. On a GPU
 * each has few steps, and a compiler that unrolled them would first divide to count them. */
#if GPU
#define SHARE(dimension, i, count, step) \
  _Pragma ("unroll 1") for (int i = get_local_id (dimension) * (step); i < (count); \
                            i += (int) get_local_size (dimension) * (step))
#define GROUP_SIZE ((int) (get_local_size (0) * get_local_size (1)))
#define ITEM ((int) (get_local_id (1) * get_local_size (0) + get_local_id (0)))
#define SHARE_ITEMS(i, count) _Pragma ("unroll 1") for (int i = ITEM; i < (count); i += GROUP_SIZE)
#define wait_for_group() barrier (SHARED_FENCE)
#else
#define SHARE(dimension, i, count, step) for (int i = 0; i < (count); i += (step))
#define wait_for_group()
#endif
#define SHARE_COLUMNS(x, count, step) SHARE (0, x, count, step)
#define SHARE_ROWS(y, count, step) SHARE (1, y, count, step)

/* A kernel may define this first, for a border of its own. */
#ifndef TILE_BORDER_INDEX
#define TILE_BORDER_INDEX border_index
#endif

/* Any row of the source, also beyond its edges. */
INLINE global const uchar *
source_row (Tile tile, int y)
{
  int index = TILE_BORDER_INDEX (y, tile.source.height, tile.border);

  return index < 0 ? tile.black : row (tile.source, index);
}

#if GPU
typedef global const uchar *Row;
typedef const Row SHARED *RowList;

#define LISTED_AT_ONCE 8

/* Lists @count source rows from @y on in @room, which spares loops over them the border. The last
 * is repeated LISTED_AT_ONCE times, for those that read ahead. */
INLINE RowList
list_rows (Tile tile, SHARED void *room, int y, int count)
{
  Row SHARED *rows = (Row SHARED *) room;

  SHARE_ITEMS (i, count + LISTED_AT_ONCE)
    rows[i] = source_row (tile, y + min (i, count - 1));
  wait_for_group ();
  return rows;
}
#endif

/* Divides by @channels, which is from 1 to 4. */
INLINE int
to_pixels (uint values, int channels)
{
  return channels == 3 ? values / 3 : values >> (channels / 2);
}

/* The value of a source row that stands for value @x, which may be beyond its ends. A constant
 * border gives ~channel, which is negative. */
INLINE int
source_column (Tile tile, int x)
{
  const int margin = 1024; /* pixels: more than any window reaches, to divide a positive number */
  int channels = tile.source.channels;
  int pixel = to_pixels (x + margin * channels, channels) - margin;
  int index = TILE_BORDER_INDEX (pixel, tile.source.width, tile.border);
  int channel = x - pixel * channels;

  return index < 0 ? ~channel : index * channels + channel;
}

/* The byte of the row @values at what source_column gave. */
INLINE uchar
source_byte (Tile tile, global const uchar *values, int column)
{
  return column < 0 ? tile.black[~column] : values[column];
}
