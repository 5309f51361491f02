/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keypoints: peaks over place and scale, located between the samples. */

#include "features/list.h"

/* As GstCLKeypoint. @slot is its index in the arrays of angles and of descriptors. */
typedef struct {
  float x, y, size, angle, response;
  int octave;
  uint slot, unused;
} Keypoint;

INLINE void
add_keypoint (List list, Keypoint keypoint)
{
  int index = reserve (list, 1);

  if (index >= 0)
    ITEMS (Keypoint, list)[index] = keypoint;
}

#define TURN (2 * M_PI_F)

/* The samples around one: at[layer][y][x]. */
typedef struct {
  float at[3][3][3];
} Cube;

/* Whether no sample, times @sign, is greater than the middle one. */
INLINE bool
is_peak (const Cube *cube, float sign)
{
  bool peak = true;

  UNROLLED (i, 27)
    peak &= cube->at[i / 9][i / 3 % 3][i % 3] * sign <= cube->at[1][1][1] * sign;
  return peak;
}

/* The quadratic through a cube. */
typedef struct {
  float3 offset; /* of its vertex from the middle; 0 if it has none */
  float value; /* there */
  float xx, xy, yy; /* second derivatives within the layer */
} Fit;

INLINE Fit
fit_quadratic (const Cube *cube)
{
  const float (*below)[3] = cube->at[0], (*own)[3] = cube->at[1], (*above)[3] = cube->at[2];
  float twice = 2 * own[1][1];
  float xx = own[1][2] + own[1][0] - twice, yy = own[2][1] + own[0][1] - twice;
  float ss = above[1][1] + below[1][1] - twice;
  float xy = (own[2][2] - own[2][0] - own[0][2] + own[0][0]) / 4;
  float xs = (above[1][2] - above[1][0] - below[1][2] + below[1][0]) / 4;
  float ys = (above[2][1] - above[0][1] - below[2][1] + below[0][1]) / 4;
  float3 slope =
      (float3) (own[1][2] - own[1][0], own[2][1] - own[0][1], above[1][1] - below[1][1]) / 2;

  /* Cramer's rule. */
  float3 a = (float3) (xx, xy, xs), b = (float3) (xy, yy, ys), c = (float3) (xs, ys, ss);
  float determinant = dot (a, cross (b, c));
  float3 offset =
      (float3) (dot (slope, cross (b, c)), dot (slope, cross (c, a)), dot (slope, cross (a, b)));

  offset = determinant != 0 ? offset / -determinant : (float3) 0;
  return (Fit){ offset, own[1][1] + dot (slope, offset) / 2, xx, xy, yy };
}

INLINE float
farthest (float3 offset)
{
  return max (fabs (offset.x), max (fabs (offset.y), fabs (offset.z)));
}

/* The direction of each (x, y) as a share of a turn, from 0 to 1, within 3e-5. */
INLINE Floats
turns_of (Floats x, Floats y)
{
  Floats run = greater (x, -x), rise = greater (y, -y);
  Floats t = lesser (run, rise) / (greater (run, rise) + FLT_MIN), t2 = t * t;

  /* A least-maximum fit to atan (t) / TURN over 0 to 1. */
  Floats turns = t * (0.159030f + t2 * (-0.051117f + t2 * (0.023279f + t2 * -0.006205f)));

  turns = rise > run ? 0.25f - turns : turns;
  turns = x < 0 ? 0.5f - turns : turns;
  return y < 0 ? 1 - turns : turns;
}
