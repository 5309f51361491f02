/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How much of a corner each pixel is, from the derivatives in the block around it.
 *
 * BLOCK           the side of the block
 * HARRIS          1 for Harris's measure, 0 for the lesser eigenvalue
 * BYTES           1 for responses of 8 bits, 0 for floats
 * FIND_STRONGEST  1 to also find the greatest response */

#define BORDER BORDER_REFLECT_101
#define MARGIN (BLOCK / 2)

#include "features/field.h"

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

/* A field is aligned for four ints, which on a GPU are a whole vector. */
typedef Ints AlignedInts __attribute__ ((aligned (16)));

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

      *(SHARED AlignedInts *) (field + (first + i) * FIELD_WIDTH + column) =
          to_ints (dy) << 16 | (to_ints (dx) & 0xffff);
    }
  }
}

/* For the sum of the last BLOCK rows. Subtracting the oldest would leave rounding errors behind. */
typedef struct {
  Floats rows[BLOCK], so_far;
} Column;

#define MAX_BLOCK_IN_REGISTERS 8

#if BLOCK <= MAX_BLOCK_IN_REGISTERS

INLINE Floats
add_to_column (Column *column, int turn, Floats value)
{
  Floats sum = value;

  /* Written as swaps, since the compiler would turn a plain shift into a slow copy of memory. */
  UNROLLED (i, BLOCK - 1) {
    Floats older = column->rows[i];

    column->rows[i] = value;
    value = older;
    sum += older;
  }
  return sum;
}

#else

/* Rows come in rounds of BLOCK. The sum is that of this round so far and of the rest of the last,
 * so its cost does not grow with BLOCK. */
INLINE Floats
add_to_column (Column *column, int turn, Floats value)
{
  column->so_far = turn == 0 ? value : column->so_far + value;
  column->rows[turn] = value;
  if (turn < BLOCK - 1)
    return column->so_far + column->rows[turn + 1];
  for (int i = BLOCK - 2; i > 0; i--)
    column->rows[i] += column->rows[i + 1];
  return column->so_far;
}

#endif

/* LANES gradients from @offset on. Read as whole vectors, they spare a GPU conflicts of its banks.
 */
INLINE Ints
load_shifted (SHARED const int *aligned, int offset)
{
#if GPU
  SHARED const int4 *quads = (SHARED const int4 *) aligned + offset / 4;

  switch (offset % 4) {
    case 0:
      return quads[0];
    case 1:
      return (int4) (quads[0].s1, quads[0].s2, quads[0].s3, quads[1].s0);
    case 2:
      return (int4) (quads[0].s2, quads[0].s3, quads[1].s0, quads[1].s1);
    default:
      return (int4) (quads[0].s3, quads[1].s0, quads[1].s1, quads[1].s2);
  }
#else
  return LOAD (Ints, SHARED, aligned + offset);
#endif
}

/* Sums of products of the derivatives. */
typedef struct {
  Floats xx, xy, yy;
} Tensor;

/* Adds row @n of a strip, and returns the sums over the block that ends there. */
INLINE Tensor
add_row (Column *columns, SHARED const int *gradients, uint n)
{
  Floats xx = 0, xy = 0, yy = 0;

  UNROLLED (i, BLOCK) {
    Ints both = load_shifted (gradients + n * FIELD_WIDTH, i);
    Floats dx = to_floats (both << 16 >> 16), dy = to_floats (both >> 16);

    xx += dx * dx;
    xy += dx * dy;
    yy += dy * dy;
  }
  return (Tensor){ add_to_column (columns, n % BLOCK, xx),
    add_to_column (columns + 1, n % BLOCK, xy), add_to_column (columns + 2, n % BLOCK, yy) };
}

INLINE Floats
respond_to (Tensor sums, float k)
{
  Floats a = sums.xx, b = sums.xy, c = sums.yy;

  if (HARRIS)
    return a * c - b * b - k * (a + c) * (a + c);
  return 0.5f * (a + c - sqrt ((a - c) * (a - c) + 4 * b * b));
}

INLINE float
greatest_lane (Floats values)
{
  FloatLanes all = { values };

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
    Column columns[3];

    if (x >= picture.width)
      continue;
    for (int i = 0; i < BLOCK - 1; i++)
      add_row (columns, gradients, i);
    FOR_EACH_ROW (i, height - first) {
      Floats response = respond_to (add_row (columns, gradients, i + BLOCK - 1), k) * gain;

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
