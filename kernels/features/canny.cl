/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Canny's edges, up to the masks of strong and weak ridges.
 *
 * L2  1 to measure the gradient as dx^2 + dy^2, and 0 as |dx| + |dy| */

#define BORDER BORDER_REPLICATE
#define MARGIN 0

#include "features/field.h"
#include "features/runs.h"

/* A slope holds the gradient's magnitude above its direction. Outside the picture it is 0. */
#define DIRECTION_BITS 2
enum {
  ACROSS,
  DOWN,
  FALLING,
  RISING
};

/* It is stored as a Slope, and worked on as a Sum. */
#if APERTURE == 3 && !L2
typedef short Slope;
#define Slopes Shorts
#define to_slopes to_shorts
typedef Value Sum;
#define Sums Values
#define to_sums to_values
#else
typedef int Slope, Sum;
#define Slopes Ints
#define to_slopes to_ints
#define Sums Ints
#define to_sums to_ints
#endif

#define TAN_22_5 27146u /* OpenCV's value, in units of 2^-16 */

INLINE Sums
slopes_of (Values dx, Values dy)
{
  Values run = greater (dx, -dx), rise = greater (dy, -dy);
  Uints wide_run = GPU ? to_uints (run) : to_uints (to_ushorts (run));
  Values shallow = to_values (wide_run * TAN_22_5 >> 16);
  Values direction = (dx ^ dy) < (Value) 0 ? (Values) RISING : (Values) FALLING;
  Sums a = to_sums (run), b = to_sums (rise);

  direction = rise > shallow + run + run ? (Values) DOWN : direction;
  direction = rise <= shallow ? (Values) ACROSS : direction;
  return (L2 ? a * a + b * b : a + b) << DIRECTION_BITS | to_sums (direction);
}

/* The field starts one pixel before the tile at (@left, @top). */
INLINE void
measure (Plane picture, int left, int top, SHARED Slope *field)
{
  SHARE_CELLS (column, first, FIELD_WIDTH, FIELD_HEIGHT, ROWS) {
    int x = left + column - 1;
    Sums inside = to_sums (as_uints (lane_numbers () + x) < (uint) picture.width);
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
          to_slopes (slopes_of (x_derivative (&window), y_derivative (&window)) &
              ((uint) y < (uint) picture.height ? inside : (Sums) 0)));
    }
  }
}

INLINE Sums
slopes_at (SHARED const Slope *middle, int x, int y)
{
  return to_sums (LOAD (Slopes, SHARED, middle + y * FIELD_WIDTH + x));
}

/* Whether each slope is the steepest along its direction. Of two equal ones in a row or a column
 * the first counts. */
INLINE Sums
is_ridge (SHARED const Slope *at)
{
  const Sum directions = (1 << DIRECTION_BITS) - 1, level = directions + 1;
  Sums here = slopes_at (at, 0, 0), direction = here & directions;
  Sums falling = greater (slopes_at (at, -1, -1), slopes_at (at, 1, 1));
  Sums rising = greater (slopes_at (at, 1, -1), slopes_at (at, -1, 1));
  Sums across = greater (slopes_at (at, -1, 0), slopes_at (at, 1, 0) - level);
  Sums down = greater (slopes_at (at, 0, -1), slopes_at (at, 0, 1) - level);
  Sums rival = direction == (Sum) FALLING ? falling : rising;

  rival = direction == (Sum) DOWN ? down : rival;
  rival = direction == (Sum) ACROSS ? across : rival;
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
      Sums magnitude = slopes_at (at, 0, 0) >> DIRECTION_BITS;
      uint ridges = lane_bits (to_chars (is_ridge (at) & magnitude > (Sum) low));
      uint steep = lane_bits (to_chars (magnitude > (Sum) high));

      SPAN_BITS (strong, x, y) = ridges & steep;
      if (GPU)
        store_runs (weak, parents, x, y, ridges & ~steep);
      else
        SPAN_BITS (weak, x, y) = ridges & ~steep;
    }
  }
}
