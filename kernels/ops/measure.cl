/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A work-group sums up each of CHANNELS channels in a band of rows: bytes exactly, or REAL values.
 *
 * It steps by PHASES vectors that make whole pixels, so that a lane stays with one channel. */

#include "ops/lanes.h"

#define STEP (PHASES * LANES)
#define NOWHERE UINT_MAX

#if REAL
typedef float Value, Total;
typedef Floats Values;
#define LOWEST (-INFINITY)
#define HIGHEST INFINITY
#define load_values load_float_span
#else
typedef uchar Value;
typedef uint Total;
typedef Bytes Values;
#define LOWEST 0
#define HIGHEST 255
#define load_values load_span
#endif

typedef union {
  Values vector[PHASES];
  Value lane[STEP];
} ValueLanes;

/* A place is y * width + x. REAL squares are taken about the mean, as they would cancel else. */
typedef struct {
  uint count;
  Total sum, squares, min, max;
  uint min_at, max_at;
} Summary;

#define EMPTY ((Summary){ 0, 0, 0, HIGHEST, LOWEST, NOWHERE, NOWHERE })

/* Of equal values the first in reading order counts. */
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

#if GPU
#include "ops/measure-steps.h"
#else
#include "ops/measure-rows.h"
#endif

/* @bands gets each channel's summaries in turn, from index @first on. */
kernel void
summarize (INPUT (source), global Summary *bands, int first, local Summary *shared)
{
  OPEN (source);
  Summary summaries[CHANNELS];

  UNROLLED (channel, CHANNELS)
    summaries[channel] = EMPTY;
  summarize_band (source, summaries, shared);
  UNROLLED (channel, CHANNELS) {
    if (get_local_id (0) == 0)
      bands[first + channel * get_num_groups (0) + get_group_id (0)] = summaries[channel];
  }
}
