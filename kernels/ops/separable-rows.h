/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two passes on a CPU: one whole row at a time, in steps of SPANS vectors. */

#define MAX_RADIUS 127
#define SPANS 4
#define STEP (SPANS * LANES)
#define TARGET_SIZE (FLOAT_TARGET ? 4 : 1)

/* By distance from the middle. A SMOOTH filter adds the two values at each distance first. */
typedef struct {
  Level middle_and_after[MAX_RADIUS + 1], before[MAX_RADIUS + 1];
  ushort extra_bits;
} Weights;

/* In 16 bits each product is rounded, and those of a long filter would add up to a whole level. But
 * its weights are small, and its sums have no sign, which leaves room for two more bits. */
INLINE void
read_weights (Weights *weights, global const float *middle, int radius)
{
  weights->extra_bits = FLOAT_LEVELS ? 0 : 2;
  for (int i = 0; i <= radius; i++)
    if (middle[i] >= 0.25f)
      weights->extra_bits = 0;

  for (int i = 0; i <= radius; i++) {
    /* The middle counts as a pair too. */
    float gain = (1 << weights->extra_bits) * (i == 0 ? 0.5f : 1);

    weights->middle_and_after[i] = to_weight (middle[i] * gain);
    weights->before[i] = to_weight (middle[-i] * gain);
  }
}

INLINE Levels
finish_sum (Levels sum, const Weights *weights)
{
#if FLOAT_LEVELS
  return sum;
#else
  return to_shorts (to_ushorts (sum) >> weights->extra_bits);
#endif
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

/* x86 widens, adds and scales the bytes of two rows in two instructions. Of each 16 results, the
 * first vector gets 8 and the second the others. */
typedef char Wide __attribute__ ((ext_vector_type (64)));
typedef Wide LooseWide __attribute__ ((aligned (1), may_alias));

#define MIX_4(i) i, i + 64, i + 1, i + 65, i + 2, i + 66, i + 3, i + 67
#define MIX_8(i) MIX_4 (i), MIX_4 (i + 4)
#define MIX(a, b, i) \
  __builtin_shufflevector (a, b, MIX_8 (i), MIX_8 (i + 16), MIX_8 (i + 32), MIX_8 (i + 48))

INLINE Levels
add_neighbors (Wide bytes)
{
  Wide unit = LEVEL_UNIT;

#ifdef __AVX512BW__
  return __builtin_ia32_pmaddubsw512 (bytes, unit);
#else
  return (Levels) (__builtin_ia32_pmaddubsw256 (bytes.lo, unit.lo),
      __builtin_ia32_pmaddubsw256 (bytes.hi, unit.hi));
#endif
}

INLINE void
add_rows (Levels sums[2], global const Value *above, global const Value *below,
    const Weights *weights, int distance)
{
  Wide a = LOAD (Wide, global, above), b = LOAD (Wide, global, below);
  Levels weight = weights->middle_and_after[distance];

  sums[0] += weigh (add_neighbors (MIX (a, b, 0)), weight);
  sums[1] += weigh (add_neighbors (MIX (a, b, 8)), weight);
}

INLINE void
store_sums (SHARED Level *line, const Levels sums[2])
{
  Levels a = sums[0], b = sums[1];

  STORE (Levels, SHARED, line, (Levels) (a.lo.lo, b.lo.lo, a.lo.hi, b.lo.hi));
  STORE (Levels, SHARED, line + LANES, (Levels) (a.hi.lo, b.hi.lo, a.hi.hi, b.hi.hi));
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

/* Each pass has the memory of the other one fetched meanwhile. */
INLINE void
fetch_step (global const uchar *address, int value_size)
{
  UNROLLED (i, STEP * value_size / CACHE_LINE)
    fetch_early (address + i * CACHE_LINE);
}

/* @rows is given by its middle. The last step goes back as far as it must to stay in the row. */
INLINE void
filter_down (global const Value *const *rows, const Weights *weights, int radius, int length,
    SHARED Level *restrict line, global const uchar *target)
{
  for (int start = 0; start < length; start += STEP) {
    size_t x = min (start, length - STEP);
    Levels sums[SPANS] = { 0 };

    fetch_step (target + x * TARGET_SIZE, TARGET_SIZE);
    for (int distance = 0; distance <= radius; distance++)
      UNROLLED (i, SPANS / 2)
        add_rows (sums + 2 * i, rows[-distance] + x + 2 * i * LANES,
            rows[distance] + x + 2 * i * LANES, weights, distance);
    UNROLLED (i, SPANS)
      sums[i] = finish_sum (sums[i], weights);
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
    STORE (Levels, SHARED, line + x, finish_sum (sum, weights));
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
  UNROLLED (i, SPANS)
    sums[i] = finish_sum (sums[i], weights);
}

INLINE void
store_result (Plane target, int x, int y, Levels result)
{
#if FLOAT_TARGET
  store_float_span (target, x, y, result);
#else
  store_span (target, x, y, round_levels (result));
#endif
}

INLINE void
store_step (global uchar *target, size_t x, const Levels sums[SPANS])
{
#if FLOAT_TARGET
  UNROLLED (i, SPANS)
    STORE (Floats, global, (global float *) target + x + i * LANES, sums[i]);
#else
  UNROLLED (i, SPANS)
    STORE (Bytes, global, target + x + i * LANES, round_levels (sums[i]));
#endif
}

INLINE void
filter_across (SHARED const Level *restrict line, const Weights *weights, int radius, int channels,
    Floats deltas, int length, global uchar *restrict target, global const Value *next)
{
  for (int start = 0; start < length; start += STEP) {
    size_t x = min (start, length - STEP);
    Levels sums[SPANS];

    fetch_step ((global const uchar *) (next + x), sizeof (Value));
    sum_across (line + x, weights, radius, channels, deltas, sums);
    store_step (target, x, sums);
  }
}

INLINE void
filter_tile (Tile tile, Filter filter)
{
  int length = tile.columns, channels = tile.source.channels, reach = filter.x_radius * channels;
  SHARED Level *line = (SHARED Level *) tile.workspace + cover (reach, STEP) * STEP;
  global const Value *rows[2 * MAX_RADIUS + BAND + 1];
  Weights across, down;
  int before[4 * MAX_RADIUS], after[4 * MAX_RADIUS];
  Level black[4];
  float gain = 0;

  read_weights (&across, filter.across, filter.x_radius);
  read_weights (&down, filter.down, filter.y_radius);
  for (int i = 0; i <= tile.rows + 2 * filter.y_radius; i++)
    rows[i] = (global const Value *) source_row (tile, tile.y - filter.y_radius + i);
  for (int i = 0; i < reach; i++) {
    before[i] = source_column (tile, i - reach);
    after[i] = source_column (tile, length + i);
  }
  for (int i = -filter.y_radius; i <= filter.y_radius; i++)
    gain += filter.down[i];
  for (int i = 0; i < channels && tile.border == BORDER_CONSTANT; i++)
    black[i] = to_level (((global const Value *) tile.black)[i] * gain);

  for (int y = 0; y < tile.rows; y++) {
    global const Value *const *middle = rows + y + filter.y_radius;
    global uchar *target = row (tile.target, tile.y + y);

    if (length < STEP)
      filter_down_narrow (middle, &down, filter.y_radius, length, line);
    else
      filter_down (middle, &down, filter.y_radius, length, line, target);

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
      filter_across (line, &across, filter.x_radius, channels, filter.deltas, length, target,
          middle[filter.y_radius + 1]);
    }
  }
}
