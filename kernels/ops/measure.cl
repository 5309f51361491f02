/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A work-group sums up each of CHANNELS channels in a band of rows: bytes exactly, or REAL values.
 *
 * A work-item keeps running figures in each lane of a vector. It steps by whole pixels, so that a
 * lane stays with one channel; with three channels that takes three vectors, or phases. */

#include "ops/lanes.h"

#define PHASES (CHANNELS == 3 ? 3 : 1)
#define NOWHERE UINT_MAX

#if REAL
typedef float Value, Total;
typedef Floats Values, Totals;
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#define load_values load_float_span
#define load_value(plane, x, y) ROW (float, plane, y)[x]
#define to_totals(values) (values)
#define inside_row(count) (lane_numbers () < (count))
#else
typedef uchar Value;
typedef uint Total;
typedef Bytes Values;
typedef Uints Totals;
#define LOWEST 0
#define HIGHEST 255
#define load_values load_span
#define load_value(plane, x, y) row (plane, y)[x]
#define to_totals(values) to_uints (values)
#define inside_row(count) (to_chars (lane_numbers ()) < (char) (count))
#endif

typedef union {
  Values vector[PHASES];
  Value lane[PHASES * LANES];
} ValueLanes;

typedef union {
  Totals vector[PHASES];
  Total lane[PHASES * LANES];
} TotalLanes;

/* A place is y * width + x. REAL squares are taken about the mean, as they would cancel else. */
typedef struct {
  uint count;
  Total sum, squares, min, max;
  uint min_at, max_at;
} Summary;

/* Counts x over this work-item's steps in a row. */
#define FOR_EACH_OWN_STEP(x, plane) \
  for (int x = get_local_id (0) * PHASES * LANES; x < row_length (plane); \
       x += get_local_size (0) * PHASES * LANES)

/* Keeps the places, which must be in reading order for equal values. */
INLINE void
note_extremes (Summary *summary, Total low, uint low_at, Total high, uint high_at)
{
  if (low < summary->min || (low == summary->min && low_at < summary->min_at)) {
    summary->min = low;
    summary->min_at = low_at;
  }
  if (high > summary->max || (high == summary->max && high_at < summary->max_at)) {
    summary->max = high;
    summary->max_at = high_at;
  }
}

INLINE Summary
join (Summary a, Summary b)
{
  if (REAL && a.count && b.count) {
    float gap = (float) a.sum / a.count - (float) b.sum / b.count;

    a.squares += gap * gap * a.count * b.count / (a.count + b.count);
  }
  a.count += b.count;
  a.sum += b.sum;
  a.squares += b.squares;
  note_extremes (&a, b.min, b.min_at, b.max, b.max_at);
  return a;
}

/* Sums up this work-item's part of a row. Each extreme gets the row's start for a place. */
INLINE void
add_row (Plane source, int y, Summary *summaries, TotalLanes *sums, TotalLanes *squares)
{
  ValueLanes low, high;

  UNROLLED (phase, PHASES) {
    low.vector[phase] = (Values) HIGHEST;
    high.vector[phase] = (Values) LOWEST;
  }
  FOR_EACH_OWN_STEP (x, source) {
    UNROLLED (phase, PHASES) {
      int count = row_length (source) - x - phase * LANES;
      Values values = load_values (source, x + phase * LANES, y), lows = values, highs = values;

      if (count < LANES) {
        lows = inside_row (count) ? values : (Values) HIGHEST;
        highs = inside_row (count) ? values : (Values) LOWEST;
      }
      low.vector[phase] = lows < low.vector[phase] ? lows : low.vector[phase];
      high.vector[phase] = highs > high.vector[phase] ? highs : high.vector[phase];
      sums->vector[phase] += to_totals (values);
      if (!REAL)
        squares->vector[phase] += to_totals (values) * to_totals (values);
    }
  }
  UNROLLED (channel, CHANNELS) {
    Value least = HIGHEST, most = LOWEST;

    UNROLLED (i, PHASES * LANES / CHANNELS) {
      Value a = low.lane[i * CHANNELS + channel], b = high.lane[i * CHANNELS + channel];

      least = a < least ? a : least;
      most = b > most ? b : most;
    }
    note_extremes (&summaries[channel], least, y * source.width, most, y * source.width);
  }
}

/* The first place of @value in this work-item's part of the rows from place @start on. That is in
 * the first row, unless @value is infinite and that row has only NaN. */
INLINE uint
find (Plane source, uint start, int channel, Total value)
{
  for (int y = start / source.width; y < band_start (source.height, 1); y++) {
    FOR_EACH_OWN_STEP (x, source) {
      for (int i = x + channel; i < x + PHASES * LANES && i < row_length (source); i += CHANNELS) {
        if (load_value (source, i, y) == value)
          return y * source.width + i / CHANNELS;
      }
    }
  }
  return NOWHERE;
}

#if REAL
INLINE void
add_deviations (Plane source, int y, const TotalLanes *means, TotalLanes *squares)
{
  FOR_EACH_OWN_STEP (x, source) {
    UNROLLED (phase, PHASES) {
      int count = row_length (source) - x - phase * LANES;
      Floats gaps = load_values (source, x + phase * LANES, y) - means->vector[phase];

      if (count < LANES)
        gaps = inside_row (count) ? gaps : (Floats) 0;
      squares->vector[phase] += gaps * gaps;
    }
  }
}
#endif

INLINE void
summarize_own (Plane source, Summary *summaries)
{
  int top = band_start (source.height, 0), bottom = band_start (source.height, 1);
  TotalLanes sums = { 0 }, squares = { 0 };
  Summary empty = { 0, 0, 0, HIGHEST, LOWEST, NOWHERE, NOWHERE };

  FOR_EACH_OWN_STEP (x, source)
    empty.count += min (row_length (source) - x, PHASES * LANES) / CHANNELS * (bottom - top);
  UNROLLED (channel, CHANNELS)
    summaries[channel] = empty;
  if (!empty.count)
    return;

  for (int y = top; y < bottom; y++)
    add_row (source, y, summaries, &sums, &squares);
  UNROLLED (i, PHASES * LANES)
    summaries[i % CHANNELS].sum += sums.lane[i];
#if REAL
  TotalLanes means;

  UNROLLED (i, PHASES * LANES)
    means.lane[i] = summaries[i % CHANNELS].sum / empty.count;
  for (int y = top; y < bottom; y++)
    add_deviations (source, y, &means, &squares);
#endif
  UNROLLED (i, PHASES * LANES)
    summaries[i % CHANNELS].squares += squares.lane[i];

  UNROLLED (channel, CHANNELS) {
    Summary *summary = &summaries[channel];

    summary->min_at = find (source, summary->min_at, channel, summary->min);
    summary->max_at = find (source, summary->max_at, channel, summary->max);
  }
}

kernel void
summarize (INPUT (source), global Summary *bands, int first, local Summary *shared)
{
  OPEN (source);
  Summary summaries[CHANNELS];
  int item = get_local_id (0);

  summarize_own (source, summaries);
  UNROLLED (channel, CHANNELS) {
    Summary summary = summaries[channel];

#if GPU
    for (int partners = get_local_size (0) / 2; partners > 0; partners /= 2) {
      if (item >= partners && item < 2 * partners)
        shared[item] = summary;
      barrier (CLK_LOCAL_MEM_FENCE);
      if (item < partners)
        summary = join (summary, shared[item + partners]);
    }
    barrier (CLK_LOCAL_MEM_FENCE);
#endif
    if (item == 0)
      bands[first + channel * get_num_groups (0) + get_group_id (0)] = summary;
  }
}
