/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling with native vectors. For each output row, a work-item blends source rows into one line,
 * and picks the values for up to SPANS spans out of that.
 *
 *   LINE    the values that a line has room for
 *   STRIDE  the source pixels for each output pixel, rounded up, or 0 if they are many */

/* A shuffle picks GROUP values out of a window of as many. */
#if !STRIDE || FLOAT_LEVELS || !defined(__AVX2__)
#define GROUP LANES
#define WINDOWS 0
#else
#ifdef __AVX512BW__
#define GROUP 32
#else
#define GROUP 8
#endif
#define WINDOWS (STRIDE + (CHANNELS == 3))
#endif

#if WINDOWS
typedef Shorts Indexes;
#else
typedef Ints Indexes;
#endif

/* Where in the line the first taps of a span are. */
typedef struct {
  Indexes index; /* from the base of the lane's group */
#if LARGE_BOXES
  Place place;
#else
  Levels weights[TAPS];
#endif
  int base[LANES / GROUP];
} Span;

#if !WINDOWS

INLINE Levels
pick (const Level *line, const Span *span, int channels)
{
  const volatile int *index = (const volatile int *) &span->index; /* as plain loads are fastest */
  Levels values;

  line += span->base[0];
  UNROLLED (i, LANES)
    values[i] = line[index[channels == 3 ? i : i / channels * channels] +
        (channels == 3 ? 0 : i % channels)];
  return values;
}

#elif GROUP == 32

INLINE Levels
pick (const Level *line, const Span *span, int channels)
{
  const LooseLevels *windows = (const LooseLevels *) (line + span->base[0]);
  Levels values = 0;

  UNROLLED (i, WINDOWS) {
    Levels picked = __builtin_ia32_permvarhi512 (windows[i], span->index);

    values = i == 0 ? picked : span->index >= (short) (GROUP * i) ? picked : values;
  }
  return values;
}

#else

typedef short8 Window __attribute__ ((aligned (1), may_alias));
typedef char WindowBytes __attribute__ ((ext_vector_type (4 * GROUP)));

INLINE short16
pick_two_groups (const Level *line, const int base[2], short16 index)
{
  WindowBytes order = __builtin_astype (index * (short) 0x0202 + (short) 0x0100, WindowBytes);
  short16 values = 0;

  UNROLLED (i, WINDOWS) {
    short16 both =
        (short16) (((const Window *) (line + base[0]))[i], ((const Window *) (line + base[1]))[i]);
    short16 picked = __builtin_astype (
        __builtin_ia32_pshufb256 (__builtin_astype (both, WindowBytes), order), short16);

    values = i == 0 ? picked : index >= (short) (GROUP * i) ? picked : values;
  }
  return values;
}

INLINE Levels
pick (const Level *line, const Span *span, int channels)
{
  return (Levels) (pick_two_groups (line, span->base, span->index.lo),
      pick_two_groups (line, span->base + 2, span->index.hi));
}

#endif

/* The span that starts at value @x, for a line that starts at source pixel @origin. */
INLINE void
plan_span (Span *span, Planes planes, Axis axis, int x, int origin)
{
  const int channels = planes.channels;
  Ints values = lane_numbers () + (channels == 3 ? x % 3 : 0);
  Place place =
      locate (axis, lesser (x / channels + values / channels, (Ints) (planes.target.width - 1)));
  Ints starts = (place.first - origin) * channels, bases;

  UNROLLED (i, LANES)
    bases[i] = starts[i / GROUP * GROUP];
  UNROLLED (i, LANES / GROUP)
    span->base[i] = starts[i * GROUP];
  span->index = __builtin_convertvector(starts - bases + values % channels, Indexes);
#if LARGE_BOXES
  span->place = place;
#else
  UNROLLED (i, TAPS)
    span->weights[i] = weight_of (axis, place, i);
#endif
}

INLINE Levels
scale_across (const Level *line, const Span *span, Axis axis, int channels)
{
  Levels sum = 0;

#if !LARGE_BOXES
  if (METHOD == NEAREST)
    return pick (line, span, channels);
  UNROLLED (i, TAPS)
    sum += weigh (pick (line + i * channels, span, channels), span->weights[i]);
#else
  for (int i = 0; i < axis.taps; i++)
    sum += weigh (pick (line + i * channels, span, channels), weight_of (axis, span->place, i));
#endif
  return sum;
}

/* The source rows of one output row. An area has weights for its first, inner and last. */
typedef struct {
  int top, last; /* the last counts from the top */
  int next; /* bytes to those that the next output row adds */
  Levels weights[4];
} Rows;

INLINE Rows
find_rows (Plane source, Axis axis, int y)
{
  const Place place = locate (axis, (Ints) y);
  Rows rows = { place.first.s0, (place.remainder.s0 + axis.step - 1) / axis.unit };

  rows.next = (locate (axis, (Ints) (y + 1)).first.s0 - rows.top) * source.stride;
  UNROLLED (j, 4)
    rows.weights[j] = weight_of (axis, place, METHOD == AREA && j == 2 ? max (rows.last, 1) : j);
  return rows;
}

/* With @whole, the span is known to end within the row. */
INLINE Levels
read_levels (Plane source, const Rows *rows, int x, int y, bool whole)
{
  int inside = y < 0 ? 0 : y < source.height ? y : source.height - 1;
  global const uchar *address = row (source, inside) + x;

  fetch_early (address + rows->next);
  return to_levels (
      whole ? load_bytes (address) : load_some_bytes (address, row_length (source) - x));
}

INLINE Levels
scale_down (Plane source, const Rows *rows, int x, bool whole)
{
  Levels sum = 0;

  if (METHOD == NEAREST)
    return read_levels (source, rows, x, rows->top, whole);
  if (METHOD == AREA) {
    sum = weigh (read_levels (source, rows, x, rows->top, whole), rows->weights[0]) +
        weigh (read_levels (source, rows, x, rows->top + rows->last, whole), rows->weights[2]);
    ROLLED (j, 1, rows->last)
      sum += weigh (read_levels (source, rows, x, rows->top + j, whole), rows->weights[1]);
    return sum;
  }
  UNROLLED (j, TAPS)
    sum += weigh (read_levels (source, rows, x, rows->top + j, whole), rows->weights[j]);
  return sum;
}

/* Source values @start to @end - 1, with the edge pixels repeated. */
INLINE void
fill_line (Level *line, Planes planes, const Rows *rows, int start, int end)
{
  const int length = row_length (planes.source), stop = end < length ? end : length;
  int x = start > 0 ? start : 0;

  for (; x < stop && x + LANES <= length; x += LANES)
    *(LooseLevels *) (line + (x - start)) = scale_down (planes.source, rows, x, true);
  if (x < stop)
    *(LooseLevels *) (line + (x - start)) = scale_down (planes.source, rows, x, false);

  volatile Level *edges = line;

  for (x = -start - 1; x >= 0; x--)
    edges[x] = edges[x + planes.channels];
  for (x = length - start; x < end - start; x++)
    edges[x] = edges[x - planes.channels];
}

/* Whether each output pixel is the mean of two, of which there are @from in all. */
INLINE bool
halves (Axis axis, int from, int to)
{
  return (METHOD == LINEAR || METHOD == AREA) && TAPS == 2 && from == 2 * to &&
      axis.step == 2 * axis.unit && axis.start == (METHOD == LINEAR ? axis.unit / 2 : 0);
}

/* Values @left to @right - 1 of a plane of one channel, at least a span of them. Neighbours already
 * share a lane, so this needs no line. */
INLINE void
halve_row (Planes planes, int left, int right, int y)
{
  for (int next = left; next < right; next += LANES) {
    const int x = min (next, right - LANES);
    Ushorts sum = 2;

    UNROLLED (j, 2) {
      global const uchar *address = row (planes.source, 2 * y + j) + 2 * x;
      Ushorts pairs = LOAD (Ushorts, global, address);

      fetch_early (address + 2 * planes.source.stride);
      sum += (pairs & (ushort) 0xff) + (pairs >> (ushort) 8);
    }
    store_aligned (row (planes.target, y) + x, to_bytes (sum >> (ushort) 2));
  }
}

INLINE void
resize_planes (Planes planes, Scaling scaling, int n_spans)
{
  const Plane target = planes.target;
  const int channels = planes.channels, left = get_global_id (0) * n_spans * LANES;
  const int right = min (left + n_spans * LANES, row_length (target));
  const int top = share_start (1, target.height, 0), bottom = share_start (1, target.height, 1);
  Level line[LINE + (WINDOWS + 1) * LANES] __attribute__ ((aligned (CACHE_LINE)));
  Span spans[SPANS];

  if (left >= right)
    return;
  if (channels == 1 && right - left >= LANES &&
      halves (scaling.across, planes.source.width, target.width) &&
      halves (scaling.down, planes.source.height, target.height)) {
    for (int y = top; y < bottom; y++)
      halve_row (planes, left, right, y);
    return;
  }

  /* The line holds at least one real pixel, for those beyond the edges to repeat. */
  int origin =
      min (locate (scaling.across, (Ints) (left / channels)).first.s0, planes.source.width - 1);
  int end = max (locate (scaling.across, (Ints) ((right - 1) / channels)).first.s0 +
          (LARGE_BOXES ? scaling.across.taps : TAPS),
      1);

  n_spans = cover (right - left, LANES);
  for (int s = 0; s < n_spans; s++)
    plan_span (&spans[s], planes, scaling.across, left + s * LANES, origin);
  for (int y = top; y < bottom; y++) {
    const Rows rows = find_rows (planes.source, scaling.down, y);

    fill_line (line, planes, &rows, origin * channels, end * channels);
    for (int s = 0; s < n_spans; s++) {
      fetch_early (row (target, y + 1) + left + s * LANES);
      store_span (target, left + s * LANES, y,
          round_levels (scale_across (line, &spans[s], scaling.across, channels)));
    }
  }
}
