/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two passes on a CPU: one whole row at a time, in steps of SPANS vectors. */

#define MAX_RADIUS 127
#define SPANS 4
#define STEP (SPANS * LANES)

/* By distance from the middle. A SMOOTH filter adds the two values at each distance first. */
typedef struct {
  Level middle_and_after[MAX_RADIUS + 1], before[MAX_RADIUS + 1];
} Weights;

INLINE void
read_weights (Weights *weights, global const float *middle, int radius, int step)
{
  for (int i = 0; i <= radius; i++) {
    /* The middle counts as a pair too. */
    weights->middle_and_after[i] = to_weight (middle[i * step] * (i == 0 ? 0.5f : 1));
    weights->before[i] = to_weight (middle[-i * step] * (i == 0 ? 0.5f : 1));
  }
}

INLINE Levels
weigh_pair (Levels before, Levels after, const Weights *weights, int distance)
{
  Levels weight = weights->middle_and_after[distance];

  return SMOOTH ? weigh (before + after, weight)
                : before * weights->before[distance] + after * weight;
}

INLINE Levels
load_levels (global const Value *address, int count)
{
#if FLOAT_SOURCE
  return count >= LANES ? LOAD (Floats, global, address) : load_some_floats (address, count);
#else
  return to_levels (count >= LANES ? load_bytes (address) : load_some_bytes (address, count));
#endif
}

#if defined(__AVX2__) && !FLOAT_LEVELS

/* AVX2 widens, adds and scales the bytes of two rows in two instructions, but leaves the second and
 * third quarter of each 32 results swapped. */
typedef char Wide __attribute__ ((ext_vector_type (32)));
typedef Wide LooseWide __attribute__ ((aligned (1), may_alias));

#define MIX_4(i) i, i + 32, i + 1, i + 33, i + 2, i + 34, i + 3, i + 35
#define MIX_8(i) MIX_4 (i), MIX_4 (i + 4)

INLINE void
add_rows (Levels sums[2], global const Value *above, global const Value *below,
    const Weights *weights, int distance)
{
  Wide a = LOAD (Wide, global, above), b = LOAD (Wide, global, below);
  Wide unit = LEVEL_UNIT;
  Wide mixed[2] = { __builtin_shufflevector (a, b, MIX_8 (0), MIX_8 (16)),
    __builtin_shufflevector (a, b, MIX_8 (8), MIX_8 (24)) };

  UNROLLED (i, 2)
    sums[i] += weigh (
        __builtin_ia32_pmaddubsw256 (mixed[i], unit), (Levels) weights->middle_and_after[distance]);
}

INLINE void
store_sums (SHARED Level *line, const Levels sums[2])
{
  STORE (Levels, SHARED, line, (Levels) (sums[0].lo, sums[1].lo));
  STORE (Levels, SHARED, line + LANES, (Levels) (sums[0].hi, sums[1].hi));
}

#else

INLINE void
add_rows (Levels sums[2], global const Value *above, global const Value *below,
    const Weights *weights, int distance)
{
  UNROLLED (i, 2)
    sums[i] += weigh_pair (load_levels (above + i * LANES, LANES),
        load_levels (below + i * LANES, LANES), weights, distance);
}

INLINE void
store_sums (SHARED Level *line, const Levels sums[2])
{
  UNROLLED (i, 2)
    STORE (Levels, SHARED, line + i * LANES, sums[i]);
}

#endif

/* @rows is given by its middle. The last step goes back as far as it must to stay in the row. */
INLINE void
filter_down (global const Value *const *rows, const Weights *weights, int radius, int length,
    SHARED Level *restrict line)
{
  for (int start = 0; start < length; start += STEP) {
    size_t x = min (start, length - STEP);
    Levels sums[SPANS] = { 0 };

    for (int distance = 0; distance <= radius; distance++)
      UNROLLED (i, SPANS / 2)
        add_rows (sums + 2 * i, rows[-distance] + x + 2 * i * LANES,
            rows[distance] + x + 2 * i * LANES, weights, distance);
    UNROLLED (i, SPANS / 2)
      store_sums (line + x + 2 * i * LANES, sums + 2 * i);
  }
}

/* For a row that is shorter than a step. */
INLINE void
filter_down_narrow (global const Value *const *rows, const Weights *weights, int radius, int length,
    SHARED Level *line)
{
  for (int x = 0; x < length; x += LANES) {
    Levels sum = 0;

    for (int distance = 0; distance <= radius; distance++)
      sum += weigh_pair (load_levels (rows[-distance] + x, length - x),
          load_levels (rows[distance] + x, length - x), weights, distance);
    STORE (Levels, SHARED, line + x, sum);
  }
}

INLINE void
sum_across (SHARED const Level *line, const Weights *weights, int radius, size_t channels,
    Floats deltas, Levels sums[SPANS])
{
  UNROLLED (i, SPANS) {
    Levels middle = LOAD (Levels, SHARED, line + i * LANES);

    sums[i] = weigh_pair (middle, middle, weights, 0);
#if !SMOOTH
    sums[i] += deltas;
#endif
  }
  for (int distance = 1; distance <= radius; distance++)
    UNROLLED (i, SPANS)
      sums[i] += weigh_pair (LOAD (Levels, SHARED, line + i * LANES - distance * channels),
          LOAD (Levels, SHARED, line + i * LANES + distance * channels), weights, distance);
}

INLINE void
store_step (global uchar *target, size_t x, const Levels sums[SPANS])
{
#if FLOAT_TARGET
  UNROLLED (i, SPANS)
    STORE (Floats, global, (global float *) target + x + i * LANES, sums[i]);
#elif FLOAT_LEVELS
  UNROLLED (i, SPANS)
    STORE (Bytes, global, target + x + i * LANES, round_levels (sums[i]));
#else
  /* Two vectors narrow as one in fewer instructions. */
  typedef short Pair __attribute__ ((ext_vector_type (2 * LANES)));
  typedef uchar Narrow __attribute__ ((ext_vector_type (2 * LANES)));
  typedef Narrow LooseNarrow __attribute__ ((aligned (1), may_alias));

  UNROLLED (i, SPANS / 2) {
    Pair pair = ((Pair) (sums[2 * i], sums[2 * i + 1]) + (short) (LEVEL_UNIT / 2)) >> LEVEL_BITS;

    pair = pair < (Pair) 0 ? (Pair) 0 : pair;
    pair = pair > (Pair) 255 ? (Pair) 255 : pair;
    STORE (Narrow, global, target + x + 2 * i * LANES, __builtin_convertvector(pair, Narrow));
  }
#endif
}

INLINE void
filter_across (SHARED const Level *restrict line, const Weights *weights, int radius, int channels,
    Floats deltas, int length, global uchar *restrict target)
{
  for (int start = 0; start < length; start += STEP) {
    size_t x = min (start, length - STEP);
    Levels sums[SPANS];

    sum_across (line + x, weights, radius, channels, deltas, sums);
    store_step (target, x, sums);
  }
}

/* With a constant radius, the loop over the weights unrolls and they stay in registers. */
#define WITH_RADIUS(value, call) \
  switch (FLOAT_LEVELS ? -1 : (value)) { \
    case 1: { \
      enum { \
        RADIUS = 1 \
      }; \
      call; \
    } break; \
    case 2: { \
      enum { \
        RADIUS = 2 \
      }; \
      call; \
    } break; \
    case 3: { \
      enum { \
        RADIUS = 3 \
      }; \
      call; \
    } break; \
    case 4: { \
      enum { \
        RADIUS = 4 \
      }; \
      call; \
    } break; \
    default: { \
      const int RADIUS = (value); \
      call; \
    } \
  }

INLINE void
filter_tile (Tile tile, Filter filter)
{
  int length = tile.columns, channels = tile.source.channels, reach = filter.x_radius * channels;
  SHARED Level *line = (SHARED Level *) tile.workspace + cover (reach, STEP) * STEP;
  global const Value *rows[2 * MAX_RADIUS + BAND];
  Weights across, down;
  int before[4 * MAX_RADIUS], after[4 * MAX_RADIUS];
  Level black[4];
  float gain = 0;

  read_weights (&across, filter.across, filter.x_radius, channels);
  read_weights (&down, filter.down, filter.y_radius, 1);
  for (int i = 0; i < tile.rows + 2 * filter.y_radius; i++)
    rows[i] = (global const Value *) source_row (tile, tile.y - filter.y_radius + i);
  for (int i = 0; i < reach; i++) {
    before[i] = source_column (tile, i - reach);
    after[i] = source_column (tile, length + i);
  }
  for (int i = -filter.y_radius; i <= filter.y_radius; i++)
    gain += filter.down[i];
  for (int i = 0; i < channels; i++)
    black[i] = to_level (((global const Value *) tile.black)[i] * gain);

  for (int y = 0; y < tile.rows; y++) {
    global const Value *const *middle = rows + y + filter.y_radius;

    if (length < STEP)
      filter_down_narrow (middle, &down, filter.y_radius, length, line);
    else
      WITH_RADIUS (filter.y_radius, filter_down (middle, &down, RADIUS, length, line));

    /* The borders are copies of what the first pass made. */
    for (int i = 0; i < reach; i++) {
      line[i - reach] = before[i] < 0 ? black[~before[i]] : line[before[i]];
      line[length + i] = after[i] < 0 ? black[~after[i]] : line[after[i]];
    }

    if (length < STEP) {
      Levels sums[SPANS];

      sum_across (line, &across, filter.x_radius, channels, filter.deltas, sums);
      for (int x = 0; x < length; x += LANES)
        store_result (tile.target, x, tile.y + y, sums[x / LANES]);
    } else {
      WITH_RADIUS (filter.x_radius,
          filter_across (line, &across, RADIUS, channels, filter.deltas, length,
              row (tile.target, tile.y + y)));
    }
  }
}
