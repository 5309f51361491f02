/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sobel's derivatives for a strip of LANES columns, a row at a time from the top.
 *
 * APERTURE  3, 5 or 7. With 7 the derivatives are divided by 16, so that they fit in 16 bits.
 * BORDER    any but BORDER_CONSTANT
 * MARGIN    how far beyond the picture the derivatives are of use */

#include "pixel.h"

#define ROWS (GPU ? 4 : 16) /* in a strip, as in gstclgradient.c */
#define RADIUS (APERTURE / 2)
#define REACH (MARGIN + RADIUS)

#if APERTURE == 3
constant short SMOOTHING[] = { 1, 2, 1 }, DIFFERENCE[] = { -1, 0, 1 };
#elif APERTURE == 5
constant short SMOOTHING[] = { 1, 4, 6, 4, 1 }, DIFFERENCE[] = { -1, -2, 0, 2, 1 };
#else
constant short SMOOTHING[] = { 1, 6, 15, 20, 15, 6, 1 }, DIFFERENCE[] = { -1, -4, -5, 0, 5, 4, 1 };
#endif

/* The last APERTURE rows, each filtered along x. */
typedef struct {
  Shorts smoothed[APERTURE], differenced[APERTURE];
} Window;

/* Copies the pixels from @x on that the strip needs, for a strip at an edge. */
INLINE void
copy_at_edge (global const uchar *line, int width, int x, uchar *copy)
{
#if GPU
  UNROLLED (i, LANES + 2 * RADIUS)
    copy[i] = line[border_index (x + i, width, BORDER)];
#else
  if (width >= LANES + REACH && x < width) {
    /* Whole vectors are much faster than a pixel at a time. They overlap, and may end in the slack
     * around the copy. */
    int first = clamp (x, 0, width - LANES), last = clamp (x + 2 * RADIUS, 0, width - LANES);

    STORE (Bytes, private, copy + first - x, load_bytes (line + first));
    STORE (Bytes, private, copy + last - x, load_bytes (line + last));
    for (int i = x; i < 0; i++)
      copy[i - x] = line[border_index (i, width, BORDER)];
    for (int i = width; i < min (width + REACH, x + LANES + 2 * RADIUS); i++)
      copy[i - x] = line[border_index (i, width, BORDER)];
  } else {
    FOR_EACH_LANE (i, LANES + 2 * RADIUS)
      copy[i] = line[border_index (x + i, width, BORDER)];
  }
#endif
}

/* Adds row @y at the bottom. */
INLINE void
slide (Window *window, Plane picture, int x, int y)
{
  global const uchar *line = row (picture, border_index (y, picture.height, BORDER));
  Bytes pixels[APERTURE];
  Shorts smoothed = 0, differenced = 0;

  if (x >= RADIUS && x + LANES + RADIUS <= picture.width) {
    UNROLLED (i, APERTURE)
      pixels[i] = load_bytes (line + x - RADIUS + i);
  } else {
    uchar copy[3 * LANES + 2 * REACH];

    copy_at_edge (line, picture.width, x - RADIUS, copy + LANES);
    UNROLLED (i, APERTURE)
      pixels[i] = LOAD (Bytes, private, copy + LANES + i);
  }
  UNROLLED (i, APERTURE) {
    smoothed += to_shorts (pixels[i]) * SMOOTHING[i];
    differenced += to_shorts (pixels[i]) * DIFFERENCE[i];
  }
  UNROLLED (i, APERTURE - 1) {
    window->smoothed[i] = window->smoothed[i + 1];
    window->differenced[i] = window->differenced[i + 1];
  }
  window->smoothed[APERTURE - 1] = smoothed;
  window->differenced[APERTURE - 1] = differenced;
}

INLINE Shorts
weigh_rows (const Shorts *rows, constant short *weights)
{
#if APERTURE == 7
  Ints sum = 0;

  UNROLLED (i, APERTURE)
    sum += to_ints (rows[i]) * (int) weights[i];
  return to_shorts ((sum + 7 + (sum >> 4 & 1)) >> 4); /* ties to even */
#else
  Shorts sum = 0;

  UNROLLED (i, APERTURE)
    sum += rows[i] * weights[i];
  return sum;
#endif
}

/* These two are for the window's middle row. */

INLINE Shorts
x_derivative (const Window *window)
{
  return weigh_rows (window->differenced, SMOOTHING);
}

INLINE Shorts
y_derivative (const Window *window)
{
  return weigh_rows (window->smoothed, DIFFERENCE);
}
