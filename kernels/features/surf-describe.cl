/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SURF's orientations and descriptors, from an integral image whose sums wrap around. A lane is a
 * keypoint for the first, and one of a keypoint's cells for the second. */

#include "features/keypoint.h"
#include "pixel.h"

#define SCALE_PER_SIZE (1.2f / 9)

/* This keeps a CPU's compiler from gathering into vectors, which is slower than plain loads. */
#if NATIVE_VECTORS
#define SCATTERED global const volatile
#else
#define SCATTERED global const
#endif

typedef struct {
  Floats x, y;
} Points;

/* The Haar wavelets of side 2 @reach around each point: right minus left, and lower minus upper.
 * They are 0 where they do not fit in the picture. */
INLINE Points
haar_at (Plane sums, Points points, Ints reach)
{
  const int pitch = sums.stride / sizeof (uint);
  Ints x = to_ints (points.x + 1), y = to_ints (points.y + 1); /* the nearest corner of a pixel */
  Ints fits = (x >= reach) & (y >= reach) & (x + reach < sums.width) & (y + reach < sums.height);
  IntLanes middles = { fits ? y * pitch + x : 0 }, reaches = { fits ? reach : 0 }, dx, dy;

  ROLLED (i, 0, LANES) {
    SCATTERED uint *middle = ROW (uint, sums, 0) + middles.lane[i];
    int side = reaches.lane[i];
    SCATTERED uint *top = middle - side * pitch, *bottom = middle + side * pitch;
    uint diagonal = bottom[side] - top[-side], other = bottom[-side] - top[side];

    dx.lane[i] = diagonal + other - 2 * (bottom[0] - top[0]);
    dy.lane[i] = diagonal - other - 2 * (middle[side] - middle[-side]);
  }
  return (Points){ to_floats (dx.vector), to_floats (dy.vector) };
}

INLINE Floats
gaussian (Floats x, float sigma)
{
  return exp (x * x / (-2 * sigma * sigma));
}

#define ORIENT_RADIUS 6 /* in scales */
#define ORIENT_SIGMA 2.0f
#define SECTORS 72
#define WINDOW (SECTORS / 6)

/* The last pixel of each row of a disc of ORIENT_RADIUS, from the middle row out. */
constant int DISC[ORIENT_RADIUS + 1] = { 6, 5, 5, 5, 4, 3, 0 };

typedef struct {
  FloatLanes x, y;
} Sector;

/* Adds each wavelet response around the keypoints to the sector in which it points. */
INLINE void
fill_sectors (Plane sums, Points centres, Floats scale, const Floats *weights, Sector *sectors)
{
  for (int y = -ORIENT_RADIUS; y <= ORIENT_RADIUS; y++) {
    for (int x = -DISC[abs (y)]; x <= DISC[abs (y)]; x++) {
      Points points = { centres.x + (float) x * scale, centres.y + (float) y * scale };
      Points response = haar_at (sums, points, to_ints (2 * scale + 0.5f));
      Floats weight = weights[abs (x)] * weights[abs (y)];
      Sector own = { { response.x * weight }, { response.y * weight } };
      Ints nearest = to_ints (turns_of (response.x, response.y) * SECTORS);
      IntLanes numbers = { nearest < SECTORS ? nearest : 0 };

      ROLLED (i, 0, LANES) {
        sectors[numbers.lane[i]].x.lane[i] += own.x.lane[i];
        sectors[numbers.lane[i]].y.lane[i] += own.y.lane[i];
      }
    }
  }
}

/* The direction of the longest sum of WINDOW sectors in a row, in degrees. */
INLINE Floats
find_angles (const Sector *sectors)
{
  Points window = { 0, 0 }, best = window;
  Floats longest = 0;

  for (int k = 0; k < SECTORS + WINDOW; k++) {
    window.x += sectors[k % SECTORS].x.vector;
    window.y += sectors[k % SECTORS].y.vector;
    if (k < WINDOW)
      continue;
    window.x -= sectors[k - WINDOW].x.vector;
    window.y -= sectors[k - WINDOW].y.vector;

    Floats square = window.x * window.x + window.y * window.y;

    best.x = square > longest ? window.x : best.x;
    best.y = square > longest ? window.y : best.y;
    longest = greater (longest, square);
  }

  Floats angles = 360 * turns_of (best.x, best.y);

  return angles < 360 ? angles : 0;
}

kernel void
orient (INPUT (sums), global const Keypoint *keypoints, int count, global float *angles)
{
  OPEN (sums);
  Floats weights[ORIENT_RADIUS + 1];

  UNROLLED (i, ORIENT_RADIUS + 1)
    weights[i] = gaussian (i, ORIENT_SIGMA);
  FOR_EACH_STEP (first, only, count, 1, LANES) {
    Sector sectors[SECTORS] = { 0 };
    FloatLanes x, y, size;

    ROLLED (i, 0, LANES) {
      Keypoint keypoint = keypoints[min (first + i, count - 1)];

      x.lane[i] = keypoint.x;
      y.lane[i] = keypoint.y;
      size.lane[i] = keypoint.size;
    }
    fill_sectors (
        sums, (Points){ x.vector, y.vector }, size.vector * SCALE_PER_SIZE, weights, sectors);

    FloatLanes found = { find_angles (sectors) };

    FOR_EACH_LANE (i, min (count - first, LANES))
      angles[keypoints[first + i].slot] = found.lane[i];
  }
}

#define SIDE 4 /* cells along each side of a descriptor */
#define CELLS (SIDE * SIDE)
#define SAMPLES 5 /* along each side of a cell */
#define DESCRIBE_SIGMA 3.3f

/* The samples of cells along one axis: their distances from the keypoint, in scales. */
typedef struct {
  Floats offsets[SAMPLES], weights[SAMPLES];
} Axis;

INLINE Axis
lay_out_axis (Ints cells)
{
  Axis axis;

  UNROLLED (i, SAMPLES) {
    axis.offsets[i] = to_floats (cells * SAMPLES + i) - (SIDE * SAMPLES - 1) / 2.0f;
    axis.weights[i] = gaussian (axis.offsets[i], DESCRIBE_SIGMA);
  }
  return axis;
}

/* The sums of dx, |dx|, dy and |dy| along the keypoint's axes. The first half is for the samples
 * whose other derivative is negative, and the second for the rest. */
#define TERMS 4

typedef struct {
  FloatLanes halves[2][TERMS];
} Cells;

INLINE void
add_sample (Cells *cells, Floats dx, Floats dy)
{
  const Floats terms[TERMS] = { dx, greater (dx, -dx), dy, greater (dy, -dy) };

  UNROLLED (i, TERMS) {
    Floats other = i < TERMS / 2 ? dy : dx;

    cells->halves[0][i].vector += other < 0 ? terms[i] : 0;
    cells->halves[1][i].vector += other < 0 ? 0 : terms[i];
  }
}

INLINE Cells
sum_up_cells (Plane sums, Keypoint keypoint, float angle, const Axis *ahead, const Axis *aside)
{
  const float scale = keypoint.size * SCALE_PER_SIZE;
  const float cosine = cospi (angle / 180), sine = sinpi (angle / 180);
  const int reach = max (scale + 0.5f, 1.0f);
  Cells cells = { 0 };

  for (int j = 0; j < SAMPLES; j++) {
    UNROLLED (i, SAMPLES) {
      Floats u = ahead->offsets[i] * scale, v = aside->offsets[j] * scale;
      Points points = { keypoint.x + u * cosine - v * sine, keypoint.y + u * sine + v * cosine };
      Points response = haar_at (sums, points, reach);
      Floats weight = ahead->weights[i] * aside->weights[j];

      add_sample (&cells, weight * (response.x * cosine + response.y * sine),
          weight * (response.y * cosine - response.x * sine));
    }
  }
  return cells;
}

INLINE float4
terms_of (const FloatLanes *terms, int lane)
{
  return (
      float4) (terms[0].lane[lane], terms[1].lane[lane], terms[2].lane[lane], terms[3].lane[lane]);
}

kernel void
describe (INPUT (sums), global const Keypoint *keypoints, int count, global const float *angles,
    global float4 *descriptors, int extended)
{
  OPEN (sums);

  /* A work-item keeps to its cells, which on a CPU are all of them. */
  const Ints own = lane_numbers () + (int) get_global_id (0) * LANES;
  const Axis ahead = lay_out_axis (own % SIDE), aside = lay_out_axis (own / SIDE);

  FOR_EACH_STEP (first, n, CELLS, count, LANES) {
    Keypoint keypoint = keypoints[n];
    Cells cells = sum_up_cells (sums, keypoint, angles[keypoint.slot], &ahead, &aside);
    global float4 *values = descriptors + (keypoint.slot * CELLS + first << extended);

    ROLLED (i, 0, LANES) {
      float4 low = terms_of (cells.halves[0], i), high = terms_of (cells.halves[1], i);

      values[i << extended] = extended ? low : low + high;
      if (extended)
        values[2 * i + 1] = high;
    }
  }
}

/* Gives each descriptor, of @length vectors, a length of 1. */
kernel void
scale_to_unit (global float4 *descriptors, int count, int length)
{
  FOR_EACH_CELL (n, only, count, 1) {
    global float4 *values = descriptors + n * length;
    float4 squares = FLT_MIN;

    for (int i = 0; i < length; i++)
      squares += values[i] * values[i];

    float gain = rsqrt (squares.x + squares.y + squares.z + squares.w);

    for (int i = 0; i < length; i++)
      values[i] *= gain;
  }
}
