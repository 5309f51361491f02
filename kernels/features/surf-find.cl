/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* SURF's keypoints (Bay et al. 2008), from an integral image whose sums wrap around. */

#include "features/bits.h"
#include "features/keypoint.h"

#define FILTERS 4 /* in each octave, of which the middle two are searched */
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
    store_float_span (responses, x, y,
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
    global const float *line = ROW (float, responses, (y * FILTERS + layer)) + x + step;

    fetch_early ((global const uchar *) line + FILTERS * responses.stride);

    Floats here = LOAD (Floats, global, line);
    Floats beside =
        greater (LOAD (Floats, global, line - step), LOAD (Floats, global, line + step));
    Ints sampled = (lane_numbers () + x & step - 1) == 0 & lane_numbers () < columns - x;

    FOR_EACH_BIT (lane, lane_bits (to_chars (here > threshold & here >= beside & sampled))) {
      Cube cube;

      UNROLLED (i, 27) {
        int down = (i / 3 % 3 - 1) * FILTERS + i / 9 - 1;

        cube.at[i / 9][i / 3 % 3][i % 3] =
            line[down * (responses.stride / 4) + (int) lane + (i % 3 - 1) * step];
      }
      if (!is_peak (&cube, 1))
        continue;

      Fit fit = fit_quadratic (&cube);
      float size = filter_size (octave, layer) + fit.offset.z * 6 * step;

      if (farthest (fit.offset) < 1) {
        add_keypoint (keypoints,
            (Keypoint){ margin_of (octave) + x + lane + (1 + fit.offset.x) * step,
                margin_of (octave) + (y + fit.offset.y) * step, size, -1, cube.at[1][1][1],
                octave });
      }
    }
  }
}
