/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Units on a GPU. A work-group mixes one group of channels for a tile of TILE_WIDTH x TILE_HEIGHT
 * pixels into local memory, and then filters all of it but the rim.
 *
 * Most tensors are too small to fill a GPU, so it is the waits for memory that count. Each step
 * therefore starts all its loads before it uses one.
 *
 *   WEIGHT_ROWS  the room for weights in local memory; 0 leaves them in global memory */

#define TILE_PIXELS (TILE_WIDTH * TILE_HEIGHT)

/* Being odd, this keeps the filters of two vectors on different banks, where there is room. */
#define MIXED_STRIDE (TILE_PIXELS + (WEIGHT_ROWS > 0))
#define MIXED local

#if WEIGHT_ROWS
#define WEIGHTS local
#else
#define WEIGHTS global
#endif

#include "cnn/head.h"

#define INNER_WIDTH (TILE_WIDTH - 2)
#define INNER_HEIGHT (TILE_HEIGHT - 2)
#define QUADS_ACROSS (INNER_WIDTH / QUAD)
#define QUADS_DOWN (INNER_HEIGHT / QUAD)

/* A work-item's pixels are this far apart, so that its neighbours' pixels are next to them. */
#define SPACING (TILE_PIXELS / PIXELS)

#define SHARED_OUT(i, count) for (uint i = get_local_id (0); i < (count); i += get_local_size (0))

typedef struct {
  Floats mixed[VECTORS * MIXED_STRIDE]; /* [vector][y][x] */
#if WEIGHT_ROWS
  Weights weights[WEIGHT_ROWS];
#endif
} Room;

typedef struct {
  int2 origin; /* of the rim */
  int2 size; /* of the tensor */
  local Room *room;
} Tile;

INLINE Tile
open_tile (int2 size, int column, local Room *room)
{
  Tile tile = { (int2) (column * INNER_WIDTH, get_group_id (1) * INNER_HEIGHT) - 1, size, room };

  return tile;
}

INLINE int2
position (Tile tile, int pixel)
{
  return tile.origin + (int2) ((uint) pixel % TILE_WIDTH, (uint) pixel / TILE_WIDTH);
}

INLINE bool
is_within (int2 point, int2 size)
{
  return ((uint) point.x < (uint) size.x) & ((uint) point.y < (uint) size.y);
}

/* Brings @rows of weights near, to the row @place of the room. A barrier must follow. */
INLINE WEIGHTS const Weights *
fetch_weights (Tile tile, int place, global const Weights *weights, int rows)
{
#if WEIGHT_ROWS
  local Floats *near = (local Floats *) (tile.room->weights + place);
  const int last = rows * VECTORS - 1, batch = 3;

  for (int first = get_local_id (0); first <= last; first += batch * get_local_size (0)) {
    Floats values[3];

    UNROLLED (i, 3)
      values[i] = ((global const Floats *) weights)[min (first + i * (int) get_local_size (0), last)];
    UNROLLED (i, 3)
      if (first + i * (int) get_local_size (0) <= last)
        near[first + i * get_local_size (0)] = values[i];
  }
  return tile.room->weights + place;
#else
  return weights;
#endif
}

/* The filter sees zeros beyond the tensor's edges. */
INLINE void
keep_mixed (Tile tile, int first, const Sums *sums)
{
  UNROLLED (p, PIXELS) {
    int pixel = first + p * SPACING;
    bool inside = is_within (position (tile, pixel), tile.size);

    UNROLLED (v, VECTORS)
      tile.room->mixed[v * MIXED_STRIDE + pixel] = inside ? sums->vector[p][v] : (Floats) 0;
  }
}

/* Adds a group of channels to @sums. */
INLINE void
mix_vectors (Sums *sums, Floats values[PIXELS][VECTORS], WEIGHTS const Weights *weights)
{
  UNROLLED (v, VECTORS) {
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values[p][v].x, weights + v * LANES);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values[p][v].y, weights + v * LANES + 1);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values[p][v].z, weights + v * LANES + 2);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values[p][v].w, weights + v * LANES + 3);
  }
}

/* Adds a group of the source's channels, from the block at @data on, to @sums. */
INLINE void
mix_group (Sums *sums, global const Floats *data, int width, const int *places,
    WEIGHTS const Weights *weights)
{
  Floats values[PIXELS][VECTORS];

  UNROLLED (v, VECTORS)
    UNROLLED (p, PIXELS)
      values[p][v] = data[places[p] + v * width];
  mix_vectors (sums, values, weights);
}

INLINE void
mix_tile (Tile tile, Tensor source, WEIGHTS const Weights *weights)
{
  SHARED_OUT (first, SPACING) {
    int places[PIXELS];
    Sums sums;

    UNROLLED (p, PIXELS) {
      int2 point = clamp (position (tile, first + p * SPACING), (int2) 0, tile.size - 1);

      places[p] = locate (source, point.x, point.y, 0);
    }
    start_sums (&sums, weights);
#if AHEAD == 1
    Floats next[PIXELS][VECTORS], values[PIXELS][VECTORS];
    UNROLLED (v, VECTORS)
      UNROLLED (p, PIXELS)
        next[p][v] = source.data[places[p] + v * source.width];
#pragma unroll 1
    for (int block = 0; block < source.blocks; block += VECTORS) {
      UNROLLED (v, VECTORS)
        UNROLLED (p, PIXELS)
          values[p][v] = next[p][v];
      if (block + VECTORS < source.blocks)
      UNROLLED (v, VECTORS)
        UNROLLED (p, PIXELS)
          next[p][v] = source.data[places[p] + (block + VECTORS + v) * source.width];
      mix_vectors (&sums, values, weights + 1 + block * LANES);
    }
#else
#pragma unroll 1
    for (int block = 0; block < source.blocks; block += VECTORS) {
      mix_group (&sums, source.data + block * source.width, source.width, places,
          weights + 1 + block * LANES);
    }
#endif
    keep_mixed (tile, first, &sums);
  }
}

/* Neighbouring work-items take two vectors of a quad, and then of the next quad. */
INLINE void
filter_tile (Tile tile, WEIGHTS const Weights *weights, int inputs, int group, const Targets *targets)
{
  const uint quads = QUADS_ACROSS * QUADS_DOWN;

  SHARED_OUT (item, quads * VECTORS) {
    uint v = item / 2 / quads * 2 + item % 2, index = item / 2 % quads;
    int2 corner = QUAD * (int2) (index % QUADS_ACROSS, index / QUADS_ACROSS);
    int2 point = tile.origin + 1 + corner;
    local const Floats *rows[QUAD_REACH];

    if (!is_within (point, tile.size))
      continue;
    UNROLLED (y, QUAD_REACH)
      rows[y] = tile.room->mixed + v * MIXED_STRIDE + (corner.y + y) * TILE_WIDTH;

    Filter filter = load_filter (weights, inputs, v);
    Quad quad = filter_quad (&filter, rows, corner.x);
    store_quad (targets, tile.size, point.x, point.y, group * VECTORS + v, &quad);
  }
}

kernel void
run_unit (TENSOR (source), int groups, UNIT_ARGUMENTS)
{
  local Room room;
  const int inputs = source_shape.z, group = (uint) get_group_id (0) % groups;
  const Tile tile = open_tile (source_shape.xy, (uint) get_group_id (0) / groups, &room);
  WEIGHTS const Weights *own = fetch_weights (
      tile, 0, weights + first_row + group * group_rows (inputs), group_rows (inputs));
  OPEN_TARGETS (targets);

  barrier (CLK_LOCAL_MEM_FENCE);
  mix_tile (tile, OPEN_TENSOR (source), own);
  barrier (CLK_LOCAL_MEM_FENCE);
  filter_tile (tile, own, inputs, group, &targets);
}

INLINE void
collect_tile (Tile tile, const Head *head, WEIGHTS const Weights *weights)
{
  SHARED_OUT (cell, INNER_WIDTH * INNER_HEIGHT) {
    int2 corner = (int2) (cell % INNER_WIDTH, cell / INNER_WIDTH), point = tile.origin + 1 + corner;
    local const Floats *rows[SIDE];

    UNROLLED (y, SIDE)
      rows[y] = tile.room->mixed + (corner.y + y) * TILE_WIDTH;
    if (is_within (point, tile.size))
      collect_cell (head, weights, rows, corner.x, point.x, point.y);
  }
}

kernel void
run_heads (HEAD_ARGUMENTS)
{
  local Room room;
  OPEN_HEAD (head);
  const Tile tile = open_tile ((int2) (head.source.width, head.source.height), head.column, &room);
  const bool is_needed = is_within (tile.origin + 1, tile.size);
  WEIGHTS const Weights *own = fetch_weights (
      tile, 0, head.weights, is_needed ? group_rows (head.source.blocks * LANES) : 0);

  barrier (CLK_LOCAL_MEM_FENCE);
  if (is_needed)
    mix_tile (tile, head.source, own);
  barrier (CLK_LOCAL_MEM_FENCE);
  collect_tile (tile, &head, own);
}

/* Black outside the picture. It does not branch, so that the loads can overlap. */
INLINE uint
load_pixel (Plane picture, int2 point)
{
  int2 size = (int2) (picture.width, picture.height), nearest = clamp (point, (int2) 0, size - 1);
  uint pixel = as_uint (load_aligned (row (picture, nearest.y) + nearest.x * LANES));

  return is_within (point, size) ? pixel : 0;
}

INLINE void
run_stem (Sums *stem, Plane picture, Tile tile, int first, WEIGHTS const Weights *weights)
{
  uint pixels[PIXELS][TAPS];

  UNROLLED (p, PIXELS) {
    int2 corner = 2 * position (tile, first + p * SPACING) - 1;

    UNROLLED (tap, TAPS)
      pixels[p][tap] = load_pixel (picture, corner + (int2) (tap % SIDE, tap / SIDE));
  }
  start_sums (stem, weights++);
  UNROLLED (tap, TAPS) {
    UNROLLED (p, PIXELS) {
      float4 pixel = convert_float4 (as_uchar4 (pixels[p][tap]));

      add_weighted (stem, p, pixel.x, weights + tap * COLORS);
      add_weighted (stem, p, pixel.y, weights + tap * COLORS + 1);
      add_weighted (stem, p, pixel.z, weights + tap * COLORS + 2);
    }
  }
}

/* The stem and the unit after it. @size is that of the stem's result. */
kernel void
run_first_unit (INPUT (picture), int2 size, global Candidates *found, int groups, UNIT_ARGUMENTS)
{
  local Room room;
  const int group = (uint) get_group_id (0) % groups;
  const Tile tile = open_tile (size, (uint) get_group_id (0) / groups, &room);
  WEIGHTS const Weights *stem_weights = fetch_weights (tile, 0, weights, STEM_ROWS);
  WEIGHTS const Weights *own = fetch_weights (
      tile, STEM_ROWS, weights + first_row + group * group_rows (GROUP), group_rows (GROUP));
  OPEN (picture);
  OPEN_TARGETS (targets);

  barrier (CLK_LOCAL_MEM_FENCE);
  SHARED_OUT (first, SPACING) {
    Sums stem, sums;

    run_stem (&stem, picture, tile, first, stem_weights);
    rectify (&stem);
    start_sums (&sums, own);
    mix_vectors (&sums, stem.vector, own + 1);
    keep_mixed (tile, first, &sums);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  filter_tile (tile, own, GROUP, group, &targets);
  forget_candidates (found);
}
