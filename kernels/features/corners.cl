/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How much of a corner each pixel is, from the derivatives in the block around it.
 *
 * BLOCK  the side of the block
 * BYTES  1 for responses of 8 bits, 0 for floats */

#define BORDER BORDER_REFLECT_101
#define MARGIN (BLOCK / 2)

#include "features/gradient.h"


/* The picture's mirror image has the opposite dx, but the border is to repeat the derivatives as
 * they are. Returns -1 in the lanes that are mirrored, and 1 in the others. */
INLINE Shorts
mirror_signs (int x, int width)
{
  if (x >= 0 && x + LANES <= width)
    return 1;

  int period = max (2 * width - 2, 1);
  Ints phase = (lane_numbers () + x + MARGIN * period) % period;

  return to_shorts (phase >= width) | (short) 1;
}

/* Gives dy above dx. Pixel (x, y) has them at (x + MARGIN, y + MARGIN). */
kernel void
differentiate (INPUT (picture), OUTPUT (gradients), global int *strongest)
{
  OPEN (picture);
  OPEN (gradients);

  /* Clearing it here saves a launch. */
  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    *strongest = 0;

  FOR_EACH_STEP (column, strip, gradients.width, cover (gradients.height, ROWS), LANES) {
    int x = column - MARGIN, top = strip * ROWS;
    Shorts signs = mirror_signs (x, picture.width);
    Window window;

    if (x >= picture.width + MARGIN)
      continue;
    for (int y = top - 2 * RADIUS; y < min (top + ROWS, gradients.height); y++) {
      slide (&window, picture, x, y - MARGIN + RADIUS);
      if (y < top)
        continue;

      /* Only the sign of dx dy matters, so dx makes up for a mirrored row too. */
      int mirrored = border_index (y - MARGIN + 1, picture.height, BORDER) <
          border_index (y - MARGIN, picture.height, BORDER);
      Shorts dx = x_derivative (&window) * signs, dy = y_derivative (&window);

      STORE (Ints, global, ROW (int, gradients, y) + column,
          to_ints (dy) << 16 | to_ints (to_ushorts (mirrored ? -dx : dx)));
    }
  }
}

typedef struct {
  Floats xx, xy, yy;
} Products;

INLINE Products
sum_along_row (Plane gradients, int x, int y)
{
  Products sum = { 0, 0, 0 };

  UNROLLED (i, BLOCK) {
    Ints both = LOAD (Ints, global, ROW (int, gradients, y) + x + i);
    Floats dx = to_floats (both << 16 >> 16), dy = to_floats (both >> 16);

    sum = (Products){ sum.xx + dx * dx, sum.xy + dx * dy, sum.yy + dy * dy };
  }
  return sum;
}

/* Harris's measure, or else the lesser eigenvalue. */
INLINE Floats
respond_to (const Products *rows, float scale, bool harris, float k)
{
  Products sum = rows[0];

  UNROLLED (i, BLOCK - 1)
    sum = (Products){ sum.xx + rows[i + 1].xx, sum.xy + rows[i + 1].xy, sum.yy + rows[i + 1].yy };

  Floats a = sum.xx * scale, b = sum.xy * scale, c = sum.yy * scale;

  if (harris)
    return a * c - b * b - k * (a + c) * (a + c);
  return 0.5f * (a + c - sqrt ((a - c) * (a - c) + 4 * b * b));
}

INLINE float
greatest_lane (Floats values)
{
  union {
    Floats vector;
    float lane[LANES];
  } all = { values };

  UNROLLED (i, LANES)
    all.lane[0] = all.lane[i] > all.lane[0] ? all.lane[i] : all.lane[0];
  return all.lane[0];
}

/* Also raises @strongest to the greatest response. Positive floats sort as their bits do. */
kernel void
respond (INPUT (gradients), OUTPUT (responses), float scale, int harris, float k, float gain,
    global int *strongest)
{
  OPEN (gradients);
  OPEN (responses);
  local int strongest_in_group;
  bool leads = get_local_id (0) == 0 && get_local_id (1) == 0;
  Floats greatest = 0;

  if (leads)
    strongest_in_group = 0;
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH_STEP (x, strip, responses.width, cover (responses.height, ROWS), LANES) {
    Ints inside = lane_numbers () + x < responses.width;
    int top = strip * ROWS;
    Products rows[BLOCK];

    for (int y = top - BLOCK + 1; y < min (top + ROWS, responses.height); y++) {
      UNROLLED (i, BLOCK - 1)
        rows[i] = rows[i + 1];
      rows[BLOCK - 1] = sum_along_row (gradients, x, y + BLOCK - 1);
      if (y < top)
        continue;

      Floats response = respond_to (rows, scale, harris, k) * gain;

      greatest = greater (greatest, inside ? response : (Floats) 0);
#if BYTES
      store_span (responses, x, y, round_bytes (response));
#else
      store_float_span (responses, x, y, response);
#endif
    }
  }

  atomic_max (&strongest_in_group, as_int (greatest_lane (greatest)));
  barrier (CLK_LOCAL_MEM_FENCE);
  if (leads)
    atomic_max (strongest, strongest_in_group);
}
