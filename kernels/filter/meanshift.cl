/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mean shift on one level of a pyramid, in pixels of four bytes with their colours from bit SHIFT
 * on. The lanes are neighbours in a row of the window. */

#include "filter/colors.h"
#include "ops/words.h"

#define MIN_EDGE 16 /* the least squared distance that counts as an edge of the coarse result */

typedef struct {
  int x, y, colors[3];
} Point;

INLINE uint
load_pixel (Plane plane, int x, int y)
{
  return load_word (row (plane, y) + 4 * x);
}

/* Lanes beyond the row's end are 0. */
INLINE Uints
load_pixels (Plane plane, int x, int y, bool may_end)
{
  UintLanes pixels = { 0 };

  if (LANES > 1 && (NATIVE_VECTORS || ALIGNMENT >= 4) && !may_end)
    return LOAD (Uints, global, ROW (uint, plane, y) + x);
  FOR_EACH_LANE (i, LANES == 1 ? 1 : min (LANES, plane.width - x))
    pixels.lane[i] = load_pixel (plane, x + i, y);
  return pixels.vector;
}

INLINE int
add_lanes (Ints values)
{
#if LANES == 1
  return values;
#else
  int8 eight = values.lo + values.hi;
  int4 four = eight.lo + eight.hi;
  int2 two = four.lo + four.hi;

  return two.lo + two.hi;
#endif
}

/* With ties to even. A float division is much faster, and misses by at most 1. */
INLINE int
divide (int sum, int count)
{
  int quotient = (float) sum * (1.0f / count) + 0.5f;
  int twice_the_rest = 2 * (sum - quotient * count), odd = quotient & 1;

  return quotient + (twice_the_rest + odd > count) - (twice_the_rest - odd < -count);
}

/* Moves @point to the mean of the pixels around it that are at most @limit, squared, from its
 * colour. It stays if there are none. */
INLINE void
move_to_mean (Plane source, Point *point, float radius, int limit)
{
  int left = max (convert_int_rte (point->x - radius), 0);
  int right = min (convert_int_rte (point->x + radius), source.width - 1);
  int top = max (convert_int_rte (point->y - radius), 0);
  int bottom = min (convert_int_rte (point->y + radius), source.height - 1);
  Ints counts = 0, x_sums = 0, y_sums = 0, color_sums[3] = { 0, 0, 0 };

  for (int start = left; start <= right; start += LANES) {
    int x = max (min (start, source.width - LANES), 0);
    Ints columns = x + lane_numbers ();
    Ints limits = columns >= start && columns <= right ? (Ints) limit : (Ints) -1;

    /* A column's sums fit in 16 bits, so two share a word. */
    Uints outer = 0, middle_and_y = 0, in_column = 0;

    for (int y = top; y <= bottom; y++) {
      Uints pixels = load_pixels (source, x, y, source.width < LANES);
      Ints distance = 0;

      UNROLLED (i, 3) {
        Ints difference = as_ints (get_color (pixels, i, SHIFT)) - point->colors[i];

        distance += difference * difference;
      }

      Ints similar = distance <= limits;
      Uints middle = get_color (pixels, 1, SHIFT) | (uint) (y - top) << 16;

      in_column = similar ? in_column + 1 : in_column;
      outer = similar ? outer + (pixels >> SHIFT & 0xff00ffu) : outer;
      middle_and_y = similar ? middle_and_y + middle : middle_and_y;
    }
    counts += as_ints (in_column);
    x_sums += as_ints (in_column) * columns;
    y_sums += as_ints (middle_and_y >> 16);
    color_sums[0] += as_ints (outer & 0xffffu);
    color_sums[1] += as_ints (middle_and_y & 0xffffu);
    color_sums[2] += as_ints (outer >> 16);
  }

  int count = add_lanes (counts);
  if (count == 0)
    return;
  point->x = divide (add_lanes (x_sums), count);
  point->y = divide (add_lanes (y_sums) + top * count, count);
  UNROLLED (i, 3)
    point->colors[i] = divide (add_lanes (color_sums[i]), count);
}

INLINE int
squared_distance (uint a, uint b)
{
  int distance = 0;

  UNROLLED (i, 3) {
    int difference = get_color (a, i, SHIFT) - get_color (b, i, SHIFT);

    distance += difference * difference;
  }
  return distance;
}

/* Whether a coarse pixel that stands for (@x, @y) or a neighbour differs from one of its own. */
INLINE bool
is_near_edge (Plane coarse, int x, int y, int limit)
{
  for (int j = max ((y - 1) / 2, 1); j <= min (y / 2, coarse.height - 2); j++) {
    for (int i = max ((x + 1) / 2, 1); i <= min (x / 2 + 1, coarse.width - 2); i++) {
      int distance = 0;

      UNROLLED (n, 9)
        distance = max (distance,
            squared_distance (
                load_pixel (coarse, i, j), load_pixel (coarse, i + n % 3 - 1, j + n / 3 - 1)));
      if (distance >= limit)
        return true;
    }
  }
  return false;
}

INLINE uint
find_mode (Plane source, int x, int y, float radius, int limit, int max_iterations, int epsilon)
{
  uint pixel = load_pixel (source, x, y);
  Point point = { x, y,
    { get_color (pixel, 0, SHIFT), get_color (pixel, 1, SHIFT), get_color (pixel, 2, SHIFT) } };

  for (int iteration = 0; iteration < max_iterations; iteration++) {
    Point last = point;

    move_to_mean (source, &point, radius, limit);

    int travel = abs (point.x - last.x) + abs (point.y - last.y), change = 0;
    UNROLLED (i, 3)
      change += (point.colors[i] - last.colors[i]) * (point.colors[i] - last.colors[i]);
    if (travel == 0 || travel + change <= epsilon)
      break;
  }
  return point.colors[0] | point.colors[1] << 8 | point.colors[2] << 16;
}

/* With @refine, the target holds the enlarged @coarse result. */
kernel void
mean_shift (INPUT (source), INPUT (coarse), OUTPUT (target), int refine, float radius, int limit,
    int max_iterations, int epsilon)
{
  OPEN (source);
  OPEN (coarse);
  OPEN (target);

  FOR_EACH_CELL (x, y, source.width, source.height) {
    uint colors = refine && !is_near_edge (coarse, x, y, max (limit, MIN_EDGE))
        ? load_pixel (target, x, y) >> SHIFT & COLOR_MASK
        : find_mode (source, x, y, radius, limit, max_iterations, epsilon);

    vstore4 (
        as_uchar4 (with_colors (load_pixel (source, x, y), colors, SHIFT)), x, row (target, y));
  }
}
