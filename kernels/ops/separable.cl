/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pass down the columns into lines in the workspace, and a pass along those.
 *
 *   BAND                        the rows of a tile on a CPU
 *   SMOOTH                      the weights are symmetric, positive, and add up to 1
 *   FLOAT_SOURCE, FLOAT_TARGET  floats in place of bytes */

#if !SMOOTH || FLOAT_SOURCE || FLOAT_TARGET
#define FLOAT_LEVELS 1
#endif

#include "levels.h"
#include "ops/tiles.h"

/* Both lists of weights are given by their middle, and an even one ends with a 0. */
typedef struct {
  global const float *across, *down;
  int x_radius, y_radius;
  Floats deltas;
} Filter;

/* As on the host. */
typedef struct {
  int4 across, down, x_radii, y_radii;
} Places;

#if FLOAT_SOURCE
typedef float Value;
#else
typedef uchar Value;
#endif

#if GPU
#include "ops/separable-blocks.h"
#if !FLOAT_SOURCE && !FLOAT_TARGET && SMOOTH
#include "ops/separable-small.h"
#endif
#else
#include "ops/separable-rows.h"
#endif

kernel void
separable (global const float *restrict weights, Places places, float16 deltas, TILES)
{
  OPEN_TILE (tile);
  Filter filter = { weights + of_plane (tile, places.across),
    weights + of_plane (tile, places.down), of_plane (tile, places.x_radii),
    of_plane (tile, places.y_radii), SMOOTH ? (Floats) 0 : channels_of_plane (tile, deltas) };

  filter_tile (tile, filter);
}
