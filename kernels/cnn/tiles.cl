/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Units on a GPU. A work-group mixes a tile of TILE_WIDTH x TILE_HEIGHT pixels into local memory,
 * and then filters all of it but the rim. Groups of channels lie side by side along x. */

#define MIXED local
#include "cnn/collect.h"
#include "cnn/unit.h"

#define TILE_PIXELS (TILE_WIDTH * TILE_HEIGHT)
#define QUADS_ACROSS ((TILE_WIDTH - 2) / QUAD)
#define QUADS_DOWN ((TILE_HEIGHT - 2) / QUAD)

/* A work-item's pixels are this far apart, so that its neighbours' pixels are next to them. */
#define SPACING (TILE_PIXELS / PIXELS)

typedef struct {
  int2 origin; /* of the rim */
  int2 size; /* of the tensor */
  int group;
  local Floats *mixed; /* [vector][y][x] */
} Tile;

INLINE Tile
open_tile (int2 size, local Floats *mixed)
{
  int groups = get_num_groups (0) / cover (size.x, TILE_WIDTH - 2);
  int column = get_group_id (0) / groups;
  Tile tile = { (int2) (column * (TILE_WIDTH - 2), get_group_id (1) * (TILE_HEIGHT - 2)) - 1, size,
    get_group_id (0) % groups, mixed };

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
  return (uint) point.x < (uint) size.x && (uint) point.y < (uint) size.y;
}

/* The filter sees zeros beyond the tensor's edges. */
INLINE void
keep_mixed (Tile tile, int first, const Sums *sums)
{
  UNROLLED (p, PIXELS) {
    int pixel = first + p * SPACING;
    bool inside = is_within (position (tile, pixel), tile.size);

    UNROLLED (v, VECTORS)
      tile.mixed[v * TILE_PIXELS + pixel] = inside ? sums->vector[p][v] : (Floats) 0;
  }
}

INLINE void
filter_tile (Tile tile, global const Weights *weights, int inputs, const Targets *targets)
{
  const uint quads = QUADS_ACROSS * QUADS_DOWN;

  for (uint item = get_local_id (0); item < quads * VECTORS; item += get_local_size (0)) {
    int v = item / quads;
    int2 corner = QUAD * (int2) (item % quads % QUADS_ACROSS, item % quads / QUADS_ACROSS);
    int2 point = tile.origin + 1 + corner;
    local const Floats *rows[QUAD_REACH];

    if (!is_within (point, tile.size))
      continue;
    UNROLLED (y, QUAD_REACH)
      rows[y] = tile.mixed + v * TILE_PIXELS + (corner.y + y) * TILE_WIDTH;

    Filter filter = load_filter (weights, inputs, v);
    Quad quad = filter_quad (&filter, rows, corner.x, targets->least);
    store_quad (targets, tile.size, point.x, point.y, tile.group * VECTORS + v, &quad);
  }
}

kernel void
run_unit (TENSOR (source), UNIT_ARGUMENTS)
{
  local Floats mixed[VECTORS * TILE_PIXELS];
  const Tensor source = OPEN_TENSOR (source);
  const Tile tile = open_tile (source_shape.xy, mixed);
  const int inputs = source_shape.z;
  OPEN_TARGETS (targets);

  weights += first_row + tile.group * group_rows (inputs);
  for (int first = get_local_id (0); first < SPACING; first += get_local_size (0)) {
    int places[PIXELS];
    Sums sums;

    UNROLLED (p, PIXELS) {
      int2 point = clamp (position (tile, first + p * SPACING), (int2) 0, tile.size - 1);

      places[p] = locate (source, point.x, point.y, 0);
    }
    mix_tensor (&sums, source, places, weights);
    keep_mixed (tile, first, &sums);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  filter_tile (tile, weights, inputs, &targets);
}

INLINE float4
load_pixel (Plane picture, int2 point)
{
  if (!is_within (point, (int2) (picture.width, picture.height)))
    return 0;
#if ALIGNMENT >= 4
  return convert_float4 (ROW (uchar4, picture, point.y)[point.x]);
#else
  return convert_float4 (vload4 (point.x, row (picture, point.y)));
#endif
}

INLINE void
run_stem (Sums *stem, Plane picture, Tile tile, int first, global const Weights *weights)
{
  start_sums (stem, weights++);
  for (int y = 0; y < SIDE; y++) {
    UNROLLED (x, SIDE) {
      UNROLLED (p, PIXELS) {
        int2 centre = 2 * position (tile, first + p * SPACING);
        float4 pixel = load_pixel (picture, centre + (int2) (x, y) - 1);

        add_weighted (stem, p, pixel.x, weights);
        add_weighted (stem, p, pixel.y, weights + 1);
        add_weighted (stem, p, pixel.z, weights + 2);
      }
      weights += COLORS;
    }
  }
}

/* The stem and the unit after it. @size is that of the stem's result. */
kernel void
run_first_unit (INPUT (picture), int2 size, UNIT_ARGUMENTS)
{
  local Floats mixed[VECTORS * TILE_PIXELS];
  const Tile tile = open_tile (size, mixed);
  global const Weights *own = weights + first_row + tile.group * group_rows (GROUP);
  OPEN (picture);
  OPEN_TARGETS (targets);

  for (int first = get_local_id (0); first < SPACING; first += get_local_size (0)) {
    Sums stem, sums;

    run_stem (&stem, picture, tile, first, weights);
    mix_stem (&sums, &stem, own);
    keep_mixed (tile, first, &sums);
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  filter_tile (tile, own, GROUP, &targets);
}
