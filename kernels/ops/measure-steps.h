/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* measure.cl for a GPU. Work-items share the band's steps, and then join their summaries. */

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

/* One channel of the first @count pixels of a step, which starts at place @start. */
INLINE Summary
summarize_step (const ValueLanes *values, int channel, int count, uint start)
{
  Summary summary = EMPTY;

  /* Backwards, so that the first of equal values wins. */
  UNROLLED (i, STEP / CHANNELS) {
    const int pixel = STEP / CHANNELS - 1 - i;
    Total value = values->lane[pixel * CHANNELS + channel];
    bool is_min = pixel < count && value <= summary.min;
    bool is_max = pixel < count && value >= summary.max;

    summary.sum += value;
    summary.squares += REAL ? 0 : value * value;
    summary.min = is_min ? value : summary.min;
    summary.min_at = is_min ? start + pixel : summary.min_at;
    summary.max = is_max ? value : summary.max;
    summary.max_at = is_max ? start + pixel : summary.max_at;
  }
  UNROLLED (pixel, STEP / CHANNELS) {
    Total gap = values->lane[pixel * CHANNELS + channel] - summary.sum / count;

    summary.squares += REAL && pixel < count ? gap * gap : 0;
  }
  summary.count = count;
  return summary;
}

/* The first work-item gets the result. @shared has room for the summaries of half of them. */
INLINE void
summarize_band (Plane source, Summary *summaries, local Summary *shared)
{
  const uint steps = cover (row_length (source), STEP), item = get_local_id (0);
  const uint end = band_start (source.height, 1) * steps;

  for (uint i = band_start (source.height, 0) * steps + item; i < end; i += get_local_size (0)) {
    int y = i / steps, x = i % steps * (STEP / CHANNELS);
    ValueLanes values;

    UNROLLED (phase, PHASES)
      values.vector[phase] = load_values (source, x * CHANNELS + phase * LANES, y);
    UNROLLED (channel, CHANNELS) {
      summaries[channel] = join (summaries[channel],
          summarize_step (
              &values, channel, min (source.width - x, STEP / CHANNELS), y * source.width + x));
    }
  }

  for (uint partners = get_local_size (0) / 2; partners > 0; partners /= 2) {
    UNROLLED (channel, CHANNELS) {
      if (item >= partners && item < 2 * partners)
        shared[channel * partners + item - partners] = summaries[channel];
    }
    barrier (CLK_LOCAL_MEM_FENCE);
    UNROLLED (channel, CHANNELS) {
      if (item < partners)
        summaries[channel] = join (summaries[channel], shared[channel * partners + item]);
    }
    barrier (CLK_LOCAL_MEM_FENCE);
  }
}
