/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Units on a CPU. A work-item walks down a strip of TILE_WIDTH columns, rim included, and keeps the
 * last four mixed rows in a ring that fits the first-level cache. */

#define MIXED private
#include "cnn/collect.h"
#include "cnn/unit.h"

#define PIXEL_BYTES 4

/* The values of the picture that a row of the strip takes from one line, in whole vectors. */
#define LINE_VECTORS (((2 * TILE_WIDTH + 1) * PIXEL_BYTES + LANES - 1) / LANES)

typedef Floats MixedRow[VECTORS][TILE_WIDTH];

typedef struct {
  int2 size; /* of the tensor */
  int left, width, top, bottom; /* without the rim */
  int group;
} Strip;

INLINE Strip
open_strip (int2 size)
{
  int groups = get_global_size (0) / cover (size.x, TILE_WIDTH - 2);
  int left = get_global_id (0) / groups * (TILE_WIDTH - 2);
  int quads = cover (size.y, QUAD);
  Strip strip = { size, left, min (TILE_WIDTH - 2, size.x - left), QUAD * share_start (1, quads, 0),
    QUAD * share_start (1, quads, 1), get_global_id (0) % groups };

  return strip;
}

/* The columns to mix: those of whole quads, and the rim. */
INLINE int
mixed_width (Strip strip)
{
  return cover (strip.width, QUAD) * QUAD + 2;
}

INLINE void
keep_mixed (MixedRow mixed, int column, const Sums *sums)
{
  UNROLLED (p, PIXELS)
    UNROLLED (v, VECTORS)
      mixed[v][column + p] = sums->vector[p][v];
}

/* The filter sees zeros beyond the tensor's edges. */
INLINE void
clear_outside (MixedRow mixed, Strip strip, int y)
{
  int first_outside = y < 0 || y >= strip.size.y ? 0 : strip.size.x - strip.left + 1;

  UNROLLED (v, VECTORS) {
    if (strip.left == 0)
      mixed[v][0] = 0;
    for (int column = first_outside; column < mixed_width (strip); column++)
      mixed[v][column] = 0;
  }
}

INLINE int
ring_slot (int y)
{
  return (y + 1) & (QUAD_REACH - 1);
}

/* Ends row @y, and filters the row of quads that it completes, if any. */
INLINE void
finish_row (MixedRow *ring, Strip strip, int y, global const Weights *weights, int inputs,
    const Targets *targets)
{
  int top = y - QUAD;

  clear_outside (ring[ring_slot (y)], strip, y);
  if (top < strip.top || top % QUAD)
    return;
#pragma nounroll
  for (int v = 0; v < VECTORS; v++) {
    const Filter filter = load_filter (weights, inputs, v);
    const Floats *rows[QUAD_REACH];

    UNROLLED (j, QUAD_REACH)
      rows[j] = ring[ring_slot (top - 1 + j)][v];
    for (int column = 0; column < strip.width; column += QUAD) {
      Quad quad = filter_quad (&filter, rows, column, targets->least);

      store_quad (targets, strip.size, strip.left + column, top, strip.group * VECTORS + v, &quad);
    }
  }
}

INLINE void
mix_row (MixedRow mixed, Tensor source, Strip strip, int y, global const Weights *weights)
{
  for (int column = 0; column < mixed_width (strip); column += PIXELS) {
    int places[PIXELS];
    Sums sums;

    UNROLLED (p, PIXELS)
      places[p] = locate (source, clamp (strip.left - 1 + column + p, 0, source.width - 1), y, 0);
    mix_tensor (&sums, source, places, weights);
    keep_mixed (mixed, column, &sums);
  }
}

kernel void
run_unit (TENSOR (source), UNIT_ARGUMENTS)
{
  const Tensor source = OPEN_TENSOR (source);
  const Strip strip = open_strip (source_shape.xy);
  const int inputs = source_shape.z;
  MixedRow ring[QUAD_REACH];
  OPEN_TARGETS (targets);

  weights += first_row + strip.group * group_rows (inputs);
  for (int y = strip.top - 1; y <= strip.bottom; y++) {
    if (y >= 0 && y < source.height)
      mix_row (ring[ring_slot (y)], source, strip, y, weights);
    finish_row (ring, strip, y, weights, inputs, &targets);
  }
}

typedef union {
  Floats vector[LINE_VECTORS];
  float value[LINE_VECTORS * LANES];
} Line;

/* Line @y of the picture as floats, from the first pixel that the strip's rim takes. */
INLINE void
load_line (Line *line, Plane picture, Strip strip, int y)
{
  int start = (2 * (strip.left - 1) - 1) * PIXEL_BYTES;
  int length = y < 0 || y >= picture.height ? 0 : row_length (picture);

  for (int i = 0; i < LINE_VECTORS; i++) {
    int x = start + i * LANES;

    if (x >= 0 && x + LANES <= length) {
      line->vector[i] = to_floats (load_bytes (row (picture, y) + x));
      continue;
    }
    line->vector[i] = 0;
#pragma nounroll
    for (int k = max (x, 0); k < min (x + LANES, length); k++)
      line->value[k - start] = row (picture, y)[k];
  }
}

/* @lines is a ring of the picture's lines around row @y of the stem's result. */
INLINE void
mix_stem_row (MixedRow mixed, const Line *lines, Strip strip, int y,
    global const Weights *stem_weights, global const Weights *weights)
{
  for (int column = 0; column < mixed_width (strip); column += PIXELS) {
    global const Weights *next = stem_weights;
    Sums stem, sums;

    start_sums (&stem, next++);
#pragma nounroll
    for (int j = 0; j < SIDE; j++) {
      const float *values = lines[ring_slot (2 * y - 1 + j)].value + 2 * column * PIXEL_BYTES;

#pragma nounroll
      for (int x = 0; x < SIDE; x++, next += COLORS)
        UNROLLED (color, COLORS)
          UNROLLED (p, PIXELS)
            add_weighted (&stem, p, values[(2 * p + x) * PIXEL_BYTES + color], next + color);
    }
    mix_stem (&sums, &stem, weights);
    keep_mixed (mixed, column, &sums);
  }
}

/* The stem and the unit after it. @size is that of the stem's result. */
kernel void
run_first_unit (INPUT (picture), int2 size, UNIT_ARGUMENTS)
{
  const Strip strip = open_strip (size);
  global const Weights *own = weights + first_row + strip.group * group_rows (GROUP);
  MixedRow ring[QUAD_REACH];
  Line lines[QUAD_REACH];
  int next_line = 2 * (strip.top - 1) - 1;
  OPEN (picture);
  OPEN_TARGETS (targets);

  for (int y = strip.top - 1; y <= strip.bottom; y++) {
    for (; next_line <= 2 * y + 1; next_line++)
      load_line (&lines[ring_slot (next_line)], picture, strip, next_line);
    mix_stem_row (ring[ring_slot (y)], lines, strip, y, weights, own);
    finish_row (ring, strip, y, own, GROUP, &targets);
  }
}
