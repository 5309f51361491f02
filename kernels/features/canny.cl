/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Canny's edges, up to the masks of strong and weak ridges.
 *
 * L2  1 to measure the gradient as dx^2 + dy^2, and 0 as |dx| + |dy| */

#define BORDER BORDER_REPLICATE
#define MARGIN 0

#include "features/gradient.h"
#include "features/runs.h"

/* A slope holds the gradient's magnitude above its direction. Pixel (x, y) has its slope at
 * (x + 1, y + 1), inside a frame of zeros. */
#define DIRECTION_BITS 2
enum { ACROSS, DOWN, FALLING, RISING };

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

kernel void
measure (INPUT (picture), OUTPUT (slopes))
{
  OPEN (picture);
  OPEN (slopes);

  FOR_EACH_STEP (column, strip, slopes.width, cover (slopes.height, ROWS), LANES) {
    int x = column - 1, top = strip * ROWS - 1;
    Slopes inside = to_slopes (as_uints (lane_numbers () + x) < (uint) picture.width);
    Window window;

    for (int y = top - 2 * RADIUS; y < min (top + ROWS, picture.height + 1); y++) {
      if (x < picture.width)
        slide (&window, picture, x, y + RADIUS);
      if (y < top)
        continue;

      Slopes result = 0;

      if (x < picture.width && (uint) y < (uint) picture.height)
        result = slopes_of (x_derivative (&window), y_derivative (&window)) & inside;
      STORE (Slopes, global, ROW (Slope, slopes, y + 1) + column, result);
    }
  }
}

INLINE Slopes
slopes_at (Plane slopes, int x, int y)
{
  return LOAD (Slopes, global, ROW (Slope, slopes, y + 1) + x + 1);
}

/* Whether each slope is the steepest along its direction. Of two equal ones in a row or a column
 * the first counts. */
INLINE Slopes
is_ridge (Plane slopes, int x, int y)
{
  const Slope directions = (1 << DIRECTION_BITS) - 1;
  Slopes here = slopes_at (slopes, x, y), direction = here & directions;
  Slopes falling = greater (slopes_at (slopes, x - 1, y - 1), slopes_at (slopes, x + 1, y + 1));
  Slopes rising = greater (slopes_at (slopes, x + 1, y - 1), slopes_at (slopes, x - 1, y + 1));
  Slopes across = greater (
      slopes_at (slopes, x - 1, y), slopes_at (slopes, x + 1, y) - (Slope) (directions + 1));
  Slopes down = greater (
      slopes_at (slopes, x, y - 1), slopes_at (slopes, x, y + 1) - (Slope) (directions + 1));
  Slopes rival = direction == (Slope) FALLING ? falling : rising;

  rival = direction == (Slope) DOWN ? down : rival;
  rival = direction == (Slope) ACROSS ? across : rival;
  return here - direction > rival;
}

kernel void
classify (INPUT (slopes), OUTPUT (strong), OUTPUT (weak), global int *parents, int low, int high)
{
  OPEN (slopes);
  OPEN (strong);
  OPEN (weak);

  FOR_EACH_MASK_SPAN (x, y, weak) {
    Slopes magnitude = slopes_at (slopes, x, y) >> DIRECTION_BITS;
    uint ridges = lane_bits (to_chars (is_ridge (slopes, x, y) & magnitude > (Slope) low));
    uint steep = lane_bits (to_chars (magnitude > (Slope) high));

    SPAN_BITS (strong, x, y) = ridges & steep;
    store_runs (weak, parents, x, y, ridges & ~steep);
  }
}
