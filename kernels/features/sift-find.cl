/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SIFT's scale space, and the extrema of its differences (Lowe 2004). */

#include "features/bits.h"
#include "features/keypoint.h"

#define LAYERS 3 /* that are searched in each octave */
#define BLURS (LAYERS + 3)
#define EDGE 5 /* pixels at each side that are not searched */
#define MAX_MOVES 5

/* Between two rows, a quarter of the way from @near to @far. */
INLINE Floats
blend_rows (global const uchar *near, global const uchar *far, int x, int width)
{
  FloatLanes edge;

  if (x >= 0 && x + LANES <= width)
    return 0.75f * to_floats (load_bytes (near + x)) + 0.25f * to_floats (load_bytes (far + x));
  FOR_EACH_LANE (i, LANES)
    edge.lane[i] =
        0.75f * near[clamp (x + i, 0, width - 1)] + 0.25f * far[clamp (x + i, 0, width - 1)];
  return edge.vector;
}

/* Doubles the size, interpolating linearly. */
kernel void
enlarge (INPUT (source), OUTPUT (target))
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_STEP (x, y, source.width, target.height, LANES) {
    global const uchar *near = row (source, y / 2);
    global const uchar *far = row (source, clamp (y / 2 + y % 2 * 2 - 1, 0, source.height - 1));
    Floats middle = 0.75f * blend_rows (near, far, x, source.width);
    FloatLanes even = { middle + 0.25f * blend_rows (near, far, x - 1, source.width) };
    FloatLanes odd = { middle + 0.25f * blend_rows (near, far, x + 1, source.width) };

    UNROLLED (part, 2) {
      FloatLanes mixed;

      UNROLLED (i, LANES)
        mixed.lane[i] = (i % 2 ? odd : even).lane[(part * LANES + i) / 2];
      store_float_span (target, 2 * x + part * LANES, y, mixed.vector);
    }
  }
}

/* The rows of @source have room for 2 LANES more values. */
kernel void
halve (INPUT (source), OUTPUT (target))
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    global const float *line = ROW (float, source, 2 * y) + 2 * x;
    Floats first = LOAD (Floats, global, line), second = LOAD (Floats, global, line + LANES);

    store_float_span (target, x, y, (Floats) (first.even, second.even));
  }
}

/* The blurs of one octave. They have one stride, and room for LANES more values in each row. */
typedef struct {
  global const float *blurs[BLURS];
  int pitch, width, height;
} Octave;

INLINE Floats
differences_at (const Octave *octave, int layer, int at)
{
  return LOAD (Floats, global, octave->blurs[layer + 1] + at) -
      LOAD (Floats, global, octave->blurs[layer] + at);
}

static void
load_cube (const Octave *octave, int3 place, Cube *cube)
{
  UNROLLED (i, 27) {
    int at = (place.y + i / 3 % 3 - 1) * octave->pitch + place.x + i % 3 - 1;

    cube->at[i / 9][i / 3 % 3][i % 3] =
        octave->blurs[place.z + i / 9][at] - octave->blurs[place.z + i / 9 - 1][at];
  }
}

INLINE uint
extreme_bits (Floats here, Floats least, Floats most, float threshold, Ints inside)
{
  return lane_bits (to_chars (
      ((here > threshold & here >= most) | (here < -threshold & here <= least)) & inside));
}

/* A bit for each lane that is an extremum within its layer, and straight above and below. */
INLINE uint
find_candidates (const Octave *octave, int layer, int at, float threshold, Ints inside)
{
  Floats here = differences_at (octave, layer, at);
  Floats below = differences_at (octave, layer - 1, at),
         above = differences_at (octave, layer + 1, at);
  Floats most = greater (below, above), least = lesser (below, above);

  if (!extreme_bits (here, least, most, threshold, inside))
    return 0;
  UNROLLED (i, 9) {
    Floats other = differences_at (octave, layer, at + (i / 3 - 1) * octave->pitch + i % 3 - 1);

    most = greater (most, other);
    least = lesser (least, other);
  }
  return extreme_bits (here, least, most, threshold, inside);
}

/* Moves @place, whose z is a layer, to the sample nearest the extremum. False if it has none. */
static bool
locate (const Octave *octave, int3 *place, Fit *fit)
{
  for (int moves = 0; moves < MAX_MOVES; moves++) {
    Cube cube;

    load_cube (octave, *place, &cube);
    if (moves == 0 && !is_peak (&cube, cube.at[1][1][1] > 0 ? 1 : -1))
      return false;
    *fit = fit_quadratic (&cube);
    if (farthest (fit->offset) < 0.5f)
      return true;
    if (!(farthest (fit->offset) < octave->width + octave->height))
      return false;
    *place += convert_int3_rte (fit->offset);
    if (place->z < 1 || place->z > LAYERS || min (place->x, place->y) < EDGE ||
        place->x >= octave->width - EDGE || place->y >= octave->height - EDGE)
      return false;
  }
  return false;
}

INLINE bool
lies_on_edge (const Fit *fit, float ratio)
{
  float trace = fit->xx + fit->yy, determinant = fit->xx * fit->yy - fit->xy * fit->xy;

  return determinant <= 0 || trace * trace * ratio >= (ratio + 1) * (ratio + 1) * determinant;
}

/* Octave -1 is the enlarged picture. */
kernel void
find (INPUT (a), INPUT (b), INPUT (c), INPUT (d), INPUT (e), INPUT (f), int number, float sigma,
    float contrast, float edge_ratio, LIST (keypoints))
{
  OPEN (a);
  OPEN (b);
  OPEN (c);
  OPEN (d);
  OPEN (e);
  OPEN (f);
  OPEN_LIST (keypoints);
  const Octave octave = { { ROW (float, a, 0), ROW (float, b, 0), ROW (float, c, 0),
                              ROW (float, d, 0), ROW (float, e, 0), ROW (float, f, 0) },
    a.stride / 4, a.width, a.height };
  float threshold = floor (0.5f * contrast / LAYERS * 255), pixel = (1 << (number + 1)) / 2.0f;

  FOR_EACH_STEP (x, y, a.width - 2 * EDGE, a.height - 2 * EDGE, LANES) {
    Ints inside = lane_numbers () < a.width - 2 * EDGE - x;
    uint candidates[LAYERS];

    UNROLLED (i, BLURS)
      fetch_early ((global const uchar *) (octave.blurs[i] + (y + EDGE + 2) * octave.pitch + x));
    UNROLLED (i, LAYERS)
      candidates[i] =
          find_candidates (&octave, i + 1, (y + EDGE) * octave.pitch + x + EDGE, threshold, inside);

    for (int i = 0; i < LAYERS; i++) {
      FOR_EACH_BIT (lane, candidates[i]) {
        int3 place = (int3) (x + EDGE + lane, y + EDGE, i + 1);
        Fit fit;

        if (!locate (&octave, &place, &fit) || fabs (fit.value) / 255 * LAYERS < contrast ||
            lies_on_edge (&fit, edge_ratio))
          continue;

        float3 exact = convert_float3 (place) + fit.offset;
        int packed = (number & 255) | place.z << 8 | (int) rint ((fit.offset.z + 0.5f) * 255) << 16;

        add_keypoint (keypoints,
            (Keypoint){ exact.x * pixel, exact.y * pixel,
                2 * sigma * exp2 (exact.z / LAYERS) * pixel, -1, fabs (fit.value) / 255, packed });
      }
    }
  }
}
