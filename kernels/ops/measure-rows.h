/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* measure.cl for a CPU. One work-item keeps running figures in the lanes of vectors. It notes only
 * the row of each extreme, and looks for the place at the end. */

#if REAL
typedef Floats Totals;
#define to_totals(values) (values)
#define inside_row(count) (lane_numbers () < (count))
#else
typedef Uints Totals;
#define to_totals(values) to_uints (values)
#define inside_row(count) (to_chars (lane_numbers ()) < (char) (count))
#endif

typedef union {
  Totals vector[PHASES];
  Total lane[STEP];
} TotalLanes;

typedef union {
  Ints vector[PHASES];
  int lane[STEP];
} RowLanes;

typedef struct {
  TotalLanes sums, squares;
  ValueLanes low, high;
  RowLanes low_row, high_row;
} Figures;

INLINE void
add_row (Plane source, int y, Figures *figures)
{
  ValueLanes low = figures->low, high = figures->high;

  for (int x = 0; x < row_length (source); x += STEP) {
    UNROLLED (phase, PHASES) {
      int count = row_length (source) - x - phase * LANES;
      Values values = load_values (source, x + phase * LANES, y), lows = values, highs = values;

      if (!LIKELY (count >= LANES)) {
        lows = inside_row (count) ? values : (Values) HIGHEST;
        highs = inside_row (count) ? values : (Values) LOWEST;
      }
      low.vector[phase] = lows < low.vector[phase] ? lows : low.vector[phase];
      high.vector[phase] = highs > high.vector[phase] ? highs : high.vector[phase];
      figures->sums.vector[phase] += to_totals (values);
      if (!REAL)
        figures->squares.vector[phase] += to_totals (values) * to_totals (values);
    }
  }
  UNROLLED (phase, PHASES) {
    Ints is_lower = to_ints (low.vector[phase] < figures->low.vector[phase]);
    Ints is_higher = to_ints (high.vector[phase] > figures->high.vector[phase]);

    figures->low_row.vector[phase] = is_lower ? (Ints) y : figures->low_row.vector[phase];
    figures->high_row.vector[phase] = is_higher ? (Ints) y : figures->high_row.vector[phase];
    figures->low.vector[phase] = low.vector[phase];
    figures->high.vector[phase] = high.vector[phase];
  }
}

/* The first place of @value in the band, from the row that starts at place @start on. It is in that
 * row, unless @value is infinite and the row has only NaN. */
INLINE uint
find (Plane source, uint start, int channel, Total value)
{
  for (int y = start / source.width; y < band_start (source.height, 1); y++) {
    for (int x = 0; x < source.width; x++) {
      if (ROW (Value, source, y)[x * CHANNELS + channel] == value)
        return y * source.width + x;
    }
  }
  return NOWHERE;
}

#if REAL
INLINE void
add_deviations (Plane source, int y, const TotalLanes *means, TotalLanes *squares)
{
  for (int x = 0; x < row_length (source); x += STEP) {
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
summarize_band (Plane source, Summary *summaries, local Summary *unused)
{
  int top = band_start (source.height, 0), bottom = band_start (source.height, 1);
  uint count = source.width * (bottom - top);
  Figures figures = { 0 };

  UNROLLED (phase, PHASES) {
    figures.low.vector[phase] = (Values) HIGHEST;
    figures.high.vector[phase] = (Values) LOWEST;
    figures.low_row.vector[phase] = figures.high_row.vector[phase] = top;
  }
  for (int y = top; y < bottom; y++)
    add_row (source, y, &figures);
  UNROLLED (i, STEP) {
    summaries[i % CHANNELS].sum += figures.sums.lane[i];
    note_extremes (&summaries[i % CHANNELS], figures.low.lane[i],
        figures.low_row.lane[i] * source.width, figures.high.lane[i],
        figures.high_row.lane[i] * source.width);
  }
#if REAL
  TotalLanes means;

  UNROLLED (i, STEP)
    means.lane[i] = summaries[i % CHANNELS].sum / count;
  for (int y = top; y < bottom; y++)
    add_deviations (source, y, &means, &figures.squares);
#endif
  UNROLLED (i, STEP)
    summaries[i % CHANNELS].squares += figures.squares.lane[i];

  UNROLLED (channel, CHANNELS) {
    Summary *summary = &summaries[channel];

    summary->count = count;
    summary->min_at = find (source, summary->min_at, channel, summary->min);
    summary->max_at = find (source, summary->max_at, channel, summary->max);
  }
}
