/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The whole search in one launch: a work-group takes a tile of windows through all stages. This
 * follows stage.h and the generated score_by_code(). */

/* Haar features count in standard deviations of the window without its outermost pixels, and a
 * window with less contrast than this is left out. */
#define INNER_AREA ((WINDOW_WIDTH - 2) * (WINDOW_HEIGHT - 2))
#define MIN_DEVIATION 10.0f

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
haar_norms (Uints sum, Uints squares)
{
  Uints mean = as_uints (to_ints (to_floats (as_ints (sum)) * (1.0f / INNER_AREA) + 0.5f));
  Uints rest = sum - mean * INNER_AREA;
  Floats offset = to_floats (as_ints (rest));
  Floats spread =
      to_floats (as_ints (squares - mean * (sum + rest))) * INNER_AREA - offset * offset;
  float least = MIN_DEVIATION * INNER_AREA;

  return spread > least * least ? 1 / sqrt (spread) : (Floats) DEAD;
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

INLINE void
run_first_stage (SCRATCH Scratch *scratch, Tile tile, Cascade cascade)
{
  Stage stage = cascade.stages[0];

  for (int slot = worker (); slot < tile.rows * SLOTS_PER_ROW; slot += workers ()) {
    Window w = window_of (scratch, tile, slot);
    Floats norms = DEAD;

    if (is_used (tile, slot)) {
      norms = LBP ? (Floats) 1 : haar_norms (inner_sum (w), as_uints (get_norms (scratch, slot)));
      norms = slot % SLOTS_PER_ROW * LANES + lane_numbers () < tile.columns ? norms : (Floats) DEAD;
    }
    if (any_lives (norms)) {
      Ints score = CODED_STAGES > 0 ? score_by_code (0, w, norms)
                                    : score_by_table (cascade, stage, 0, 1, w, norms);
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

  norms = passed || norms < DEAD ? norms : (Floats) DEAD;
  put_norms (scratch, slot, norms);
  return slot | (any_lives (norms) ? 0 : NO_SLOT);
}

/* OpenCV skips the window after one that it has visited and the first stage has rejected, so it
 * skips the window after a run of rejected ones if that is of odd length. A run that starts before
 * the tile is left to the host. */
INLINE void
skip_windows (SCRATCH Scratch *scratch, Tile tile, global uchar *row_ends)
{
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

    uint start = first_lane (before);
    row_ends[y] = start == 0 ? ROW_ALL_REJECTED : start % 2 ? ROW_SKIPS_NEXT : ROW_VISITS_NEXT;
  }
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

/* Gives verdicts on the @count slots of the list. When they are far fewer than the workers, several
 * workers share the trees of each. */
INLINE void
run_stage (SCRATCH Scratch *scratch, Tile tile, Cascade cascade, int index, int count)
{
  Stage stage = cascade.stages[index];
  int parts = GROUP == 1 || index < CODED_STAGES ? 1 : max (workers () / count, 1);

  for (int i = worker (); i < count * parts; i += workers ()) {
    int part = parts > 1 ? i / count : 0, entry = i - part * count, slot = scratch->list[entry];
    Window w = window_of (scratch, tile, slot);
    Floats norms = get_norms (scratch, slot);
    Ints score = index < CODED_STAGES ? score_by_code (index, w, norms)
                                      : score_by_table (cascade, stage, part, parts, w, norms);

    if (parts == 1)
      scratch->verdicts[entry] = judge (scratch, slot, score >= stage.threshold);
#if GROUP > 1
    else
      atomic_add (&scratch->scores[entry], score);
#endif
  }
  if (worker () == 0)
    scratch->counts[(index + 1) % 2] = 0;
  meet ();

  if (parts > 1 && worker () < count) {
    Ints score = scratch->scores[worker ()];

    scratch->verdicts[worker ()] =
        judge (scratch, scratch->list[worker ()], score >= stage.threshold);
    scratch->scores[worker ()] = 0;
  }
  meet ();
}

INLINE bool
follows_only_rejects (SCRATCH const Scratch *scratch, int window)
{
  while (window % COLUMNS > 0 && scratch->norms[window - 1] < 0)
    window--;
  return window % COLUMNS == 0;
}

INLINE void
report (
    SCRATCH const Scratch *scratch, int count, int tile_number, global uint *results, uint capacity)
{
  for (int i = worker (); i < count * LANES; i += workers ()) {
    int window = scratch->list[i / LANES] * LANES + i % LANES;

    if (scratch->norms[window] > 0) {
      bool unsure = follows_only_rejects (scratch, window);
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
    global const Node *nodes, global uint *results, uint capacity, global Scratch *scratches)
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
    if (!LBP)
      sum_squares (scratch, tile);
    integrate (scratch, tile, false);
    if (TILTED)
      integrate_tilted (scratch, tile);

    run_first_stage (scratch, tile, cascade);
    skip_windows (scratch, tile, row_ends + number * ROWS);

    int count = close_gaps (scratch, tile.rows * SLOTS_PER_ROW, 1);
    for (int stage = 1; stage < STAGES && count > 0; stage++) {
      run_stage (scratch, tile, cascade, stage, count);
      count = close_gaps (scratch, count, stage + 1);
    }
    report (scratch, count, number, results, capacity);
  }
}
