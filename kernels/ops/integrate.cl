/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The integral image in CHANNELS channels, of which SQUARED_CHANNEL sums up squares.
 *
 * The sum of one row or column fits in 32 bits. A WIDE sum is a low and a high word. */

#include "ops/lanes.h"
#include "ops/scan.h"

#define TERM(value, channel) ((channel) == SQUARED_CHANNEL ? (value) * (value) : (value))

INLINE uint2
add_wide (uint2 a, uint2 b)
{
  uint low = a.x + b.x;

  return (uint2) (low, a.y + b.y + (low < a.x));
}

INLINE void
store_sum (Plane target, int x, int y, uint2 sum)
{
  if (WIDE)
    ROW (uint2, target, y)[x] = sum;
  else
    ROW (uint, target, y)[x] = sum.x;
}

#if GPU

/* The sum of @value over the work-items before this one. */
INLINE uint
sum_before (uint value, local uint *shared)
{
  int item = get_local_id (0);
  uint sum = value;

  for (int reach = 1; reach < get_local_size (0); reach *= 2) {
    shared[item] = sum;
    barrier (CLK_LOCAL_MEM_FENCE);
    sum += item >= reach ? shared[item - reach] : 0;
    barrier (CLK_LOCAL_MEM_FENCE);
  }
  return sum - value;
}

/* A work-group sums along one channel of one row. Each of up to MAX_ROW_ITEMS takes a run of spans.
 */
kernel void
sum_rows (INPUT (source), OUTPUT (rows))
{
  OPEN (source);
  OPEN (rows);
  local uint shared[MAX_ROW_ITEMS];
  int y = get_group_id (0), channel = get_group_id (1);
  int run = cover (rows.width, get_local_size (0) * LANES) * LANES;
  int start = get_local_id (0) * run, end = min (start + run, rows.width);
  uint sum = 0;

  for (int x = start; x < end; x += LANES) {
    uint4 terms = TERM (to_uints (load_span (source, x, y)), channel);

    sum += terms.x + terms.y + terms.z + terms.w;
  }
  sum = sum_before (sum, shared);

  for (int x = start; x < end; x += LANES) {
    uint4 terms = TERM (to_uints (load_span (source, x, y)), channel);
    uint4 sums = sum + running_sum (terms);

    store_float_span (rows, x, y * CHANNELS + channel, as_floats (sums - terms));
    sum = sums.w;
  }
}

/* The work-items in a column of the group share a column of the picture, a segment each. */
kernel void
sum_columns (INPUT (rows), OUTPUT (target), local uint2 *shared)
{
  OPEN (rows);
  OPEN (target);
  int x = get_global_id (0), segment = get_local_id (1), height = target.height - 1;
  int top = share_start (1, height, 0);
  int bottom = x < row_length (target) ? share_start (1, height, 1) : top;
  uint2 sum = 0;

#pragma unroll 8
  for (int y = top; y < bottom; y++)
    sum = add_wide (sum, (uint2) (ROW (uint, rows, y * CHANNELS + x % CHANNELS)[x / CHANNELS], 0));
  shared[segment * get_local_size (0) + get_local_id (0)] = sum;
  barrier (CLK_LOCAL_MEM_FENCE);

  sum = 0;
  for (int above = 0; above < segment; above++)
    sum = add_wide (sum, shared[above * get_local_size (0) + get_local_id (0)]);
  if (segment == 0 && top < bottom)
    store_sum (target, x, 0, sum);
#pragma unroll 8
  for (int y = top; y < bottom; y++) {
    sum = add_wide (sum, (uint2) (ROW (uint, rows, y * CHANNELS + x % CHANNELS)[x / CHANNELS], 0));
    store_sum (target, x, y + 1, sum);
  }
}

#else

/* The integral's last row so far, for LANES = 16 columns. */
typedef struct {
  Uints low[CHANNELS], high[CHANNELS];
} Span;

/* Starts a band from the rows above it. Those are summed by columns, which is quick. */
INLINE void
sum_above (Plane source, int top, global Span *spans, int n_spans)
{
  for (int i = 0; i < n_spans; i++)
    spans[i] = (Span){ 0 };
  for (int y = 0; y < top; y++) {
    for (int i = 0; i < n_spans; i++) {
      Uints values = to_uints (load_span (source, i * LANES, y));

      UNROLLED (channel, CHANNELS)
        spans[i].low[channel] += TERM (values, channel);
    }
  }
  UNROLLED (channel, CHANNELS) {
    uint2 sum = 0;

    for (int x = 0; x < source.width; x++) {
      global uint *low = (global uint *) &spans[x / LANES].low[channel] + x % LANES;
      global uint *high = (global uint *) &spans[x / LANES].high[channel] + x % LANES;

      sum = add_wide (sum, (uint2) (*low, 0));
      *low = sum.x;
      *high = sum.y;
    }
  }
}

/* The lanes of @a and @b in turn. */
INLINE void
interleave (Uints a, Uints b, Uints both[2])
{
  both[0] = ((Uints) (a.lo, b.lo)).s08192a3b4c5d6e7f;
  both[1] = ((Uints) (a.hi, b.hi)).s08192a3b4c5d6e7f;
}

#define WORDS (CHANNELS * (WIDE ? 2 : 1))

/* Writes the first @count pixels of @span. */
INLINE void
store_sums (global uint *address, Span span, int count)
{
  union {
    Uints vector[4];
    uint word[4 * LANES];
  } packed;
  const int last = CHANNELS - 1;

  if (WORDS == 1) {
    packed.vector[0] = span.low[0];
  } else if (WORDS == 2) {
    interleave (span.low[0], WIDE ? span.high[0] : span.low[last], packed.vector);
  } else {
    Uints lows[2], highs[2];

    interleave (span.low[0], span.low[last], lows);
    interleave (span.high[0], span.high[last], highs);
    UNROLLED (i, 2)
      interleave (lows[i], highs[i], packed.vector + 2 * i);
  }
  if (count >= LANES) {
    UNROLLED (i, WORDS)
      STORE (Uints, global, address + i * LANES, packed.vector[i]);
  } else {
    FOR_EACH_LANE (i, count * WORDS)
      address[i] = packed.word[i];
  }
}

INLINE void
sum_span (Plane source, Plane target, int x, int y, int count, global Span *span, Uints *left)
{
  Uints values =
      to_uints (count >= LANES ? load_bytes (row (source, y) + x) : load_span (source, x, y));
  Span next;

  UNROLLED (channel, CHANNELS) {
    Uints own = running_sum (TERM (values, channel)), sums = own + left[channel];

    left[channel] += last_lane (own);
    next.low[channel] = span->low[channel] += sums;
    if (WIDE)
      next.high[channel] = span->high[channel] -= as_uints (next.low[channel] < sums);
  }
  UNROLLED (i, WORDS)
    fetch_early (row (target, y + 2) + (x * WORDS + i * LANES) * sizeof (uint));
  store_sums (ROW (uint, target, y + 1) + (x + 1) * WORDS, next, count);
}

kernel void
sum_band (INPUT (source), OUTPUT (target), global Span *restrict all_spans)
{
  OPEN (source);
  OPEN (target);
  int top = band_start (source.height, 0), bottom = band_start (source.height, 1);
  int n_spans = cover (source.width, LANES), whole = source.width / LANES;
  global Span *spans = all_spans + get_group_id (0) * n_spans;

  sum_above (source, top, spans, n_spans);
  for (int x = 0; top == 0 && x < row_length (target); x++)
    store_sum (target, x, 0, 0);

  for (int y = top; y < bottom; y++) {
    Uints left[CHANNELS] = { 0 };

    UNROLLED (channel, CHANNELS)
      store_sum (target, channel, y + 1, 0);
    for (int i = 0; i < whole; i++)
      sum_span (source, target, i * LANES, y, LANES, spans + i, left);
    if (whole < n_spans)
      sum_span (source, target, whole * LANES, y, source.width % LANES, spans + whole, left);
  }
}

#endif
