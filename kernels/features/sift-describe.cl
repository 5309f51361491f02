/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SIFT's orientations and descriptors. A work-group takes one keypoint, and its work-items share the
 * rows around it. Their histograms are added up as integers, so that the order does not matter. */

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

typedef union {
  Floats vector;
  float lane[LANES];
} Lanes;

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

/* This work-item's rows within @radius, as offsets from the keypoint. */
#define FOR_EACH_ROW(dy, patch, radius) \
  for (int dy = max (-(radius), 1 - (patch).y) + get_local_id (0); \
       dy <= min (radius, (patch).blur.height - 2 - (patch).y); dy += get_local_size (0))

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

  return (Gradients){ sqrt (x * x + y * y) * falloff, turns_of (x, y) };
}

/* Leaves the sum of all work-items' @bins in @total. */
INLINE void
add_up (const float *bins, int count, local int *total)
{
#if GPU
  for (int i = get_local_id (0); i < count; i += get_local_size (0))
    total[i] = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < count; i++) {
    if (bins[i] > 0)
      atomic_add (total + i, (int) (bins[i] * FIXED_ONE));
  }
  barrier (CLK_LOCAL_MEM_FENCE);
#else
  for (int i = 0; i < count; i++)
    total[i] = bins[i] * FIXED_ONE; /* a work-group is one work-item */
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
  float bins[ANGLE_BINS + 1] = { 0 };
  local int total[ANGLE_BINS];

  FOR_EACH_ROW (dy, patch, radius) {
    for (int dx = left; dx <= right; dx += LANES) {
      Gradients gradients = gradients_at (&patch, dx, dy, ANGLE_SIGMA * patch.scale);
      Lanes weights = { gradients.weight }, nearest = { gradients.turns * ANGLE_BINS + 0.5f };

      FOR_EACH_LANE (i, min (LANES, right + 1 - dx))
        bins[(int) nearest.lane[i]] += weights.lane[i];
    }
  }
  bins[0] += bins[ANGLE_BINS];
  add_up (bins, ANGLE_BINS, total);
  if (get_local_id (0) == 0)
    write_angles (total, angles + keypoint.slot * MAX_ANGLES);
}

/* A descriptor's histogram has a ring of cells around it, and a last direction that stands for the
 * first, so that a sample can always be spread over two bins along each axis. Each bin holds its own
 * cell's share and, in the next lanes, those of the three cells to the right and below. */
#define SIDE (CELLS + 1)
typedef struct {
  float4 bins[SIDE * SIDE * (DIRECTIONS + 1)];
} Histogram;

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
  Ints inside = column > 0 & column < SIDE & line > 0 & line < SIDE & lane_numbers () < count;
  Floats direction = gradients.turns * DIRECTIONS;
  Ints c = to_ints (inside ? column : 0), r = to_ints (inside ? line : 0);
  Ints d = to_ints (inside ? direction : 0);
  Floats rightwards = column - to_floats (c), downwards = line - to_floats (r);
  Floats weight = inside ? gradients.weight : 0;
  Floats later = inside ? weight * (direction - to_floats (d)) : 0;
  Lanes shares[] = { { (1 - rightwards) * (1 - downwards) }, { rightwards * (1 - downwards) },
    { (1 - rightwards) * downwards }, { rightwards * downwards } };
  Lanes to_this = { weight - later }, to_next = { later };
  union {
    Ints vector;
    int lane[LANES];
  } bin = { (r * SIDE + c) * (DIRECTIONS + 1) + (d & (DIRECTIONS - 1)) };

  UNROLLED (i, LANES) {
    float4 share =
        (float4) (shares[0].lane[i], shares[1].lane[i], shares[2].lane[i], shares[3].lane[i]);

    histogram->bins[bin.lane[i]] += share * to_this.lane[i];
    histogram->bins[bin.lane[i] + 1] += share * to_next.lane[i];
  }
}

INLINE float
gather_bin (const Histogram *histogram, int r, int c, int direction)
{
  const int right = DIRECTIONS + 1, down = SIDE * right;
  const float4 *bin = histogram->bins + r * down + c * right + direction;

  return bin[down + right].s0 + bin[down].s1 + bin[right].s2 + bin[0].s3;
}

INLINE void
write_descriptor (local const int *bins, global float *descriptor)
{
  float squares = 0, clipped_squares = 0;

  for (int i = 0; i < LENGTH; i++)
    squares += (float) bins[i] * bins[i];

  float clip = CLIP * sqrt (squares);

  for (int i = 0; i < LENGTH; i++)
    clipped_squares += min ((float) bins[i], clip) * min ((float) bins[i], clip);

  float gain = NORM / max (sqrt (clipped_squares), FLT_EPSILON);

  for (int i = get_local_id (0); i < LENGTH; i += get_local_size (0))
    descriptor[i] = min ((int) (min ((float) bins[i], clip) * gain + 0.5f), 255);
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
  Histogram histogram = { { 0 } };
  float bins[LENGTH];
  local int total[LENGTH];

  FOR_EACH_ROW (dy, patch, radius) {
    float2 range = narrow (narrow (widest, cosine, -dy * sine, reach), sine, dy * cosine, reach);
    int right = floor (range.y);

    for (int dx = ceil (range.x); dx <= right; dx += LANES) {
      Gradients gradients = gradients_at (&patch, dx, dy, cell * CELLS / 2);
      Floats across = to_floats (lane_numbers () + dx);

      gradients.turns += gradients.turns < turns ? (Floats) (1 - turns) : (Floats) -turns;
      spread_span (&histogram, gradients, across * cosine + (reach - dy * sine),
          across * sine + (reach + dy * cosine), right + 1 - dx);
    }
  }
  for (int i = 0; i < CELLS * CELLS; i++) {
    UNROLLED (d, DIRECTIONS)
      bins[i * DIRECTIONS + d] = gather_bin (&histogram, i / CELLS, i % CELLS, d);
    bins[i * DIRECTIONS] += gather_bin (&histogram, i / CELLS, i % CELLS, DIRECTIONS);
  }
  add_up (bins, LENGTH, total);
  write_descriptor (total, descriptors + keypoint.slot * LENGTH);
}
