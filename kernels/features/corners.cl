/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How much of a corner each pixel is, from the derivatives in the block around it.
 *
 * BLOCK           the side of the block
 * HARRIS          1 for Harris's measure, 0 for the lesser eigenvalue
 * BYTES           1 for responses of 8 bits, 0 for floats
 * FIND_STRONGEST  1 to also find the greatest response */

#define BORDER BORDER_REFLECT_101
#define MARGIN (BLOCK / 2)

#include "features/gradient.h"

/* In the picture's mirror image dx dy has the opposite sign, but the border is to repeat the
 * products as they are. Returns -1 for a column or a row that is mirrored, and 1 for the others. */
INLINE Values
mirror_signs (Ints places, int size)
{
  int period = max (2 * size - 2, 1);

  if (!LIKELY (size > MARGIN + 1))
    places = (places + MARGIN * period) % period;
  return to_values (as_uints (places) >= (uint) size) | (Value) 1;
}

/* Gives dy above dx. The field starts MARGIN pixels before the tile at (@left, @top). */
INLINE void
differentiate (Plane picture, int left, int top, SHARED int *field)
{
  SHARE_CELLS (column, first, FIELD_WIDTH, FIELD_HEIGHT, ROWS) {
    int x = left + column - MARGIN;
    Values signs = mirror_signs (lane_numbers () + x, picture.width);
    Window window;

    if (x >= picture.width + MARGIN)
      continue;
    start_window (&window, picture, x, top + first - MARGIN);
    FOR_EACH_ROW (i, ROWS) {
      slide (&window, i);

      Values sign = signs * mirror_signs ((Ints) (top + first + i - MARGIN), picture.height);
      Values dx = x_derivative (&window) * sign, dy = y_derivative (&window);

      STORE (Ints, SHARED, field + (first + i) * FIELD_WIDTH + column,
          to_ints (dy) << 16 | (to_ints (dx) & 0xffff));
    }
  }
}

/* The products of the derivatives in the last BLOCK rows, each summed along x. */
typedef struct {
  Floats xx[BLOCK], xy[BLOCK], yy[BLOCK];
} Products;

/* Written as swaps, since the compiler would turn a plain shift into a slow copy of memory. */
INLINE void
push (Floats *rows, Floats newest)
{
  UNROLLED (i, BLOCK) {
    Floats older = rows[i];

    rows[i] = newest;
    newest = older;
  }
}

INLINE void
add_row (Products *rows, SHARED const int *gradients)
{
  Floats xx = 0, xy = 0, yy = 0;

  UNROLLED (i, BLOCK) {
    Ints both = LOAD (Ints, SHARED, gradients + i);
    Floats dx = to_floats (both << 16 >> 16), dy = to_floats (both >> 16);

    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  }
  push (rows->xx, xx);
  push (rows->xy, xy);
  push (rows->yy, yy);
}

INLINE Floats
sum_of (const Floats *rows)
{
  Floats sum = rows[0];

  UNROLLED (i, BLOCK - 1)
    sum += rows[i + 1];
  return sum;
}

INLINE Floats
respond_to (const Products *rows, float k)
{
  Floats a = sum_of (rows->xx), b = sum_of (rows->xy), c = sum_of (rows->yy);

  if (HARRIS)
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

/* Positive floats sort as their bits do. All work-items of the group must come here. */
INLINE void
raise_to (global int *strongest, float value, local int *shared)
{
  if (get_local_id (0) == 0)
    *shared = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  atomic_max (shared, as_int (value));
  barrier (CLK_LOCAL_MEM_FENCE);
  if (get_local_id (0) == 0)
    atomic_max (strongest, *shared);
}

kernel void
respond (INPUT (picture), OUTPUT (responses), float k, float gain, global int *strongest,
    SHARED int4 *fields)
{
  OPEN (picture);
  OPEN (responses);
  SHARED int *field = (SHARED int *) fields + field_start ();
  int left = get_group_id (0) * TILE_WIDTH, top = get_group_id (1) * TILE_HEIGHT;
  int height = min (TILE_HEIGHT, picture.height - top);
  Floats greatest = 0;
  local int shared;

  differentiate (picture, left, top, field);
  barrier (SHARED_FENCE);

  SHARE_CELLS (column, first, TILE_WIDTH, height, ROWS) {
    SHARED const int *gradients = field + first * FIELD_WIDTH + column;
    int x = left + column;
    Ints inside = lane_numbers () + x < picture.width;
    Products rows;

    if (x >= picture.width)
      continue;
    for (int i = 0; i < BLOCK - 1; i++)
      add_row (&rows, gradients + i * FIELD_WIDTH);
    FOR_EACH_ROW (i, height - first) {
      add_row (&rows, gradients + (i + BLOCK - 1) * FIELD_WIDTH);

      Floats response = respond_to (&rows, k) * gain;

      greatest = greater (greatest, inside ? response : (Floats) 0);
#if BYTES
      store_span (responses, x, top + first + i, round_bytes (response));
#else
      store_float_span (responses, x, top + first + i, response);
#endif
    }
  }
  if (FIND_STRONGEST)
    raise_to (strongest, greatest_lane (greatest), &shared);
}
