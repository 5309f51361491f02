/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Canny's edges, up to the masks of strong and weak ridges.
 *
 * L2  1 to measure the gradient as dx^2 + dy^2, and 0 as |dx| + |dy| */

#define BORDER BORDER_REPLICATE
#define MARGIN 0

#include "features/gradient.h"
#include "features/runs.h"

/* A slope holds the gradient's magnitude above its direction. Outside the picture it is 0. */
#define DIRECTION_BITS 2
enum {
  ACROSS,
  DOWN,
  FALLING,
  RISING
};

#if APERTURE == 3 && !L2
typedef short Slope;
#define Slopes Shorts
#define to_slopes to_shorts
#else
typedef int Slope;
#define Slopes Ints
#define to_slopes to_ints
#endif

#define TAN_22_5 27146u /* OpenCV's value, in units of 2^-16 */

INLINE Slopes
slopes_of (Shorts dx, Shorts dy)
{
  Shorts run = greater (dx, -dx), rise = greater (dy, -dy);
  Shorts shallow = to_shorts (to_uints (to_ushorts (run)) * TAN_22_5 >> 16);
  Shorts direction = (dx ^ dy) < (short) 0 ? (Shorts) RISING : (Shorts) FALLING;
  Slopes a = to_slopes (run), b = to_slopes (rise);

  direction = rise > shallow + run + run ? (Shorts) DOWN : direction;
  direction = rise <= shallow ? (Shorts) ACROSS : direction;
  return (L2 ? a * a + b * b : a + b) << DIRECTION_BITS | to_slopes (direction);
}

/* The field starts one pixel before the tile at (@left, @top). */
INLINE void
measure (Plane picture, int left, int top, SHARED Slope *field)
{
  SHARE_CELLS (column, first, FIELD_WIDTH, FIELD_HEIGHT, ROWS) {
    int x = left + column - 1;
    Slopes inside = to_slopes (as_uints (lane_numbers () + x) < (uint) picture.width);
    SHARED Slope *slopes = field + first * FIELD_WIDTH + column;
    Window window;

    if (x >= picture.width) {
      FOR_EACH_ROW (i, ROWS)
        STORE (Slopes, SHARED, slopes + i * FIELD_WIDTH, (Slopes) 0);
      continue;
    }
    start_window (&window, picture, x, top + first - 1);
    FOR_EACH_ROW (i, ROWS) {
      int y = top + first + i - 1;

      slide (&window, i);
      STORE (Slopes, SHARED, slopes + i * FIELD_WIDTH,
          slopes_of (x_derivative (&window), y_derivative (&window)) &
              ((uint) y < (uint) picture.height ? inside : (Slopes) 0));
    }
  }
}

INLINE Slopes
slopes_at (SHARED const Slope *middle, int x, int y)
{
  return LOAD (Slopes, SHARED, middle + y * FIELD_WIDTH + x);
}

/* Whether each slope is the steepest along its direction. Of two equal ones in a row or a column
 * the first counts. */
INLINE Slopes
is_ridge (SHARED const Slope *at)
{
  const Slope directions = (1 << DIRECTION_BITS) - 1, level = directions + 1;
  Slopes here = slopes_at (at, 0, 0), direction = here & directions;
  Slopes falling = greater (slopes_at (at, -1, -1), slopes_at (at, 1, 1));
  Slopes rising = greater (slopes_at (at, 1, -1), slopes_at (at, -1, 1));
  Slopes across = greater (slopes_at (at, -1, 0), slopes_at (at, 1, 0) - level);
  Slopes down = greater (slopes_at (at, 0, -1), slopes_at (at, 0, 1) - level);
  Slopes rival = direction == (Slope) FALLING ? falling : rising;

  rival = direction == (Slope) DOWN ? down : rival;
  rival = direction == (Slope) ACROSS ? across : rival;
  return here - direction > rival;
}

kernel void
classify (OUTPUT (weak), global int *parents, OUTPUT (strong), INPUT (picture), int low, int high,
    SHARED int4 *fields)
{
  OPEN (weak);
  OPEN (strong);
  OPEN (picture);
  SHARED Slope *field = (SHARED Slope *) fields + field_start ();
  int left = get_group_id (0) * TILE_WIDTH, top = get_group_id (1) * TILE_HEIGHT;
  int height = min (TILE_HEIGHT, picture.height - top);

  measure (picture, left, top, field);
  barrier (SHARED_FENCE);

  SHARE_CELLS (column, first, TILE_WIDTH, height, ROWS) {
    int x = left + column;

    if (x >= weak.width * WORD)
      continue;
    FOR_EACH_ROW (i, height - first) {
      SHARED const Slope *at = field + (first + i + 1) * FIELD_WIDTH + column + 1;
      int y = top + first + i;
      Slopes magnitude = slopes_at (at, 0, 0) >> DIRECTION_BITS;
      uint ridges = lane_bits (to_chars (is_ridge (at) & magnitude > (Slope) low));
      uint steep = lane_bits (to_chars (magnitude > (Slope) high));

      SPAN_BITS (strong, x, y) = ridges & steep;
      if (GPU)
        store_runs (weak, parents, x, y, ridges & ~steep);
      else
        SPAN_BITS (weak, x, y) = ridges & ~steep;
    }
  }
}
