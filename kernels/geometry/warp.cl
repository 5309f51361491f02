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

#include "geometry/abreast.h"

typedef float16 Coordinate;
typedef int16 Place;
typedef float Point __attribute__ ((ext_vector_type (2 * RUN), aligned (4)));

#define COLUMNS(x) ((float) (x) + (float16) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))

#else

#include "geometry/singly.h"

typedef float Coordinate;
typedef float Place;
typedef float2 Point;

#define COLUMNS(x) ((float) (x))

#endif

#include "geometry/lens.h"

/* What a mapping may need besides its matrix. */
typedef struct {
  global const float *map;
  Lens lens;
} Table;

typedef struct {
  Place x, y;
} Places;

INLINE global const Point *
find_point (Mapping mapping, Table table, int column, int line)
{
  return (global const Point *) (table.map +
      2 * (size_t) (mapping.map_start + line * mapping.map_stride + column));
}

INLINE Places
locate (Mapping mapping, Table table, int column, int line)
{
  if (MAPPING == MAP) {
    Point point = *find_point (mapping, table, column, line);

    return (Places){ to_place (point.even), to_place (point.odd) };
  }

  const float *m = mapping.matrix;
  Coordinate x = COLUMNS (column), y = (float) line;

  if (MAPPING == LENS) {
    x = x * mapping.ray_scale[0] + mapping.ray_shift[0];
    y = y * mapping.ray_scale[1] + mapping.ray_shift[1];
    distort (table.lens, &x, &y);
  }

  Coordinate scale = MAPPING == AFFINE ? 1.0f : 1 / (m[6] * x + (m[7] * y + m[8]));

  return (Places){ to_place ((m[0] * x + (m[1] * y + m[2])) * scale),
    to_place ((m[3] * x + (m[4] * y + m[5])) * scale) };
}

#if NATIVE_VECTORS

#define CELL_WIDTH RUN
#define CELLS_AHEAD 2

/* Guesses that a later run of this row goes on in the same direction. */
INLINE void
fetch_ahead (Sampler sampler, Offsets *offsets)
{
  uint first = offsets->lane[0], distance = CELLS_AHEAD * (offsets->lane[RUN - 1] - first);

  fetch_early (sampler.plane.data + (first + distance));
  fetch_early (sampler.plane.data + (offsets->lane[RUN / 2] + distance));
}

/* All places are found first. One run from its place to its colour is a chain of steps so long
 * that a CPU does not get to overlap it with the next. */
INLINE void
warp_cell (Sampler sampler, Mapping mapping, Table table, Plane target, int x, int top)
{
  const int rows = target.height - top < ROWS ? target.height - top : ROWS;
  Places places[ROWS];
  Offsets offsets[ROWS];
  bool inside[ROWS];

  ROLLED (j, 0, rows) {
    places[j] = locate (mapping, table, x, top + j);
    offsets[j].vector = find_offsets (sampler, places[j].x, places[j].y);
    inside[j] = !is_any_negative (find_margins (sampler, places[j].x, places[j].y));
    fetch_ahead (sampler, &offsets[j]);
    fetch_early (row (target, top + j) + (x + CELLS_AHEAD * RUN) * sampler.channels);
    if (MAPPING == MAP) {
      global const uchar *ahead =
          (global const uchar *) find_point (mapping, table, x + CELLS_AHEAD * RUN, top + j);

      fetch_early (ahead);
      fetch_early (ahead + CACHE_LINE);
    }
  }
  ROLLED (j, 0, rows) {
    uint16 pixels = LIKELY (inside[j])
        ? sample_inside (sampler, places[j].x, places[j].y, &offsets[j])
        : sample_anywhere (sampler, places[j].x, places[j].y);

    store_run (
        row (target, top + j) + x * sampler.channels, pixels, sampler.channels, target.width - x);
  }
}

#else

#define CELL_WIDTH 1

INLINE void
put_pixel (Plane target, int x, int y, Pixel pixel, int channels)
{
  store_pixel (target.data + (uint) (y * target.stride + x * channels), pixel, channels);
}

INLINE bool
are_all_fill (Sampler sampler, const Places places[ROWS])
{
  bool fill = sampler.border == BORDER_CONSTANT;

  UNROLLED (j, ROWS)
    fill &= is_outside (sampler, places[j].x, places[j].y);
  return fill;
}

/* A frame takes as long as its slowest work-items, which are those on a border. So they too have
 * the loads of all their pixels under way at once, unless the border repeats the picture. */
INLINE void
warp_cell (Sampler sampler, Mapping mapping, Table table, Plane target, int x, int top)
{
  Places places[ROWS];
  Pixel pixels[ROWS];
  bool inside = true;

  UNROLLED (j, ROWS) {
    places[j] =
        locate (mapping, table, x, MAPPING == MAP ? min (top + j, target.height - 1) : top + j);
    inside &= is_inside (sampler, places[j].x, places[j].y);
  }
  if (inside) {
    UNROLLED (j, ROWS)
      pixels[j] = sample_inside (sampler, places[j].x, places[j].y);
  } else if (are_all_fill (sampler, places)) {
    UNROLLED (j, ROWS)
      pixels[j] = sampler.fill;
  } else if (!border_repeats (sampler.border)) {
    UNROLLED (j, ROWS)
      pixels[j] = sample_anywhere (sampler, places[j].x, places[j].y, false);
  } else {
    FOR_EACH_ROW (y, top, ROWS, target) {
      Places place = locate (mapping, table, x, y);

      put_pixel (target, x, y, sample_anywhere (sampler, place.x, place.y, true), sampler.channels);
    }
    return;
  }
  UNROLLED (j, ROWS)
    if (top + j < target.height)
      put_pixel (target, x, top + j, pixels[j], sampler.channels);
}

#endif

INLINE void
warp_planes (Planes planes, Mapping mapping, Table table, int border, Pixel fill)
{
  const Sampler sampler = { planes.source, planes.channels, border, fill };
  const Plane target = planes.target;

  FOR_EACH_STEP (x, band, target.width, cover (target.height, ROWS), CELL_WIDTH)
    warp_cell (sampler, mapping, table, target, x, band * ROWS);
}

kernel void
warp (ALL_PLANES, Mapping first, Mapping chroma, global const float *restrict map, Lens lens,
    int border)
{
  const Table table = { map, lens };

  warp_planes (FIRST_PLANES, first, table, border, first.fill);
  FOR_EACH_CHROMA (i) {
    Pixel fill = CHROMA_PLANES == 1 ? chroma.fill : chroma.fill >> 8 * i & 0xff;

    warp_planes (CHROMA (i), chroma, table, border, fill);
  }
}
