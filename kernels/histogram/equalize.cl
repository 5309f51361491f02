/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Equalises the first plane with OpenCV's rounding, and copies the others. Each work-group makes
 * the table anew for its band of rows, which takes less than a launch would. */

#define TABLE_SPACE local

#include "ops/map.h"
#include "ops/planes.h"

#define LEVELS 256
#define RUN 16 /* levels that a work-item takes at once */
#define RUNS (LEVELS / RUN)

typedef struct {
  uchar entries[LEVELS];
  uint sums[RUNS], firsts[RUNS]; /* of each run: all its counts, and the first that is not 0 */
} Shared;

#define FOR_EACH_RUN(run) for (int run = get_local_id (0); run < RUNS; run += get_local_size (0))

INLINE void
sum_up_run (global const uint *counts, int run, local Shared *shared)
{
  uint sum = 0, first = 0;

  UNROLLED (i, RUN) {
    first = first ? first : counts[run * RUN + i];
    sum += counts[run * RUN + i];
  }
  shared->sums[run] = sum;
  shared->firsts[run] = first;
}

INLINE void
make_entries (global const uint *counts, uint pixels, int run, local Shared *shared)
{
  uint sum = 0, darkest = 0; /* the count of the darkest level, which becomes black */

  UNROLLED (i, RUNS) {
    darkest = darkest ? darkest : shared->firsts[i];
    sum += i < run ? shared->sums[i] : 0;
  }

  /* The second step makes up for a division that is a bit off, as OpenCL allows. */
  float rest = pixels - darkest, scale = 255 / rest;
  scale += fma (-scale, rest, 255.0f) / rest;

  UNROLLED (i, RUN) {
    int level = run * RUN + i;

    sum += counts[level];
    shared->entries[level] =
        darkest == pixels ? level : convert_uchar_sat_rte ((int) (sum - darkest) * scale);
  }
}

kernel void
equalize (ALL_PLANES, global const uint *restrict counts)
{
  const Planes luma = FIRST_PLANES;
  local Shared shared;

  FOR_EACH_RUN (run)
    sum_up_run (counts, run, &shared);
  barrier (CLK_LOCAL_MEM_FENCE);
  FOR_EACH_RUN (run)
    make_entries (counts, luma.source.width * luma.source.height, run, &shared);
  barrier (CLK_LOCAL_MEM_FENCE);

  const Table table = open_table (shared.entries);
  FOR_EACH_BAND_SPAN (x, y, luma.target)
    store_span (luma.target, x, y, look_up (&table, load_span (luma.source, x, y)));
  FOR_EACH_CHROMA (i) {
    const Planes chroma = CHROMA (i);

    FOR_EACH_BAND_SPAN (x, y, chroma.target)
      store_span (chroma.target, x, y, load_span (chroma.source, x, y));
  }
}
