/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces areas of up to three planes by the means of a grid of cells.
 *
 * gather turns each row of an area's cells into one line of the area's full width, and spread
 * blends those lines down the area. Constants: MAX_CELLS. */

#include "pixel.h"

/* A cell's mean is that of this many samples across and down. */
#define SAMPLES 8

#define MAX_CHANNELS 4
#define TAPS 4

/* These two are those of gstclhide.c, which describes them. */

typedef struct {
  int plane;
  int x, y, width, height;
  int columns, rows;
  int left, right;
  int first_line;
} Grid;

typedef struct {
  int grid;
  int left, top, right, bottom;
} Piece;

INLINE int
within (int value, int low, int high)
{
  return value < low ? low : value > high ? high : value;
}

INLINE Plane
choose (Plane first, Plane second, Plane third, int index)
{
  return index == 0 ? first : index == 1 ? second : third;
}

/* The cells that make up a pixel, along one axis. */
typedef struct {
  int cell[TAPS];
  float weight[TAPS];
} Blend;

/* A cubic B-spline through @count cells, or the nearest alone. @scale is cells for each pixel. */
INLINE Blend
blend_at (int pixel, float scale, int count, int smooth)
{
  float place = (pixel + 0.5f) * scale + (smooth ? 0.5f : 0.0f);
  int whole = (int) place;
  float t = place - whole, s = 1 - t;
  Blend blend = { .weight = { 0, 0, 1, 0 } };

  if (smooth) {
    blend.weight[0] = s * s * s * (1.0f / 6);
    blend.weight[1] = t * t * (0.5f * t - 1) + 2.0f / 3;
    blend.weight[2] = s * s * (0.5f * s - 1) + 2.0f / 3;
    blend.weight[3] = t * t * t * (1.0f / 6);
  }
  UNROLLED (i, TAPS)
    blend.cell[i] = within (whole + i - 2, 0, count - 1);
  return blend;
}

/* Where sample @index of a side's cells lies. Cells beyond the plane repeat its edge. */
INLINE int
sample_place (int start, int size, int cells, int index, int limit)
{
  return within (start + (2 * index + 1) * size / (2 * SAMPLES * cells), 0, limit - 1);
}

INLINE float
cell_mean (Plane plane, Grid grid, int column, int line, int channel)
{
  int places[SAMPLES], sum = 0;

  UNROLLED (i, SAMPLES) {
    int x = sample_place (grid.x, grid.width, grid.columns, column * SAMPLES + i, plane.width);

    places[i] = x * plane.channels + channel;
  }
  UNROLLED (j, SAMPLES) {
    global const uchar *values = row (
        plane, sample_place (grid.y, grid.height, grid.rows, line * SAMPLES + j, plane.height));

    UNROLLED (i, SAMPLES)
      sum += values[places[i]];
  }
  return sum * (1.0f / (SAMPLES * SAMPLES));
}

/* A group for each row of cells of each grid. In YUY2 and UYVY a channel of luma is averaged with
 * the other one, which @partners names. */
kernel void
gather (INPUT (first), INPUT (second), INPUT (third), OUTPUT (lines), global const Grid *grids,
    int smooth, uint partners)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  OPEN (lines);
  local float means[MAX_CELLS * MAX_CHANNELS];
  const Grid grid = grids[get_group_id (1)];
  const Plane plane = choose (first, second, third, grid.plane);
  int line = get_group_id (0), channels = plane.channels;
  int n_means = line < grid.rows ? grid.columns * channels : 0;

  for (int i = get_local_id (0); i < n_means; i += get_local_size (0))
    means[i] = cell_mean (plane, grid, i / channels, line, i % channels);
  barrier (CLK_LOCAL_MEM_FENCE);

  float scale = (float) grid.columns / grid.width;

  for (int x = grid.left + get_local_id (0); n_means && x < grid.right; x += get_local_size (0)) {
    Blend blend = blend_at (x - grid.x, scale, grid.columns, smooth);

    for (int channel = 0; channel < channels; channel++) {
      int partner = partners >> 8 * channel & 0xff;
      float twice = 1;

      UNROLLED (i, TAPS) {
        local const float *cell = means + blend.cell[i] * channels;

        twice += blend.weight[i] * (cell[channel] + cell[partner]);
      }
      row (lines, grid.first_line + line)[(x - grid.left) * channels + channel] = twice * 0.5f;
    }
  }
}

/* Along x, a group for each band of a piece's rows; along y, the pieces. */
kernel void
spread (OUTPUT (first), OUTPUT (second), OUTPUT (third), INPUT (lines), global const Grid *grids,
    int smooth, int n_grids)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  OPEN (lines);
  const Piece piece = ((global const Piece *) (grids + n_grids))[get_group_id (1)];
  const Grid grid = grids[piece.grid];
  const Plane plane = choose (first, second, third, grid.plane);
  int length = (piece.right - piece.left) * plane.channels;
  int band = cover (piece.bottom - piece.top, get_num_groups (0));
  int top = piece.top + get_group_id (0) * band, bottom = within (top + band, 0, piece.bottom);
  float scale = (float) grid.rows / grid.height;

  for (int y = top + get_local_id (1); y < bottom; y += get_local_size (1)) {
    Blend blend = blend_at (y - grid.y, scale, grid.rows, smooth);
    global uchar *target = row (plane, y) + piece.left * plane.channels;
    global const uchar *source =
        row (lines, grid.first_line) + (piece.left - grid.left) * plane.channels;

    for (int x = get_local_id (0) * LANES; x < length; x += get_local_size (0) * LANES) {
      /* One work-item may as well write some values twice. */
      int start = !GPU && length >= LANES && x > length - LANES ? length - LANES : x;
      Floats sum = 0.5f;

      UNROLLED (i, TAPS) {
        global const uchar *values = source + blend.cell[i] * lines.stride + start;

        sum += blend.weight[i] *
            to_floats (length - start >= LANES ? load_bytes (values)
                                               : load_some_bytes (values, length - start));
      }
      if (length - start >= LANES)
        STORE (Bytes, global, target + start, to_bytes (to_ints (sum)));
      else
        store_some_bytes (target + start, to_bytes (to_ints (sum)), length - start);
    }
  }
}
