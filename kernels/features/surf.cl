/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SURF (Bay, Ess, Tuytelaars and Van Gool 2008), from an integral image whose sums wrap around. */

#include "features/bits.h"
#include "features/keypoint.h"

#define FILTERS 4 /* in each octave, of which the middle two are searched */
#define SCALE_PER_SIZE (1.2f / 9)
#define XY_WEIGHT 0.9f

/* The side of a box filter: 9, 15, 21, 27 in the first octave, then 15, 27, 39, 51. */
INLINE int
filter_size (int octave, int layer)
{
  return 3 * ((layer + 1 << (octave + 1)) + 1);
}

/* The pixels at each edge at which the octave's largest filter does not fit. */
INLINE int
margin_of (int octave)
{
  return filter_size (octave, FILTERS - 1) / 2;
}

/* The sums of boxes that reach @left, @top, @right and @bottom from (x, y), edges included. */
INLINE Ints
box_sums (Plane sums, int x, int y, int left, int top, int right, int bottom)
{
  global const uint *upper = ROW (uint, sums, y + top) + x;
  global const uint *lower = ROW (uint, sums, y + bottom + 1) + x;

  return as_ints (LOAD (Uints, global, lower + right + 1) - LOAD (Uints, global, lower + left) -
      LOAD (Uints, global, upper + right + 1) + LOAD (Uints, global, upper + left));
}

INLINE Floats
hessian_at (Plane sums, int x, int y, int size)
{
  int lobe = size / 3, end = size / 2, side = lobe - 1, inner = lobe / 2;
  Floats xx = to_floats (box_sums (sums, x, y, -end, -side, end, side) -
      3 * box_sums (sums, x, y, -inner, -side, inner, side));
  Floats yy = to_floats (box_sums (sums, x, y, -side, -end, side, end) -
      3 * box_sums (sums, x, y, -side, -inner, side, inner));
  Floats xy = XY_WEIGHT *
      to_floats (box_sums (sums, x, y, -lobe, -lobe, -1, -1) +
          box_sums (sums, x, y, 1, 1, lobe, lobe) - box_sums (sums, x, y, 1, -lobe, lobe, -1) -
          box_sums (sums, x, y, -lobe, 1, -1, lobe));
  float area = size * size;

  return (xx * yy - xy * xy) * (1 / (area * area));
}

/* @responses has FILTERS rows for each sampled row inside the margin. They hold every column, as
 * neighbouring ones cost less than sampled ones. All rows have room for LANES more values. */
kernel void
respond (INPUT (sums), OUTPUT (responses), int octave)
{
  OPEN (sums);
  OPEN (responses);
  int margin = margin_of (octave);

  FOR_EACH_SPAN (x, y, responses) {
    STORE (Floats, global, ROW (float, responses, y) + x,
        hessian_at (
            sums, margin + x, margin + (y / FILTERS << octave), filter_size (octave, y % FILTERS)));
  }
}

kernel void
find (INPUT (responses), int octave, float threshold, LIST (keypoints))
{
  OPEN (responses);
  OPEN_LIST (keypoints);
  int step = 1 << octave, columns = responses.width - 2 * step;

  FOR_EACH_STEP (x, cell, columns, 2 * (responses.height / FILTERS - 2), LANES) {
    int y = cell / 2 + 1, layer = cell % 2 + 1;
    global const float *line = ROW (float, responses, y *FILTERS + layer) + x + step;

    fetch_early ((global const uchar *) line + FILTERS * responses.stride);

    Floats here = LOAD (Floats, global, line);
    Floats beside =
        greater (LOAD (Floats, global, line - step), LOAD (Floats, global, line + step));
    Ints sampled = (lane_numbers () + x & step - 1) == 0;

    FOR_EACH_BIT (lane,
        lane_bits (to_chars (sampled & here > threshold & here >= beside)) &
            low_bits (columns - x)) {
      Cube cube;

      UNROLLED (i, 27) {
        int down = (i / 3 % 3 - 1) * FILTERS + i / 9 - 1;

        cube.at[i / 9][i / 3 % 3][i % 3] =
            line[down * (responses.stride / 4) + (int) lane + (i % 3 - 1) * step];
      }
      if (!is_peak (&cube, 1))
        continue;

      Fit fit = fit_quadratic (&cube);
      int index = farthest (fit.offset) < 1 ? reserve (keypoints, 1) : -1;
      float size = filter_size (octave, layer) + fit.offset.z * 6 * step;

      if (index >= 0) {
        ITEMS (Keypoint, keypoints)
        [index] = (Keypoint){ margin_of (octave) + x + lane + (1 + fit.offset.x) * step,
          margin_of (octave) + (y + fit.offset.y) * step, size, -1, cube.at[1][1][1], octave };
      }
    }
  }
}

/* The Haar wavelets of side 2 @reach around a point: right minus left, and lower minus upper. They
 * are 0 where they do not fit in the picture. */
INLINE float2
haar_at (Plane sums, float2 point, int reach)
{
  int x = (int) (point.x + 1), y = (int) (point.y + 1); /* the nearest corner of a pixel */

  if (x < reach || y < reach || x + reach >= sums.width || y + reach >= sums.height)
    return 0;

  global const uint *top = ROW (uint, sums, y - reach) + x, *middle = ROW (uint, sums, y) + x;
  global const uint *bottom = ROW (uint, sums, y + reach) + x;
  uint diagonal = bottom[reach] - top[-reach], other = bottom[-reach] - top[reach];

  return (float2) ((int) (diagonal + other - 2 * (bottom[0] - top[0])),
      (int) (diagonal - other - 2 * (middle[reach] - middle[-reach])));
}

#define ORIENT_RADIUS 6 /* in scales */
#define ORIENT_SIGMA 2.0f
#define SECTORS 72
#define WINDOW (SECTORS / 6)

/* A Gaussian's values at @first, @first + 1, and so on. */
INLINE void
fill_gaussian (float *weights, int count, float first, float sigma)
{
  UNROLLED (i, count)
    weights[i] = exp ((first + i) * (first + i) / (-2 * sigma * sigma));
}

/* The last pixel of each row of a disc of ORIENT_RADIUS, from the middle row out. */
constant int DISC[ORIENT_RADIUS + 1] = { 6, 5, 5, 5, 4, 3, 0 };
#define DISC_SAMPLES 113

/* Adds each wavelet response around the keypoint to the sector in which it points. */
INLINE void
fill_sectors (Plane sums, Keypoint keypoint, const float *weights, float2 *sectors)
{
  float scale = keypoint.size * SCALE_PER_SIZE;
  float xs[DISC_SAMPLES + LANES] = { 0 }, ys[DISC_SAMPLES + LANES] = { 0 };
  int numbers[DISC_SAMPLES + LANES], n = 0;

  for (int y = -ORIENT_RADIUS; y <= ORIENT_RADIUS; y++) {
    for (int x = -DISC[abs (y)]; x <= DISC[abs (y)]; x++, n++) {
      float2 point = (float2) (keypoint.x + x * scale, keypoint.y + y * scale);
      float2 response =
          haar_at (sums, point, 2 * scale + 0.5f) * (weights[abs (x)] * weights[abs (y)]);

      xs[n] = response.x;
      ys[n] = response.y;
    }
  }
  for (int i = 0; i < DISC_SAMPLES; i += LANES) {
    Floats turns = turns_of (LOAD (Floats, private, xs + i), LOAD (Floats, private, ys + i));

    STORE (Ints, private, numbers + i, to_ints (turns * SECTORS));
  }
  for (int i = 0; i < DISC_SAMPLES; i++)
    sectors[numbers[i] < SECTORS ? numbers[i] : 0] += (float2) (xs[i], ys[i]);
}

/* The direction of the longest sum of the wavelet responses in any sixth of a turn. */
kernel void
orient (INPUT (sums), global const Keypoint *keypoints, int count, global float *angles)
{
  OPEN (sums);
  float weights[ORIENT_RADIUS + 1];

  fill_gaussian (weights, ORIENT_RADIUS + 1, 0, ORIENT_SIGMA);
  FOR_EACH_CELL (i, only, count, 1) {
    Keypoint keypoint = keypoints[i];
    float2 sectors[SECTORS] = { 0 }, window = 0, best = 0;

    fill_sectors (sums, keypoint, weights, sectors);
    for (int k = 0; k < SECTORS + WINDOW; k++) {
      window += sectors[k % SECTORS] - (k >= WINDOW ? sectors[k - WINDOW] : 0);
      if (k >= WINDOW && dot (window, window) > dot (best, best))
        best = window;
    }

    float angle = 360 * turns_of (best.x, best.y).s0;

    angles[keypoint.slot] = angle < 360 ? angle : 0;
  }
}

#define CELLS 4 /* along each side of a descriptor */
#define CELL_SAMPLES 5
#define SAMPLES (CELLS * CELL_SAMPLES)
#define DESCRIBE_SIGMA 3.3f

/* The sums of dx, |dx|, dy and |dy| along the keypoint's axes. The low half is for the samples
 * whose other derivative is negative, and the high half for the rest. */
INLINE float8
describe_cell (Plane sums, Keypoint keypoint, float2 ahead, const float *weights, int cell)
{
  float scale = keypoint.size * SCALE_PER_SIZE;
  float2 aside = (float2) (-ahead.y, ahead.x);
  float8 total = 0;

  for (int y = cell / CELLS * CELL_SAMPLES; y < (cell / CELLS + 1) * CELL_SAMPLES; y++) {
    UNROLLED (i, CELL_SAMPLES) {
      int x = cell % CELLS * CELL_SAMPLES + i;
      float2 offset = (x - (SAMPLES - 1) / 2.0f) * ahead + (y - (SAMPLES - 1) / 2.0f) * aside;
      float2 response = weights[x] * weights[y] *
          haar_at (
              sums, (float2) (keypoint.x, keypoint.y) + offset * scale, max (scale + 0.5f, 1.0f));
      float dx = dot (response, ahead), dy = dot (response, aside);
      float4 values = (float4) (dx, fabs (dx), dy, fabs (dy));
      int4 is_low = (float4) (dy, dy, dx, dx) < 0;

      total += (float8) (is_low ? values : 0, is_low ? 0 : values);
    }
  }
  return total;
}

kernel void
describe (INPUT (sums), global const Keypoint *keypoints, int count, global const float *angles,
    global float4 *descriptors, int extended)
{
  OPEN (sums);
  int length = CELLS * CELLS << extended;
  float weights[SAMPLES];

  fill_gaussian (weights, SAMPLES, (1 - SAMPLES) / 2.0f, DESCRIBE_SIGMA);
  FOR_EACH_CELL (i, only, count, 1) {
    Keypoint keypoint = keypoints[i];
    float half_turns = angles[keypoint.slot] / 180;
    float2 ahead = (float2) (cospi (half_turns), sinpi (half_turns));
    global float4 *descriptor = descriptors + keypoint.slot * length;
    float squares = FLT_MIN;

    for (int cell = 0; cell < CELLS * CELLS; cell++) {
      float8 total = describe_cell (sums, keypoint, ahead, weights, cell);

      if (extended) {
        descriptor[2 * cell] = total.lo;
        descriptor[2 * cell + 1] = total.hi;
      } else {
        descriptor[cell] = total.lo + total.hi;
      }
    }
    for (int k = 0; k < length; k++)
      squares += dot (descriptor[k], descriptor[k]);
    for (int k = 0; k < length; k++)
      descriptor[k] *= rsqrt (squares);
  }
}
