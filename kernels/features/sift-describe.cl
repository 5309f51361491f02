/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SIFT's orientations and descriptors. A work-group takes one keypoint, and its work-items share
 * the pixels around it. Their histograms are added up as integers, so that the order does not
 * matter. */

#include "features/keypoint.h"
#include "pixel.h"

#define ANGLE_BINS 36
#define MAX_ANGLES (ANGLE_BINS / 2)
#define ANGLE_SIGMA 1.5f /* in scales */
#define PEAK_RATIO 0.8f

#define CELLS 4 /* along each side of a descriptor */
#define DIRECTIONS 8
#define LENGTH (CELLS * CELLS * DIRECTIONS)
#define CELL_SIZE 3.0f /* in scales */
#define CLIP 0.2f
#define NORM 512

#define FIXED_ONE 1024 /* a bin can hold 2 million grey levels */
#define ROWS_AHEAD 6

/* A keypoint in the pixels of its blur, whose rows have room for LANES more values. */
typedef struct {
  Plane blur;
  int x, y;
  float scale;
} Patch;

INLINE Patch
open_patch (Keypoint keypoint, Plane first, Plane second, Plane third)
{
  int layer = keypoint.octave >> 8 & 255;
  float per_pixel = 2.0f / (1 << ((char) keypoint.octave + 1));

  first.data = layer == 1 ? first.data : layer == 2 ? second.data : third.data;
  return (Patch){ first, rint (keypoint.x * per_pixel), rint (keypoint.y * per_pixel),
    keypoint.size * per_pixel / 2 };
}

/* This work-item's rows within @radius, and its spans of a row, as offsets from the keypoint. */
#define FOR_EACH_ROW(dy, patch, radius) \
  for (int dy = max (-(radius), 1 - (patch).y) + get_local_id (1); \
       dy <= min (radius, (patch).blur.height - 2 - (patch).y); dy += get_local_size (1))
#define FOR_EACH_COLUMN(dx, left, right) \
  for (int dx = (int) (left) + LANES * get_local_id (0); dx <= (right); \
       dx += LANES * get_local_size (0))

/* This work-item's share of @count. */
#define SHARE_CELLS(i, count) \
  for (int i = get_local_id (1) * get_local_size (0) + get_local_id (0); i < (count); \
       i += get_local_size (0) * get_local_size (1))

/* e to the power of -x, within 2e-4 of itself for x from 0 to 9. */
INLINE Floats
decay (Floats x)
{
  Floats t = x / -32, power = 1 + t * (1 + t * (1 / 2.0f + t * (1 / 6.0f + t * (1 / 24.0f))));

  UNROLLED (i, 5)
    power *= power;
  return power;
}

typedef struct {
  Floats weight, turns; /* counter-clockwise */
} Gradients;

/* From offset (dx, dy) on, weighted by a Gaussian of @sigma around the keypoint. */
INLINE Gradients
gradients_at (const Patch *patch, int dx, int dy, float sigma)
{
  global const float *here = ROW (float, patch->blur, patch->y + dy) + patch->x + dx;
  int pitch = patch->blur.stride / 4;
  Floats x = LOAD (Floats, global, here + 1) - LOAD (Floats, global, here - 1);
  Floats y = LOAD (Floats, global, here - pitch) - LOAD (Floats, global, here + pitch);
  Floats across = to_floats (lane_numbers () + dx);
  Floats falloff = decay ((across * across + (float) (dy * dy)) * (0.5f / (sigma * sigma)));

  fetch_early ((global const uchar *) (here + ROWS_AHEAD * pitch));
  return (Gradients){ sqrt (x * x + y * y) * falloff, turns_of (x, y) };
}

INLINE void
clear_bins (local int *bins, int count)
{
  SHARE_CELLS (i, count)
    bins[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
}

INLINE void
add_to_bin (local int *bin, float weight)
{
#if GPU
  atomic_add (bin, (int) (weight * FIXED_ONE + 0.5f));
#else
  *bin += (int) (weight * FIXED_ONE + 0.5f); /* a work-group is one work-item */
#endif
}

INLINE float
smoothed_bin (local const int *bins, int i)
{
  const float weights[] = { 1, 4, 6, 4, 1 };
  float sum = 0;

  UNROLLED (k, 5)
    sum += weights[k] * bins[(i + k + ANGLE_BINS - 2) % ANGLE_BINS];
  return sum;
}

/* Writes an angle for each strong peak, and -1 after them. */
INLINE void
write_angles (local const int *bins, global float *angles)
{
  float smoothed[ANGLE_BINS + 2], highest = 0;
  int count = 0;

  for (int i = 0; i < ANGLE_BINS + 2; i++) {
    smoothed[i] = smoothed_bin (bins, i + ANGLE_BINS - 1);
    highest = max (highest, smoothed[i]);
  }
  for (int i = 0; i < ANGLE_BINS; i++) {
    float before = smoothed[i], here = smoothed[i + 1], after = smoothed[i + 2];

    if (here > before && here > after && here >= PEAK_RATIO * highest) {
      float bin = i + 0.5f * (before - after) / (before - 2 * here + after);
      float angle = 360 - bin * (360.0f / ANGLE_BINS);

      angles[count++] = angle >= 360 ? angle - 360 : angle;
    }
  }
  while (count < MAX_ANGLES)
    angles[count++] = -1;
}

kernel void
orient (INPUT (first), INPUT (second), INPUT (third), global const Keypoint *keypoints, int start,
    global float *angles)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  Keypoint keypoint = keypoints[start + get_group_id (0)];
  Patch patch = open_patch (keypoint, first, second, third);
  int radius = rint (3 * ANGLE_SIGMA * patch.scale);
  int left = max (-radius, 1 - patch.x), right = min (radius, first.width - 2 - patch.x);
  local int bins[ANGLE_BINS + 1]; /* the last stands for the first */

  clear_bins (bins, ANGLE_BINS + 1);
  FOR_EACH_ROW (dy, patch, radius) {
    FOR_EACH_COLUMN (dx, left, right) {
      Gradients gradients = gradients_at (&patch, dx, dy, ANGLE_SIGMA * patch.scale);
      FloatLanes weights = { gradients.weight }, nearest = { gradients.turns * ANGLE_BINS + 0.5f };

      FOR_EACH_LANE (i, min (LANES, right + 1 - dx))
        add_to_bin (bins + (int) nearest.lane[i], weights.lane[i]);
    }
  }
  barrier (CLK_LOCAL_MEM_FENCE);
  SHARE_CELLS (only, 1) {
    bins[0] += bins[ANGLE_BINS];
    write_angles (bins, angles + keypoint.slot * MAX_ANGLES);
  }
}

/* A sample is spread over two directions in each of four cells, which may lie in a ring around the
 * descriptor's own. A square is such a group of four, and a share has a value for each of them. */
#define SIDE (CELLS + 1)

/* A bin's number is its direction plus these for each step of its square. */
#define COLUMN_STEP (GPU ? DIRECTIONS : DIRECTIONS + 1)
#define ROW_STEP (COLUMN_STEP * (GPU ? 8 : SIDE))

#if GPU

/* It adds straight to the descriptor's bins. */
typedef struct {
  local int *bins;
} Histogram;

INLINE void
start_histogram (Histogram *histogram, local int *bins)
{
  histogram->bins = bins;
  clear_bins (bins, LENGTH);
}

INLINE void
add_share (Histogram *histogram, uint bin, float4 to_this, float4 to_next)
{
  const float now[] = { to_this.s0, to_this.s1, to_this.s2, to_this.s3 };
  const float next[] = { to_next.s0, to_next.s1, to_next.s2, to_next.s3 };

  UNROLLED (i, 4) {
    uint y = bin / ROW_STEP + i / 2 - 1, x = bin % ROW_STEP / COLUMN_STEP + i % 2 - 1;

    if (x < CELLS && y < CELLS) {
      local int *cell = histogram->bins + (y * CELLS + x) * DIRECTIONS;

      add_to_bin (cell + bin % DIRECTIONS, now[i]);
      add_to_bin (cell + (bin + 1) % DIRECTIONS, next[i]);
    }
  }
}

INLINE void
finish_histogram (const Histogram *histogram, local int *bins)
{
  barrier (CLK_LOCAL_MEM_FENCE);
}

#else

/* It adds whole shares, and sorts them out at the end. The last direction stands for the first. */
typedef struct {
  float4 squares[SIDE][SIDE][DIRECTIONS + 1];
} Histogram;

INLINE void
start_histogram (Histogram *histogram, local int *bins)
{
  *histogram = (Histogram){ { { { 0 } } } };
}

INLINE void
add_share (Histogram *histogram, uint bin, float4 to_this, float4 to_next)
{
  float4 *shares = histogram->squares[0][0] + bin;

  shares[0] += to_this;
  shares[1] += to_next;
}

INLINE float
gather_bin (const Histogram *histogram, int r, int c, int d)
{
  return histogram->squares[r + 1][c + 1][d].s0 + histogram->squares[r + 1][c][d].s1 +
      histogram->squares[r][c + 1][d].s2 + histogram->squares[r][c][d].s3;
}

INLINE void
finish_histogram (const Histogram *histogram, local int *bins)
{
  for (int i = 0; i < CELLS * CELLS; i++) {
    UNROLLED (d, DIRECTIONS)
      bins[i * DIRECTIONS + d] = FIXED_ONE * gather_bin (histogram, i / CELLS, i % CELLS, d);
    add_to_bin (bins + i * DIRECTIONS, gather_bin (histogram, i / CELLS, i % CELLS, DIRECTIONS));
  }
}

#endif

/* Narrows @range to the dx at which |slope dx + offset| < reach. */
INLINE float2
narrow (float2 range, float slope, float offset, float reach)
{
  float middle = -offset / slope, half_width = reach / fabs (slope);

  if (fabs (slope) < 1e-4f)
    return range;
  return (float2) (max (range.x, middle - half_width), min (range.y, middle + half_width));
}

INLINE void
spread_span (Histogram *histogram, Gradients gradients, Floats column, Floats line, int count)
{
  Ints inside =
      (column > 0) & (column < SIDE) & (line > 0) & (line < SIDE) & (lane_numbers () < count);
  Floats direction = gradients.turns * DIRECTIONS;
  Ints c = to_ints (inside ? column : 0), r = to_ints (inside ? line : 0);
  Ints d = to_ints (inside ? direction : 0);
  Floats rightwards = column - to_floats (c), downwards = line - to_floats (r);
  Floats weight = inside ? gradients.weight : 0;
  Floats later = inside ? weight * (direction - to_floats (d)) : 0;
  FloatLanes shares[] = { { (1 - rightwards) * (1 - downwards) }, { rightwards * (1 - downwards) },
    { (1 - rightwards) * downwards }, { rightwards * downwards } };
  FloatLanes to_this = { weight - later }, to_next = { later };
  IntLanes bin = { r * ROW_STEP + c * COLUMN_STEP + (d & (DIRECTIONS - 1)) };

  UNROLLED (i, LANES) {
    float4 share =
        (float4) (shares[0].lane[i], shares[1].lane[i], shares[2].lane[i], shares[3].lane[i]);

    add_share (histogram, bin.lane[i], share * to_this.lane[i], share * to_next.lane[i]);
  }
}

/* The length of the bins as a vector, with each cut off at @limit. */
INLINE float
length_up_to (local const int *bins, float limit)
{
  float16 squares = 0;

  for (int i = 0; i < LENGTH / 16; i++) {
    float16 values = convert_float16 (vload16 (i, bins));

    values = values < limit ? values : limit;
    squares += values * values;
  }

  float4 quarter = squares.lo.lo + squares.lo.hi + squares.hi.lo + squares.hi.hi;

  return sqrt (quarter.s0 + quarter.s1 + quarter.s2 + quarter.s3);
}

INLINE void
write_descriptor (local const int *bins, global float *descriptor)
{
  float clip = CLIP * length_up_to (bins, FLT_MAX);
  float gain = NORM / max (length_up_to (bins, clip), FLT_EPSILON);

  SHARE_CELLS (i, LENGTH)
    descriptor[i] = min ((int) ((bins[i] < clip ? bins[i] : clip) * gain + 0.5f), 255);
}

kernel void
describe (INPUT (first), INPUT (second), INPUT (third), global const Keypoint *keypoints, int start,
    global float *descriptors)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  Keypoint keypoint = keypoints[start + get_group_id (0)];
  Patch patch = open_patch (keypoint, first, second, third);
  float turns = 1 - keypoint.angle / 360, cell = CELL_SIZE * patch.scale, reach = SIDE / 2.0f;
  float cosine = cos (turns * TURN) / cell, sine = sin (turns * TURN) / cell;
  int radius = rint (cell * M_SQRT2_F * reach);
  float2 widest = (float2) (max (-radius, 1 - patch.x), min (radius, first.width - 2 - patch.x));
  Histogram histogram;
  local int bins[LENGTH];

  start_histogram (&histogram, bins);
  FOR_EACH_ROW (dy, patch, radius) {
    float2 range = narrow (narrow (widest, cosine, -dy * sine, reach), sine, dy * cosine, reach);
    int right = floor (range.y);

    FOR_EACH_COLUMN (dx, ceil (range.x), right) {
      Gradients gradients = gradients_at (&patch, dx, dy, cell * CELLS / 2);
      Floats across = to_floats (lane_numbers () + dx);

      gradients.turns += gradients.turns < turns ? (Floats) (1 - turns) : (Floats) -turns;
      spread_span (&histogram, gradients, across * cosine + (reach - dy * sine),
          across * sine + (reach + dy * cosine), right + 1 - dx);
    }
  }
  finish_histogram (&histogram, bins);
  write_descriptor (bins, descriptors + keypoint.slot * LENGTH);
}
