/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sobel's derivatives for a strip of LANES columns, a row at a time from the top. A work-group
 * fills its field with such strips, and makes a tile of the result from that: see gstclfield.h.
 *
 * APERTURE  3, 5 or 7. With 7 the derivatives are divided by 16, so that they fit in 16 bits.
 * BORDER    any but BORDER_CONSTANT
 * MARGIN    how far beyond the picture the derivatives are of use
 * FIELD_WIDTH, FIELD_HEIGHT, TILE_WIDTH, TILE_HEIGHT, and ROWS in a strip */

#include "ops/workspace.h"
#include "pixel.h"

/* The body runs for this work-item's share of a group's cells, each LANES wide and @height high. */
#define SHARE_CELLS(x, y, columns, rows, height) \
  for (int cell = get_local_id (0), x, y; x = cell % ((columns) / LANES) * LANES, \
           y = cell / ((columns) / LANES) * (height), y < (rows); \
       cell += get_local_size (0))

/* The rows of a strip, up to @count. Unrolled, a GPU loads them all at once. */
#if GPU && !NATIVE_VECTORS
#define FOR_EACH_ROW(i, count) \
  UNROLLED (i, ROWS) \
    if (i < (count))
#else
#define FOR_EACH_ROW(i, count) for (int i = 0; i < ROWS && i < (count); i++)
#endif

/* Where this group's field starts among all. */
INLINE size_t
field_start (void)
{
  return WORKSPACE_SLOT * (FIELD_WIDTH * FIELD_HEIGHT);
}

#define RADIUS (APERTURE / 2)
#define REACH (MARGIN + RADIUS)

/* 16 bits are enough, but a GPU is faster with 32. */
#if GPU
typedef int Value;
#define Values Ints
#define to_values to_ints
#else
typedef short Value;
#define Values Shorts
#define to_values to_shorts
#endif

#if APERTURE == 3
constant Value SMOOTHING[] = { 1, 2, 1 }, DIFFERENCE[] = { -1, 0, 1 };
#elif APERTURE == 5
constant Value SMOOTHING[] = { 1, 4, 6, 4, 1 }, DIFFERENCE[] = { -1, -2, 0, 2, 1 };
#else
constant Value SMOOTHING[] = { 1, 6, 15, 20, 15, 6, 1 }, DIFFERENCE[] = { -1, -4, -5, 0, 5, 4, 1 };
#endif

typedef struct {
  Plane picture;
  int x, top; /* of the strip */

  /* The last APERTURE rows, each filtered along x. */
  Values smoothed[APERTURE], differenced[APERTURE];

#if GPU
  /* With the border worked out beforehand, no branch keeps one load waiting for another. */
  int columns[LANES + 2 * RADIUS], lines[ROWS + 2 * RADIUS];
#endif
} Window;

#if GPU

INLINE void
find_indexes (int *indexes, int count, int first, int size)
{
  UNROLLED (i, count)
    indexes[i] = first + i;
  if (first < 0 || first + count > size) {
    UNROLLED (i, count)
      indexes[i] = border_index (first + i, size, BORDER);
  }
}

/* Loads row @line of the strip, shifted by each distance from -RADIUS to RADIUS. */
INLINE void
load_row (const Window *window, int line, Values *pixels)
{
  global const uchar *source = row (window->picture, window->lines[line + RADIUS]);
  int copy[LANES + 2 * RADIUS];

  UNROLLED (i, LANES + 2 * RADIUS)
    copy[i] = source[window->columns[i]];
  UNROLLED (i, APERTURE) {
#if LANES == 4
    pixels[i] = (Values) (copy[i], copy[i + 1], copy[i + 2], copy[i + 3]);
#else
    pixels[i] = (Values) (copy[i], copy[i + 1], copy[i + 2], copy[i + 3], copy[i + 4], copy[i + 5],
        copy[i + 6], copy[i + 7]);
#endif
  }
}

#else

/* Copies the pixels from @x on that the strip needs, for a strip at an edge. */
static void
copy_at_edge (global const uchar *line, int width, int x, uchar *copy)
{
  if (width >= LANES + REACH && x < width) {
    /* Whole vectors are much faster than a pixel at a time. They overlap, and may end in the slack
     * around the copy. */
    int first = clamp (x, 0, width - LANES), last = clamp (x + 2 * RADIUS, 0, width - LANES);

    STORE (Bytes, private, copy + first - x, load_bytes (line + first));
    STORE (Bytes, private, copy + last - x, load_bytes (line + last));
    FOR_EACH_LANE (i, -x)
      copy[i] = line[border_index (x + i, width, BORDER)];
    FOR_EACH_LANE (i, min (REACH, x + LANES + 2 * RADIUS - width))
      copy[width + i - x] = line[border_index (width + i, width, BORDER)];
  } else {
    FOR_EACH_LANE (i, LANES + 2 * RADIUS)
      copy[i] = line[border_index (x + i, width, BORDER)];
  }
}

INLINE void
load_row (const Window *window, int line, Values *pixels)
{
  Plane picture = window->picture;
  global const uchar *source =
      row (picture, border_index (window->top + line, picture.height, BORDER));
  int x = window->x - RADIUS;

  fetch_early (source + x + 2 * CACHE_LINE);
  if (LIKELY (x >= 0 && x + LANES + 2 * RADIUS <= picture.width)) {
    UNROLLED (i, APERTURE)
      pixels[i] = to_values (load_bytes (source + x + i));
  } else {
    uchar copy[3 * LANES + 2 * REACH] = { 0 };

    copy_at_edge (source, picture.width, x, copy + LANES);
    UNROLLED (i, APERTURE)
      pixels[i] = to_values (LOAD (Bytes, private, copy + LANES + i));
  }
}

#endif

/* Makes row @line of the strip the middle one, when the one before it was. */
INLINE void
slide (Window *window, int line)
{
  Values pixels[APERTURE], smoothed = 0, differenced = 0;

  load_row (window, line + RADIUS, pixels);
  UNROLLED (i, APERTURE) {
    smoothed += pixels[i] * SMOOTHING[i];
    differenced += pixels[i] * DIFFERENCE[i];
  }
  UNROLLED (i, APERTURE - 1) {
    window->smoothed[i] = window->smoothed[i + 1];
    window->differenced[i] = window->differenced[i + 1];
  }
  window->smoothed[APERTURE - 1] = smoothed;
  window->differenced[APERTURE - 1] = differenced;
}

/* For the strip from (@x, @top) on. Slide to its row 0 next. */
INLINE void
start_window (Window *window, Plane picture, int x, int top)
{
  window->picture = picture;
  window->x = x;
  window->top = top;
#if GPU
  find_indexes (window->columns, LANES + 2 * RADIUS, x - RADIUS, picture.width);
  find_indexes (window->lines, ROWS + 2 * RADIUS, top - RADIUS, picture.height);
#endif
  UNROLLED (i, 2 * RADIUS)
    slide (window, i - 2 * RADIUS);
}

INLINE Values
weigh_rows (const Values *rows, constant Value *weights)
{
#if APERTURE == 7
  Ints sum = 0;

  UNROLLED (i, APERTURE)
    sum += to_ints (rows[i]) * (int) weights[i];
  return to_values ((sum + 7 + (sum >> 4 & 1)) >> 4); /* ties to even */
#else
  Values sum = 0;

  UNROLLED (i, APERTURE)
    sum += rows[i] * weights[i];
  return sum;
#endif
}

/* These two are for the window's middle row. */

INLINE Values
x_derivative (const Window *window)
{
  return weigh_rows (window->differenced, SMOOTHING);
}

INLINE Values
y_derivative (const Window *window)
{
  return weigh_rows (window->smoothed, DIFFERENCE);
}
