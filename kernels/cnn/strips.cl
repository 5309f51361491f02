/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Units on a CPU. A work-item walks down a strip of TILE_WIDTH columns, rim included, for up to
 * TILE_GROUPS groups of channels, and keeps the last four mixed rows of each in a ring. A group is
 * one vector, and each value of the source is broadcast straight from memory. */

/* As many sums as the registers hold. Both divide TILE_WIDTH. */
#ifdef __AVX512F__
#define PIXELS 11
#else
#define PIXELS 6
#endif

#define MIXED private
#define MIXED_STRIDE 0
#define WEIGHTS global
#include "cnn/head.h"

#define PIXEL_BYTES 4
#define LINES_AHEAD 4

/* The first strip starts mixing one column late. */
#define ROW_ROOM (TILE_WIDTH + 1)

/* The values of the picture that a row of the strip takes from one line, in whole vectors. */
#define LINE_VECTORS (((2 * ROW_ROOM + 1) * PIXEL_BYTES + LANES - 1) / LANES)

typedef Floats MixedRow[ROW_ROOM];

typedef union {
  Floats vector;
  float lane[LANES];
} Block;

typedef struct {
  int2 size; /* of the tensor */
  int left, width, top, bottom; /* without the rim */
  int start, end; /* the columns of a mixed row that lie within the tensor */
} Strip;

INLINE Strip
open_strip (int2 size, int column)
{
  int left = column * (TILE_WIDTH - 2), quads = cover (size.y, QUAD);
  Strip strip = { size, left, min (TILE_WIDTH - 2, size.x - left), QUAD * share_start (1, quads, 0),
    QUAD * share_start (1, quads, 1), left == 0, min (TILE_WIDTH, size.x - left + 1) };

  return strip;
}

INLINE bool
has_row (Strip strip, int y)
{
  return y >= 0 && y < strip.size.y;
}

INLINE void
keep_mixed (MixedRow mixed, int column, const Sums *sums)
{
  UNROLLED (p, PIXELS)
    mixed[column + p] = sums->vector[p][0];
}

/* The filter sees zeros beyond the tensor's edges. */
INLINE void
clear_outside (MixedRow mixed, Strip strip, int y)
{
  if (strip.start > 0)
    mixed[0] = 0;
  for (int column = has_row (strip, y) ? strip.end : 0; column <= strip.width + QUAD; column++)
    mixed[column] = 0;
}

INLINE int
ring_slot (int y)
{
  return (y + 1) & (QUAD_REACH - 1);
}

INLINE void
fetch_block (Tensor tensor, int x, int y, int block)
{
  if (tensor.data)
    fetch_early ((global const uchar *) (tensor.data + locate (tensor, x, y, block)));
}

/* A store waits for its line of the cache too. */
INLINE void
fetch_quad (const Unit *unit, int x, int y, int block)
{
  fetch_block (unit->pooled, x >> 1, y >> 1, block);
  UNROLLED (j, QUAD)
    UNROLLED (i, QUAD)
      fetch_block (unit->plain, x + i, y + j, block);
}

/* Ends row @y, and filters the row of quads that it completes, if any. */
INLINE void
finish_row (MixedRow *ring, Strip strip, int y, const Unit *unit, int group)
{
  int top = y - QUAD;

  clear_outside (ring[ring_slot (y)], strip, y);
  if (top < strip.top || top % QUAD)
    return;

  const Filter filter = load_filter (weights_of (unit, group), unit->inputs, 0);
  const Floats *rows[QUAD_REACH];

  UNROLLED (j, QUAD_REACH)
    rows[j] = ring[ring_slot (top - 1 + j)];
  for (int column = 0; column < strip.width; column += QUAD) {
    Quad quad = filter_quad (&filter, rows, column);

    fetch_quad (unit, strip.left + column, top + QUAD, group);
    store_quad (unit, strip.left + column, top, group, &quad);
  }
}

/* Adds a group of channels to @sums. */
INLINE void
mix_group (Sums *sums, global const Block *pixels, global const Weights *weights)
{
  /* Unrolled further, it is no faster, and takes half a second longer to build. */
#pragma unroll 2
  for (int lane = 0; lane < LANES; lane++)
    UNROLLED (p, PIXELS)
      add_weighted (sums, p, pixels[p].lane[lane], weights + lane);
}

/* The last pixels may lie beyond the row, and beyond the tensor, which has room for that. The
 * @turns calls for a row share the fetching of the next one. */
INLINE void
mix_row (MixedRow mixed, Tensor source, Strip strip, int y, global const Weights *weights, int turn,
    int turns)
{
  for (int column = strip.start; has_row (strip, y) && column < strip.end; column += PIXELS) {
    int x = strip.left - 1 + column;
    Sums sums;

    start_sums (&sums, weights);
    for (int block = 0; block < source.blocks; block++) {
      global const Floats *pixels = source.data + locate (source, x, y, block);

      if (block % turns == turn)
        UNROLLED (p, PIXELS)
          fetch_early ((global const uchar *) (pixels + source.blocks * source.size.x + p));
      mix_group (&sums, (global const Block *) pixels, weights + 1 + block * LANES);
    }
    keep_mixed (mixed, column, &sums);
  }
}

/* The groups of a work-item take turns at each row, while the cache has it. */
kernel void
run_unit (global const Floats *restrict values, UNIT_ARGUMENTS)
{
  OPEN_UNIT (unit);
  const Tensor source = open_tensor (values, unit.size, unit.inputs);
  const int parts = cover (unit.groups, TILE_GROUPS);
  const int first = get_global_id (0) % parts * TILE_GROUPS;
  const int turns = min (TILE_GROUPS, unit.groups - first);
  const Strip strip = open_strip (unit.size, get_global_id (0) / parts);
  MixedRow rings[TILE_GROUPS][QUAD_REACH];

  for (int y = strip.top - 1; y <= strip.bottom; y++) {
    for (int turn = 0; turn < turns; turn++) {
      mix_row (rings[turn][ring_slot (y)], source, strip, y, weights_of (&unit, first + turn), turn,
          turns);
      finish_row (rings[turn], strip, y, &unit, first + turn);
    }
  }
}

kernel void
run_heads (HEAD_ARGUMENTS)
{
  OPEN_HEAD (head);
  const Strip strip = open_strip (head.source.size, head.column);
  MixedRow ring[QUAD_REACH];

  if (strip.width <= 0 || strip.top == strip.bottom)
    return;
  for (int y = strip.top - 1; y <= min (strip.bottom, strip.size.y); y++) {
    const Floats *rows[SIDE];

    mix_row (ring[ring_slot (y)], head.source, strip, y, head.weights, 0, 1);
    clear_outside (ring[ring_slot (y)], strip, y);
    UNROLLED (j, SIDE)
      rows[j] = ring[ring_slot (y - 2 + j)];
    for (int column = 0; y > strip.top && column < strip.width; column++)
      collect_cell (&head, head.weights, rows, column, strip.left + column, y - 1);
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

    fetch_early (row (picture, y) + LINES_AHEAD * picture.stride + x);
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
  for (int column = strip.start; column < strip.end; column += PIXELS) {
    global const Weights *next = stem_weights;
    Sums stem, sums;

    start_sums (&stem, next++);
    ROLLED (j, 0, SIDE) {
      const float *values = lines[ring_slot (2 * y - 1 + j)].value + 2 * column * PIXEL_BYTES;

#pragma nounroll
      for (int x = 0; x < SIDE; x++, next += COLORS)
        UNROLLED (color, COLORS)
          UNROLLED (p, PIXELS)
            add_weighted (&stem, p, values[(2 * p + x) * PIXEL_BYTES + color], next + color);
    }
    rectify (&stem);
    start_sums (&sums, weights);
    /* Rolled up, the loop keeps @stem in memory, from where it is broadcast for free. */
    ROLLED (channel, 0, GROUP) {
      UNROLLED (p, PIXELS)
        add_weighted (
            &sums, p, ((const Block *) stem.vector[p])->lane[channel], weights + 1 + channel);
    }
    keep_mixed (mixed, column, &sums);
  }
}

/* The stem and the unit after it. */
kernel void
run_first_unit (INPUT (picture), global Candidates *found, UNIT_ARGUMENTS)
{
  OPEN_UNIT (unit);
  const int group = get_global_id (0) % unit.groups;
  const Strip strip = open_strip (unit.size, get_global_id (0) / unit.groups);
  MixedRow ring[QUAD_REACH];
  Line lines[QUAD_REACH];
  int next_line = 2 * (strip.top - 1) - 1;
  OPEN (picture);

  for (int y = strip.top - 1; y <= strip.bottom; y++) {
    for (; next_line <= 2 * y + 1; next_line++)
      load_line (&lines[ring_slot (next_line)], picture, strip, next_line);
    mix_stem_row (ring[ring_slot (y)], lines, strip, y, weights, weights_of (&unit, group));
    finish_row (ring, strip, y, &unit, group);
  }
  forget_candidates (found);
}
