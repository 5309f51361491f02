/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Units on a GPU. A work-group mixes one group of channels for a tile of TILE_WIDTH x TILE_HEIGHT
 * pixels into its workspace, and then filters all of it but the rim.
 *
 * Most tensors are too small to fill a GPU, so it is the waits for memory that count. Each step
 * therefore starts all its loads before it uses one. */

#include "ops/workspace.h"

#define TILE_PIXELS (TILE_WIDTH * TILE_HEIGHT)

/* Being odd, this keeps the filters of two vectors on different banks. */
#define MIXED_STRIDE (TILE_PIXELS + 1)
#define MIXED SHARED
#define WEIGHTS SHARED

#include "cnn/head.h"

/* The vectors of weights that a work-item loads at once. */
#define BATCH 3

#define INNER_WIDTH (TILE_WIDTH - 2)
#define INNER_HEIGHT (TILE_HEIGHT - 2)
#define QUADS_ACROSS (INNER_WIDTH / QUAD)
#define QUADS_DOWN (INNER_HEIGHT / QUAD)

/* A work-item's pixels are this far apart, so that its neighbours' pixels are next to them. */
#define SPACING (TILE_PIXELS / PIXELS)

#define SHARED_OUT(i, count) for (uint i = get_local_id (0); i < (count); i += get_local_size (0))

typedef struct {
  int2 origin; /* of the rim */
  int2 size; /* of the tensor */
  SHARED Floats *mixed; /* [vector][y][x] */
  SHARED Weights *weights;
} Tile;

/* The workspace has the mixed values, and then @rows of weights. */
INLINE Tile
open_tile (int2 size, int column, SHARED Weights *workspace, int rows)
{
  workspace += WORKSPACE_SLOT * (MIXED_STRIDE + rows);

  Tile tile = { (int2) (column * INNER_WIDTH, get_group_id (1) * INNER_HEIGHT) - 1, size,
    (SHARED Floats *) workspace, workspace + MIXED_STRIDE };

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

INLINE void
copy_weights (SHARED Weights *target, global const Weights *source, int rows)
{
  const int last = rows * VECTORS - 1, step = get_local_size (0);

  for (int first = get_local_id (0); first <= last; first += BATCH * step) {
    Floats values[BATCH];

    UNROLLED (i, BATCH)
      values[i] = ((global const Floats *) source)[min (first + i * step, last)];
    UNROLLED (i, BATCH)
      if (first + i * step <= last)
        ((SHARED Floats *) target)[first + i * step] = values[i];
  }
}

/* The filter sees zeros beyond the tensor's edges. */
INLINE void
keep_mixed (Tile tile, int first, const Sums *sums)
{
  UNROLLED (p, PIXELS) {
    int pixel = first + p * SPACING;
    bool inside = is_within (position (tile, pixel), tile.size);

    UNROLLED (v, VECTORS)
      tile.mixed[v * MIXED_STRIDE + pixel] = inside ? sums->vector[p][v] : (Floats) 0;
  }
}

/* Adds a group of channels to @sums. */
INLINE void
mix_group (Sums *sums, const Sums *values, SHARED const Weights *weights)
{
  UNROLLED (v, VECTORS) {
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values->vector[p][v].x, weights + v * LANES);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values->vector[p][v].y, weights + v * LANES + 1);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values->vector[p][v].z, weights + v * LANES + 2);
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, values->vector[p][v].w, weights + v * LANES + 3);
  }
}

/* A group of the source's channels from @block on, for the pixels from @first on. */
INLINE void
load_group (Sums *values, Tile tile, Tensor source, int first, int block)
{
  UNROLLED (p, PIXELS) {
    int2 point = clamp (position (tile, first + p * SPACING), (int2) 0, tile.size - 1);

    UNROLLED (v, VECTORS)
      values->vector[p][v] = source.data[locate (source, point.x, point.y, block + v)];
  }
}

/* Each group of the source is on its way while the one before it is mixed. With @is_needed false,
 * it only takes part in the barriers. */
INLINE void
mix_tile (Tile tile, Tensor source, global const Weights *weights, bool is_needed)
{
  Sums next;

  load_group (&next, tile, source, get_local_id (0), 0);
  copy_weights (tile.weights, weights, is_needed ? group_rows (source.blocks * LANES) : 0);
  barrier (SHARED_FENCE);
  SHARED_OUT (first, is_needed ? SPACING : 0)
  {
    Sums sums;

    if (first != get_local_id (0))
      load_group (&next, tile, source, first, 0);
    start_sums (&sums, tile.weights);
#pragma unroll 1
    for (int block = 0; block < source.blocks; block += VECTORS) {
      const Sums values = next;

      if (block + VECTORS < source.blocks)
        load_group (&next, tile, source, first, block + VECTORS);
      mix_group (&sums, &values, tile.weights + 1 + block * LANES);
    }
    keep_mixed (tile, first, &sums);
  }
  barrier (SHARED_FENCE);
}

/* Neighbouring work-items take two vectors of a quad, and then of the next quad. */
INLINE void
filter_tile (Tile tile, const Unit *unit, int group)
{
  const uint quads = QUADS_ACROSS * QUADS_DOWN;

  SHARED_OUT (item, quads * VECTORS)
  {
    uint v = item / 2 / quads * 2 + item % 2, index = item / 2 % quads;
    int2 corner = QUAD * (int2) (index % QUADS_ACROSS, index / QUADS_ACROSS);
    int2 point = tile.origin + 1 + corner;
    SHARED const Floats *rows[QUAD_REACH];

    if (!is_within (point, tile.size))
      continue;
    UNROLLED (y, QUAD_REACH)
      rows[y] = tile.mixed + v * MIXED_STRIDE + (corner.y + y) * TILE_WIDTH;

    Filter filter = load_filter (tile.weights, unit->inputs, v);
    Quad quad = filter_quad (&filter, rows, corner.x);
    store_quad (unit, point.x, point.y, group * VECTORS + v, &quad);
  }
}

kernel void
run_unit (global const Floats *restrict values, UNIT_ARGUMENTS, SHARED Weights *workspace)
{
  OPEN_UNIT (unit);
  const uint index = get_group_id (0), group = index % unit.groups;
  const Tile tile = open_tile (unit.size, index / unit.groups, workspace, group_rows (unit.inputs));

  mix_tile (tile, open_tensor (values, unit.size, unit.inputs), weights_of (&unit, group), true);
  filter_tile (tile, &unit, group);
}

INLINE void
collect_tile (Tile tile, const Head *head)
{
  SHARED_OUT (cell, INNER_WIDTH * INNER_HEIGHT)
  {
    int2 corner = (int2) (cell % INNER_WIDTH, cell / INNER_WIDTH), point = tile.origin + 1 + corner;
    SHARED const Floats *rows[SIDE];

    UNROLLED (y, SIDE)
      rows[y] = tile.mixed + (corner.y + y) * TILE_WIDTH;
    if (is_within (point, tile.size))
      collect_cell (head, tile.weights, rows, corner.x, point.x, point.y);
  }
}

kernel void
run_heads (HEAD_ARGUMENTS, SHARED Weights *workspace)
{
  OPEN_HEAD (head);
  const int most_inputs = max (inputs.x, max (inputs.y, inputs.z));
  const Tile tile = open_tile (head.source.size, head.column, workspace, group_rows (most_inputs));

  mix_tile (tile, head.source, head.weights, is_within (tile.origin + 1, tile.size));
  collect_tile (tile, &head);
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
run_stem (Sums *stem, Plane picture, Tile tile, int first, SHARED const Weights *weights)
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

/* The stem and the unit after it. */
kernel void
run_first_unit (
    INPUT (picture), global Candidates *found, UNIT_ARGUMENTS, SHARED Weights *workspace)
{
  OPEN (picture);
  OPEN_UNIT (unit);
  const uint index = get_group_id (0), group = index % unit.groups, rows = group_rows (GROUP);
  const Tile tile = open_tile (unit.size, index / unit.groups, workspace, rows + STEM_ROWS);

  copy_weights (tile.weights, weights_of (&unit, group), rows);
  copy_weights (tile.weights + rows, weights, STEM_ROWS);
  barrier (SHARED_FENCE);
  SHARED_OUT (first, SPACING)
  {
    Sums stem, sums;

    run_stem (&stem, picture, tile, first, tile.weights + rows);
    rectify (&stem);
    start_sums (&sums, tile.weights);
    mix_group (&sums, &stem, tile.weights + 1);
    keep_mixed (tile, first, &sums);
  }
  barrier (SHARED_FENCE);
  filter_tile (tile, &unit, group);
  forget_candidates (found);
}
