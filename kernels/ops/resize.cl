/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling. A work-item makes a tile of SPANS spans by some rows. It first works out which values of
 * a source row each span needs, and their weights, so the host sends no tables.
 *
 *   METHOD   the interpolation
 *   TAPS     the source columns for each value, or 0 if they are too many to keep
 *   WINDOWS  see gather */

#include "levels.h"
#include "ops/cubic.h"
#include "ops/planes.h"

/* As GstCLInterpolation. */
enum {
  NEAREST,
  LINEAR,
  CUBIC,
  AREA,
};

/* Output pixel i has its first tap at (i * step + start) / unit. Whole numbers keep that exact. As
 * Axis on the host. */
typedef struct {
  int step, start, unit;
  int taps;
} Axis;

typedef struct {
  Axis across, down;
} Scaling;

typedef struct {
  Ints first, remainder;
} Place;

/* One source value for each lane of a span. */
typedef struct {
#if WINDOWS
  Shorts index; /* from the base of its half of the lanes, with the top bit set */
  int base[2];
#else
  Ints index;
#endif
  Levels weight;
} Tap;

#define KEPT_TAPS (TAPS ? TAPS : 1)

INLINE Place
locate (Axis axis, Ints pixels)
{
  Ints position = pixels * axis.step + axis.start;
  Ints first = round_ints (to_floats (position) * (1.0f / axis.unit));
  Ints remainder = position - first * axis.unit;
  Ints too_far = remainder >> 31;

  return (Place){ first + too_far, remainder + (too_far & axis.unit) };
}

INLINE Levels
weight_of (Axis axis, Place place, int tap)
{
  Floats t = to_floats (place.remainder) * (1.0f / axis.unit);

  if (METHOD == CUBIC)
    return to_weights (CUBIC_WEIGHT (tap, t));
  if (METHOD != AREA)
    return to_weights (tap ? t : 1 - t);

  Ints covered = lesser (place.remainder + axis.step, (Ints) ((tap + 1) * axis.unit)) -
      greater (place.remainder, (Ints) (tap * axis.unit));

  return to_weights (to_floats (greater (covered, (Ints) 0)) * (1.0f / axis.step));
}

/* Of the span that starts at value @x. */
INLINE Tap
make_tap (Planes planes, Axis axis, int x, int number)
{
  const int channels = planes.channels;
  Ints values = lane_numbers () + (channels == 3 ? x % 3 : 0);
  Place place = locate (axis, x / channels + values / channels);
  Ints starts =
      bounded (place.first + number, (Ints) 0, (Ints) (planes.source.width - 1)) * channels;
  Ints index = starts + values % channels;
  Tap tap = { .weight = weight_of (axis, place, number) };

#if WINDOWS
  Ints base = lesser (starts.s0000000088888888, (Ints) (row_length (planes.source) - 16 * WINDOWS));

  tap.index = to_shorts (index - base) | (short) SHRT_MIN;
  tap.base[0] = base.s0;
  tap.base[1] = base.s8;
#else
  tap.index = index;
#endif
  return tap;
}

#if WINDOWS && defined(__AVX2__)

typedef char Window __attribute__ ((ext_vector_type (16), aligned (1), may_alias));
typedef char Windows __attribute__ ((ext_vector_type (32)));

/* The values for each half of the lanes lie within WINDOWS times 16 bytes, and a shuffle picks
 * them out of each 16. */
INLINE Shorts
gather (global const uchar *line, Tap tap, int channels)
{
  Shorts values = 0;

  UNROLLED (i, WINDOWS) {
    union {
      Window halves[2];
      Windows both;
    } bytes = { { ((global const Window *) (line + tap.base[0]))[i],
        ((global const Window *) (line + tap.base[1]))[i] } };
    Shorts picked = __builtin_astype (
        __builtin_ia32_pshufb256 (bytes.both, __builtin_astype (tap.index, Windows)), Shorts);

    values = i == 0 ? picked : tap.index >= (short) (SHRT_MIN + 16 * i) ? picked : values;
  }
  return values;
}

#else

INLINE Bytes
gather (global const uchar *line, Tap tap, int channels)
{
  union {
    Ints vector;
    int lane[LANES];
  } index;
  union {
    Bytes vector;
    uchar lane[LANES];
  } values;

#if WINDOWS
  index.vector =
      to_ints (tap.index & (short) SHRT_MAX) + (Ints) ((int8) tap.base[0], (int8) tap.base[1]);
#else
  index.vector = tap.index;
#endif
  if (channels == LANES)
    return load_aligned (line + index.lane[0]);
  UNROLLED (i, LANES)
    values.lane[i] = line[index.lane[i]];
  return values.vector;
}

#endif

INLINE global const uchar *
nearest_row (Plane plane, int y)
{
  return row (plane, y < 0 ? 0 : y < plane.height ? y : plane.height - 1);
}

/* The spans of a work-item, from value x on. */
typedef struct {
  int x, spans;
  Tap taps[SPANS][KEPT_TAPS];
} Columns;

#define FOR_EACH_COLUMN(s, columns) for (int s = 0; s < SPANS && s < (columns)->spans; s++)

INLINE void
pick_row (Planes planes, const Columns *columns, Place down, int y)
{
  global const uchar *line = nearest_row (planes.source, down.first.s0);

  FOR_EACH_COLUMN (s, columns) {
    store_span (planes.target, columns->x + s * LANES, y,
        to_bytes (gather (line, columns->taps[s][0], planes.channels)));
  }
}

/* The last source rows that were scaled across, which the next output row may need again. */
typedef struct {
  Levels lines[SPANS][KEPT_TAPS];
  int next;
} History;

INLINE void
scale_across (Planes planes, const Columns *columns, History *history)
{
  global const uchar *line = nearest_row (planes.source, history->next++);

  FOR_EACH_COLUMN (s, columns) {
    Levels sum = 0;

    UNROLLED (i, TAPS) {
      Tap tap = columns->taps[s][i];

      sum += weigh (to_levels (gather (line, tap, planes.channels)), tap.weight);
    }
    UNROLLED (i, TAPS)
      history->lines[s][i] = i + 1 < TAPS ? history->lines[s][i + 1] : sum;
  }
}

INLINE void
interpolate_row (
    Planes planes, const Columns *columns, History *history, Axis axis, Place down, int y)
{
  Levels weights[KEPT_TAPS];

  if (history->next < down.first.s0)
    history->next = down.first.s0;
  while (history->next < down.first.s0 + TAPS)
    scale_across (planes, columns, history);

  UNROLLED (i, TAPS)
    weights[i] = weight_of (axis, down, i);
  FOR_EACH_COLUMN (s, columns) {
    Levels sum = 0;

    UNROLLED (i, TAPS)
      sum += weigh (history->lines[s][i], weights[i]);
    store_span (planes.target, columns->x + s * LANES, y, round_levels (sum));
  }
}

INLINE void
average_row (Planes planes, const Columns *columns, Scaling scaling, Place down, int y)
{
  const int top = down.first.s0;
  const int last = (down.remainder.s0 + scaling.down.step - 1) / scaling.down.unit;
  const Levels first_weight = weight_of (scaling.down, down, 0);
  const Levels inner_weight = weight_of (scaling.down, down, 1);
  const Levels last_weight = weight_of (scaling.down, down, last ? last : 1);

  FOR_EACH_COLUMN (s, columns) {
    int x = columns->x + s * LANES;
    Levels sum = 0;

    for (int i = 0; i < (TAPS ? TAPS : scaling.across.taps); i++) {
      Tap tap = TAPS ? columns->taps[s][i] : make_tap (planes, scaling.across, x, i);
#define SHARE(j, weight) \
  weigh (to_levels (gather (nearest_row (planes.source, top + (j)), tap, planes.channels)), weight)
      Levels column = SHARE (0, first_weight) + SHARE (last, last_weight);

      _Pragma ("nounroll") for (int j = 1; j < last; j++) column += SHARE (j, inner_weight);
      sum += weigh (column, tap.weight);
    }
    store_span (planes.target, x, y, round_levels (sum));
  }
}

INLINE void
resize_planes (Planes planes, Scaling scaling, int rows)
{
  Columns columns;
  History history;

  columns.x = get_global_id (0) * SPANS * LANES;
  columns.spans = cover (row_length (planes.target) - columns.x, LANES);
  history.next = INT_MIN;

  /* Chroma has fewer rows, which all work-items of a CPU should share. */
  if (!GPU)
    rows = cover (planes.target.height, get_global_size (1));

  int top = get_global_id (1) * rows;

  if (columns.spans <= 0 || top >= planes.target.height)
    return;
  FOR_EACH_COLUMN (s, &columns) {
    UNROLLED (i, TAPS)
      columns.taps[s][i] = make_tap (planes, scaling.across, columns.x + s * LANES, i);
  }
  FOR_EACH_ROW (y, top, rows, planes.target) {
    Place down = locate (scaling.down, (Ints) y);

    if (METHOD == NEAREST)
      pick_row (planes, &columns, down, y);
    else if (METHOD == AREA)
      average_row (planes, &columns, scaling, down, y);
    else
      interpolate_row (planes, &columns, &history, scaling.down, down, y);
  }
}

kernel void
resize (ALL_PLANES, Scaling first, Scaling chroma, int rows)
{
  resize_planes (FIRST_PLANES, first, rows);
  FOR_EACH_CHROMA (i)
    resize_planes (CHROMA (i), chroma, rows);
}
