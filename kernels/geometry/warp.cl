/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives each pixel of a picture the colour at some place in another.
 *
 *   MAPPING  how that place is found
 *   TAPS     see sampler.h
 *   ROWS     in a cell */

#include "geometry/sampler.h"
#include "ops/planes.h"

/* As GstCLMapping. */
enum {
  AFFINE,
  PERSPECTIVE,
  LENS,
  MAP,
};

/* As PlaneMapping on the host. */
typedef struct {
  float matrix[9];
  float ray_scale[2], ray_shift[2]; /* from a pixel to the lens's coordinates */
  int map_start, map_stride; /* in points */
  uint fill;
} Mapping;

#if NATIVE_VECTORS

#include "geometry/octet.h"

typedef float8 Coordinate;
typedef int8 Place;
typedef float16 Point __attribute__ ((aligned (4)));

#define COLUMNS(x) ((float) (x) + (float8) (0, 1, 2, 3, 4, 5, 6, 7))
#define cut_to_place(value) __builtin_convertvector(value, Place)

#else

typedef float Coordinate;
typedef int Place;
typedef float2 Point;

#define COLUMNS(x) ((float) (x))
#define cut_to_place(value) ((int) (value))

#endif

typedef struct {
  Place x, y;
} Places;

INLINE Place
to_place (Coordinate position)
{
  Coordinate place = position * WHOLE + TAP_SHIFT * WHOLE;

  place = place > -FARTHEST ? place : -FARTHEST;
  return cut_to_place (place < FARTHEST ? place : FARTHEST);
}

/* OpenCV's model, with its coefficients in its order. */
INLINE void
distort (global const float *k, Coordinate *x, Coordinate *y)
{
  enum {
    K1,
    K2,
    P1,
    P2,
    K3,
    K4,
    K5,
    K6,
    S1,
    S2,
    S3,
    S4
  };
  Coordinate r2 = *x * *x + *y * *y;
  Coordinate radial = (1 + r2 * (k[K1] + r2 * (k[K2] + r2 * k[K3]))) /
      (1 + r2 * (k[K4] + r2 * (k[K5] + r2 * k[K6])));
  Coordinate gain = radial + 2 * k[P1] * *y + 2 * k[P2] * *x;

  *x = *x * gain + r2 * (k[P2] + k[S1] + r2 * k[S2]);
  *y = *y * gain + r2 * (k[P1] + k[S3] + r2 * k[S4]);
}

INLINE Places
locate (Mapping mapping, global const float *table, int column, int line)
{
  if (MAPPING == MAP) {
    Point point = *(global const Point *) (table +
        2 * (size_t) (mapping.map_start + line * mapping.map_stride + column));

    return (Places){ to_place (point.even), to_place (point.odd) };
  }

  const float *m = mapping.matrix;
  Coordinate x = COLUMNS (column), y = (float) line;

  if (MAPPING == LENS) {
    x = x * mapping.ray_scale[0] + mapping.ray_shift[0];
    y = y * mapping.ray_scale[1] + mapping.ray_shift[1];
    distort (table, &x, &y);
  }

  Coordinate scale = MAPPING == AFFINE ? 1.0f : 1 / (m[6] * x + (m[7] * y + m[8]));

  return (Places){ to_place ((m[0] * x + (m[1] * y + m[2])) * scale),
    to_place ((m[3] * x + (m[4] * y + m[5])) * scale) };
}

/* A run is the pixels of a row that are made and stored together. */
INLINE int
run_length (int channels)
{
  return NATIVE_VECTORS ? 8 : 4 / channels;
}

INLINE void
warp_run (Sampler sampler, Mapping mapping, global const float *table, Plane target, int x, int y)
{
  const int channels = sampler.channels, length = run_length (channels);
  global uchar *address = row (target, y) + x * channels;
  int count = target.width - x < length ? target.width - x : length;

#if NATIVE_VECTORS
  Places places = locate (mapping, table, x, y);

  if (__builtin_expect (count == length && are_inside (sampler, places.x, places.y), 1)) {
    store_octet (address, sample_inside (sampler, places.x, places.y), channels);
  } else if (count == length && are_all_fill (sampler, places.x, places.y)) {
    store_octet (address, (uint8) sampler.fill, channels);
  } else {
    FOR_EACH_LANE (i, count)
      store_pixel (address + i * channels, sample (sampler, places.x[i], places.y[i]), channels);
  }
#else
  Pixel pixels = 0;

  UNROLLED (i, length) {
    Places place = locate (mapping, table, x + i, y);

    pixels |= sample (sampler, place.x, place.y) << 8 * channels * i;
  }
  if (length == 1 || count == length) {
    store_pixel (address, pixels, length * channels);
  } else {
    for (int i = 0; i < count * channels; i++)
      address[i] = pixels >> 8 * i;
  }
#endif
}

INLINE void
warp_planes (Planes planes, Mapping mapping, global const float *table, int border, Pixel fill)
{
  const Sampler sampler = { planes.source, planes.channels, border, fill };
  const Plane target = planes.target;

  FOR_EACH_STEP (x, band, target.width, cover (target.height, ROWS), run_length (planes.channels)) {
    FOR_EACH_ROW (y, band * ROWS, ROWS, target)
      warp_run (sampler, mapping, table, target, x, y);
  }
}

kernel void
warp (ALL_PLANES, Mapping first, Mapping chroma, global const float *restrict table, int border)
{
  warp_planes (FIRST_PLANES, first, table, border, first.fill);
  FOR_EACH_CHROMA (i) {
    Pixel fill = CHROMA_PLANES == 1 ? chroma.fill : chroma.fill >> 8 * i & 0xff;

    warp_planes (CHROMA (i), chroma, table, border, fill);
  }
}
