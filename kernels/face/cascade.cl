/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole search in one launch: a work-group takes a tile of windows through all stages. This
 * follows stage.h and the generated score_by_code(). */

/* Haar features count in standard deviations of the window without its outermost pixels, and a
 * window whose deviation does not exceed a least one is left out. */
#define INNER_AREA ((WINDOW_WIDTH - 2) * (WINDOW_HEIGHT - 2))

/* Norms of windows that no longer live. */
#define DEAD 0.0f
#define REJECTED_FIRST (-1.0f)

/* A hit is a window's number times 2, plus this if the tiles to its left decide whether it counts.
 */
#define HIT_UNSURE 1

#define NO_SLOT 0xffff

enum {
  ROW_VISITS_NEXT,
  ROW_SKIPS_NEXT,
  ROW_ALL_REJECTED
};

INLINE Floats
get_norms (SCRATCH const Scratch *scratch, int slot)
{
  return LOAD (Floats, SCRATCH, scratch->norms + slot * LANES);
}

INLINE void
put_norms (SCRATCH Scratch *scratch, int slot, Floats norms)
{
  STORE (Floats, SCRATCH, scratch->norms + slot * LANES, norms);
}

INLINE bool
any_lives (Floats norms)
{
#if LANES > 1 && NATIVE_VECTORS
  return __builtin_reduce_or (norms > 0) < 0;
#else
  return any (norms > 0 ? (Ints) -1 : (Ints) 0);
#endif
}

INLINE bool
is_used (Tile tile, uint slot)
{
  return (int) (slot % SLOTS_PER_ROW) * LANES < tile.columns;
}

INLINE Uints
inner_sum (Window w)
{
  return upright_at (w, 1, 1) - upright_at (w, WINDOW_WIDTH - 1, 1) -
      upright_at (w, 1, WINDOW_HEIGHT - 1) + upright_at (w, WINDOW_WIDTH - 1, WINDOW_HEIGHT - 1);
}

/* 1 / (area x standard deviation). Taking a whole number near the mean off the pixels first, which
 * is exact, leaves nothing for single precision to cancel. */
INLINE Floats
haar_norms (Uints sum, Uints squares, float min_deviation)
{
  Uints mean = as_uints (to_ints (to_floats (as_ints (sum)) * (1.0f / INNER_AREA) + 0.5f));
  Uints rest = sum - mean * INNER_AREA;
  Floats offset = to_floats (as_ints (rest));
  Floats spread =
      to_floats (as_ints (squares - mean * (sum + rest))) * INNER_AREA - offset * offset;
  float least = min_deviation * INNER_AREA;

  return spread > least * least ? 1 / sqrt (spread) : (Floats) DEAD;
}

/* Whether no window can have enough contrast. All pixels within @min_deviation of one value deviate
 * no more than that from their mean. */
INLINE bool
is_flat (SCRATCH const Scratch *scratch, Tile tile, float min_deviation)
{
  float first = scratch->pixels[0];

  for (int y = 0; y < extent (tile).y - 1; y++) {
    for (int i = 0; i < count_vectors (tile); i++) {
      int x = column (first_column (i, is_split (tile)), is_split (tile));
      Floats offset = to_floats (as_ints (get_pixels (scratch->pixels + y * STRIDE + x))) - first;

      if (any_lives (offset * offset - min_deviation * min_deviation))
        return false;
    }
  }
  return true;
}

/* Leaves each window's sum of squares in the place of its norm. */
INLINE void
sum_squares (SCRATCH Scratch *scratch, Tile tile)
{
  integrate (scratch, tile, true);
  for (int slot = worker (); slot < tile.rows * SLOTS_PER_ROW; slot += workers ()) {
    if (is_used (tile, slot))
      put_norms (scratch, slot, as_floats (inner_sum (window_of (scratch, tile, slot))));
  }
  meet ();
}

INLINE Ints
score_first_stage (Cascade cascade, Window w, Floats norms)
{
  Candidate batch[BATCH];

  if (CODED_STAGES > 0)
    return score_by_code (0, w, norms);
  UNROLLED (i, BATCH)
    batch[i] = (Candidate){ w, norms, (Ints) 0 };
  score_by_table (cascade, cascade.stages[0], 0, 1, batch);
  return batch[0].score;
}

INLINE void
run_first_stage (SCRATCH Scratch *scratch, Tile tile, Cascade cascade, float min_deviation)
{
  Stage stage = cascade.stages[0];

  for (int slot = worker (); slot < tile.rows * SLOTS_PER_ROW; slot += workers ()) {
    Window w = window_of (scratch, tile, slot);
    Floats norms = DEAD;

    if (is_used (tile, slot)) {
      norms = LBP ? (Floats) 1
                  : haar_norms (inner_sum (w), as_uints (get_norms (scratch, slot)), min_deviation);
      norms = slot % SLOTS_PER_ROW * LANES + lane_numbers () < tile.columns ? norms : (Floats) DEAD;
    }
    if (any_lives (norms)) {
      Ints score = score_first_stage (cascade, w, norms);
      norms = norms > 0 && score < stage.threshold ? (Floats) REJECTED_FIRST : norms;
    }
    put_norms (scratch, slot, norms);
  }
  meet ();
}

/* Ends the windows of a slot that have not passed, and returns the verdict on it. */
INLINE int
judge (SCRATCH Scratch *scratch, int slot, Ints passed)
{
  Floats norms = get_norms (scratch, slot);

  norms = norms > 0 && !passed ? (Floats) DEAD : norms;
  put_norms (scratch, slot, norms);
  return slot | (any_lives (norms) ? 0 : NO_SLOT);
}

/* The column in which the run of rejected windows before @column of row @y starts. */
INLINE int
find_run (SCRATCH const Scratch *scratch, int column, int y)
{
  while (column > 0 && scratch->norms[y * COLUMNS + column - 1] < DEAD)
    column--;
  return column;
}

INLINE uchar
end_row (uint run_start)
{
  return run_start == 0 ? ROW_ALL_REJECTED : run_start % 2 ? ROW_SKIPS_NEXT : ROW_VISITS_NEXT;
}

/* OpenCV skips the window after one that it has visited and the first stage has rejected, so it
 * skips the window after a run of rejected ones if that is of odd length. A run that starts before
 * the tile is left to the host. */
INLINE void
skip_windows (SCRATCH Scratch *scratch, Tile tile, global uchar *row_ends)
{
#if LANES == 1
  for (int slot = worker (); slot < tile.rows * COLUMNS; slot += workers ()) {
    int x = slot % COLUMNS, y = slot / COLUMNS;
    bool lives = scratch->norms[slot] > 0;
    int start = lives ? find_run (scratch, x, y) : 0;

    scratch->verdicts[slot] = lives && (start == 0 || (x - start) % 2 == 0) ? slot : NO_SLOT;
  }
  for (int y = worker (); y < tile.rows; y += workers ())
    row_ends[y] = end_row (find_run (scratch, COLUMNS, y));
#else
  for (int y = worker (); y < tile.rows; y += workers ()) {
    Uints before = 0; /* where the latest run starts */

    for (int i = 0; i < SLOTS_PER_ROW; i++) {
      int slot = y * SLOTS_PER_ROW + i;
      Uints x = as_uints (i * LANES + lane_numbers ());
      Uints starts = running_max (get_norms (scratch, slot) < DEAD ? (Uints) 0 : x + 1);
      Uints start = max (before, previous_lanes (starts));

      scratch->verdicts[slot] = judge (scratch, slot, start == 0 || ((x - start) & 1) == 0);
      before = max (before, last_lane (starts));
    }
    row_ends[y] = end_row (first_lane (before));
  }
#endif
  if (worker () == 0)
    scratch->counts[1] = 0;
  meet ();
}

/* Makes the list for stage @next out of @count verdicts, and returns its length. Doing this apart
 * from the stage lets a CPU overlap one slot's work with the next one's. */
INLINE int
close_gaps (SCRATCH Scratch *scratch, int count, int next)
{
  int length = 0;

  for (int i = worker (); i < count; i += workers ()) {
    ushort slot = scratch->verdicts[i];
#if GROUP == 1
    scratch->list[length] = slot;
    length += slot != NO_SLOT;
#else
    if (slot != NO_SLOT)
      scratch->list[atomic_inc (&scratch->counts[next % 2])] = slot;
#endif
  }
  meet ();
  return GROUP == 1 ? length : scratch->counts[next % 2];
}

INLINE Candidate
candidate_at (SCRATCH const Scratch *scratch, Tile tile, int entry)
{
  int slot = scratch->list[entry];
  Candidate candidate = { window_of (scratch, tile, slot), get_norms (scratch, slot), (Ints) 0 };

  return candidate;
}

INLINE void
give_verdict (SCRATCH Scratch *scratch, Stage stage, int entry, Ints score)
{
  scratch->verdicts[entry] = judge (scratch, scratch->list[entry], score >= stage.threshold);
}

INLINE void
run_coded_stage (SCRATCH Scratch *scratch, Tile tile, Stage stage, int index, int count)
{
  for (int entry = worker (); entry < count; entry += workers ()) {
    Candidate candidate = candidate_at (scratch, tile, entry);

    give_verdict (scratch, stage, entry, score_by_code (index, candidate.w, candidate.norms));
  }
}

/* Each batch is shared among @parts workers, who add up their scores in the scratch memory. */
INLINE void
run_table_stage (
    SCRATCH Scratch *scratch, Tile tile, Cascade cascade, Stage stage, int count, int parts)
{
  int batches = cover (count, BATCH);

  for (int task = worker (); task < batches * parts; task += workers ()) {
    int part = parts > 1 ? task / batches : 0, first = (task - part * batches) * BATCH;
    Candidate batch[BATCH];

    UNROLLED (i, BATCH)
      batch[i] = candidate_at (scratch, tile, min (first + i, count - 1));
    score_by_table (cascade, stage, part, parts, batch);

    UNROLLED (i, BATCH) {
      if (first + i < count && parts == 1)
        give_verdict (scratch, stage, first + i, batch[i].score);
#if GROUP > 1
      else if (first + i < count)
        atomic_add (&scratch->scores[first + i], batch[i].score);
#endif
    }
  }
}

/* Gives verdicts on the @count slots of the list. When they are fewer than the workers, several
 * workers share the trees of each. */
INLINE void
run_stage (SCRATCH Scratch *scratch, Tile tile, Cascade cascade, int index, int count)
{
  Stage stage = cascade.stages[index];
  bool is_coded = index < CODED_STAGES;
  int parts = GROUP == 1 || is_coded || count > workers () ? 1 : workers () / cover (count, BATCH);

  if (is_coded)
    run_coded_stage (scratch, tile, stage, index, count);
  else
    run_table_stage (scratch, tile, cascade, stage, count, parts);
  if (worker () == 0)
    scratch->counts[(index + 1) % 2] = 0;
  meet ();

  if (parts > 1 && worker () < count) {
    give_verdict (scratch, stage, worker (), (Ints) scratch->scores[worker ()]);
    scratch->scores[worker ()] = 0;
  }
  meet ();
}

INLINE void
report (
    SCRATCH const Scratch *scratch, int count, int tile_number, global uint *results, uint capacity)
{
  for (int i = worker (); i < count * LANES; i += workers ()) {
    int window = scratch->list[i / LANES] * LANES + i % LANES;

    if (scratch->norms[window] > 0) {
      bool unsure = find_run (scratch, window % COLUMNS, window / COLUMNS) == 0;
      uint index = atomic_inc (results);
      if (index < capacity)
        results[1 + index] =
            (uint) (tile_number * ROWS * COLUMNS + window) << 1 | (unsure ? HIT_UNSURE : 0);
    }
  }
  meet ();
}

/* @results are the number of hits, room for @capacity of them, and a byte for each row of each
 * tile. */
kernel void
search (global uchar *luma, int offset, int stride, global const Tile *tiles, int n_tiles,
    global const uint *taps, global const Stage *stages, global const int *trees,
    global const Node *nodes, float min_deviation, global uint *results, uint capacity,
    global Scratch *scratches)
{
#if LOCAL_SCRATCH
  local Scratch local_scratch;
  local Scratch *scratch = &local_scratch;
#else
  global Scratch *scratch = scratches + get_group_id (0);
#endif
  Plane picture = { luma + offset, stride };
  Cascade cascade = { stages, trees, nodes };
  global uchar *row_ends = (global uchar *) (results + 1 + capacity);

  scratch->scores[worker ()] = 0;
  for (int number = get_group_id (0); number < n_tiles; number += get_num_groups (0)) {
    Tile tile = tiles[number];

    shrink (scratch, tile, picture, taps);
    /* Only a lone worker can leave a tile early without asking the others. */
    if (GROUP == 1 && !LBP && is_flat (scratch, tile, min_deviation)) {
      for (int y = 0; y < tile.rows; y++)
        row_ends[number * ROWS + y] = ROW_VISITS_NEXT;
      continue;
    }
    if (!LBP)
      sum_squares (scratch, tile);
    integrate (scratch, tile, false);
    if (TILTED)
      integrate_tilted (scratch, tile);

    run_first_stage (scratch, tile, cascade, min_deviation);
    skip_windows (scratch, tile, row_ends + number * ROWS);

    int count = close_gaps (scratch, tile.rows * SLOTS_PER_ROW, 1);
    for (int stage = 1; stage < STAGES && count > 0; stage++) {
      run_stage (scratch, tile, cascade, stage, count);
      count = close_gaps (scratch, count, stage + 1);
    }
    report (scratch, count, number, results, capacity);
  }
}
