/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps of k-means. A colour is three bytes in a uint, and grey has only the lowest. Centres
 * lie on quarter levels, so floats hold every score exactly and all devices choose the same labels.
 *
 * Constants: CHANNELS and OUTPUT_CHANNELS (1 or 4), POOL, its most PARTS, and RUN (a multiple of
 * LANES). */

#include "pixel.h"

#define COLORS (CHANNELS == 1 ? 1 : 3)

/* Candidates for each new centre, as in OpenCV. */
#define TRIALS 3

/* The sums for a cluster, as in gstclclusters.c. Squares are split in two so as not to overflow. */
enum {
  COUNT,
  FIRST_COLOR,
  SQUARES_LOW = FIRST_COLOR + 3,
  SQUARES_HIGH,
  N_SUMS
};

typedef struct {
  float color[3];
  float half_square; /* of its length */
} Centre;

typedef struct {
  Floats color[COLORS];
} Colors;

INLINE Colors
unpack (Uints pixels)
{
  Colors colors;

  UNROLLED (i, COLORS)
    colors.color[i] = to_floats (as_ints (pixels >> 8 * i & 0xff));
  return colors;
}

INLINE uint
add_lanes (Uints values)
{
  UintLanes lanes = { values };
  uint sum = 0;

  UNROLLED (i, LANES)
    sum += lanes.lane[i];
  return sum;
}

/* The nearest centre has the lowest. */
INLINE Floats
score (Colors colors, Centre centre)
{
  Floats sum = centre.half_square;

  UNROLLED (i, COLORS)
    sum -= colors.color[i] * centre.color[i];
  return sum;
}

/* Each pixel's label, or that entry of @values if there are any. */
INLINE Uints
nearest (Uints pixels, global const Centre *centres, int clusters, global const uint *values)
{
  Colors colors = unpack (pixels);
  Floats lowest = MAXFLOAT;
  Uints chosen = 0;

  for (int k = 0; k < clusters; k++) {
    Floats scores = score (colors, centres[k]);

    chosen = scores < lowest ? (Uints) (values ? values[k] : k) : chosen;
    lowest = lesser (scores, lowest);
  }
  return chosen;
}

INLINE uint
scramble (uint value)
{
  value = (value ^ value >> 15) * 0x9e3779b1 + 1;
  value = (value ^ value >> 13) * 0x9e3779b1;
  return value ^ value >> 16;
}

/* Takes one pixel from each @step in a row, always at the same places, and zeros after @count.
 * @first is the first byte of colour in a pixel. */
kernel void
take_samples (INPUT (source), int first, global uint *samples, int count, int step)
{
  OPEN (source);

  FOR_EACH_CELL (i, run, RUN, cover (count, RUN)) {
    int index = run * RUN + i, pixel = index * step + scramble (index) % step;
    uint color = 0;

    if (index < count) {
      global const uchar *bytes =
          row (source, pixel / source.width) + pixel % source.width * CHANNELS + first;

      UNROLLED (c, COLORS)
        color |= (uint) bytes[c] << 8 * c;
    }
    samples[index] = color;
  }
}

/* The samples among which a work-group chooses centres. Each work-item looks after a part. */
typedef struct {
  global uint *colors, *distances; /* squared, to the nearest centre so far */
  int part;
} Pool;

/* The sum of the pool's distances, were @color a centre; @sums gets that of each part. With @keep,
 * it becomes one. */
INLINE uint
try_centre (Pool pool, uint color, bool keep, local uint *sums)
{
  const int start = get_local_id (0) * pool.part;
  Colors centre = unpack ((Uints) color);
  Uints own = 0;
  uint total = 0;

  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int i = start; i < start + pool.part; i += LANES) {
    Colors colors = unpack (LOAD (Uints, global, pool.colors + i));
    Floats squares = 0;

    UNROLLED (c, COLORS)
      squares += (colors.color[c] - centre.color[c]) * (colors.color[c] - centre.color[c]);

    Uints least = lesser (as_uints (to_ints (squares)), LOAD (Uints, global, pool.distances + i));

    if (keep)
      STORE (Uints, global, pool.distances + i, least);
    own += least;
  }
  sums[get_local_id (0)] = add_lanes (own);
  barrier (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

  for (int i = 0; i < get_local_size (0); i++)
    total += sums[i];
  return total;
}

/* The colour at which the running sum of distances passes @target, which is below their total. */
INLINE uint
pick (Pool pool, local const uint *sums, uint target)
{
  int i = 0;

  for (; *sums <= target; i += pool.part)
    target -= *sums++;
  for (uint span; (span = add_lanes (LOAD (Uints, global, pool.distances + i))) <= target;
       i += LANES)
    target -= span;
  for (; pool.distances[i] <= target; i++)
    target -= pool.distances[i];
  return pool.colors[i];
}

/* Greedy k-means++ on POOL of the samples. A work-group makes one attempt, in 2 * POOL of @space.
 */
kernel void
seed (global const uint *samples, int count, int clusters, global uint *space, global uint *seeds)
{
  const int attempt = get_group_id (0);
  global uint *own_space = space + attempt * 2 * POOL;
  const Pool pool = { own_space, own_space + POOL, POOL / get_local_size (0) };
  uint random = scramble (attempt + 1);
  local uint kept[PARTS], tried[PARTS];

  for (int i = get_local_id (0); i < POOL; i += get_local_size (0)) {
    pool.colors[i] = samples[(i * count + scramble (random + i) % count) / POOL];
    pool.distances[i] = UINT_MAX;
  }
  barrier (CLK_GLOBAL_MEM_FENCE);

  uint chosen = pool.colors[random % POOL];

  for (int k = 0; k < clusters; k++) {
    uint total = try_centre (pool, chosen, true, kept), lowest = total;

    if (get_local_id (0) == 0)
      seeds[attempt * clusters + k] = chosen;
    for (int trial = 0; trial < TRIALS; trial++) {
      random = scramble (random);

      uint candidate = total > 0 ? pick (pool, kept, random % total) : chosen;
      uint left = try_centre (pool, candidate, false, tried);

      chosen = left < lowest ? candidate : chosen;
      lowest = left < lowest ? left : lowest;
    }
  }
}

/* Adds the samples that have label @k to that cluster's @sums. */
INLINE void
add_cluster (const Uints *pixels, const Uints *labels, uint k, global uint *sums)
{
  Uints count = 0, colors[COLORS] = { 0 };
  Floats squares = 0;

  for (int i = 0; i < RUN / LANES; i++) {
    Uints is_member = as_uints (labels[i] == k), members = pixels[i] & is_member;
    Colors values = unpack (members);

    count -= is_member;
    UNROLLED (c, COLORS) {
      colors[c] += members >> 8 * c & 0xff;
      squares += values.color[c] * values.color[c];
    }
  }

  uint n_members = add_lanes (count), square = add_lanes (as_uints (to_ints (squares)));

  if (n_members == 0)
    return;
  atomic_add (sums + COUNT, n_members);
  UNROLLED (c, COLORS)
    atomic_add (sums + FIRST_COLOR + c, add_lanes (colors[c]));
  atomic_add (sums + SQUARES_LOW, square & 0xffff);
  atomic_add (sums + SQUARES_HIGH, square >> 16);
}

/* Sums up the samples that are nearest to each centre, for each attempt. */
kernel void
assign (global const uint *samples, int count, global const Centre *centres, int clusters,
    int attempts, global uint *sums)
{
  FOR_EACH_CELL (attempt, run, attempts, cover (count, RUN)) {
    Uints pixels[RUN / LANES], labels[RUN / LANES];

    for (int i = 0; i < RUN / LANES; i++) {
      int index = run * RUN + i * LANES;

      pixels[i] = LOAD (Uints, global, samples + index);
      labels[i] = nearest (pixels[i], centres + attempt * clusters, clusters, 0) |
          as_uints (lane_numbers () >= count - index);
    }
    for (int k = 0; k < clusters; k++)
      add_cluster (pixels, labels, k, sums + (attempt * clusters + k) * N_SUMS);
  }
}

#define WHOLE_WORDS (NATIVE_VECTORS || ALIGNMENT >= 4)

INLINE Uints
load_pixels (Plane plane, int x, int y)
{
  if (CHANNELS == 1)
    return to_uints (load_span (plane, x, y));
  if (WHOLE_WORDS && x + LANES <= plane.width)
    return LOAD (Uints, global, ROW (uint, plane, y) + x);

  UintLanes pixels = { (Uints) 0 };

  FOR_EACH_LANE (i, min (plane.width - x, LANES))
    pixels.lane[i] = as_uint (vload4 (x + i, row (plane, y)));
  return pixels.vector;
}

INLINE void
store_pixels (Plane plane, int x, int y, Uints values)
{
  UintLanes pixels = { values };

  if (OUTPUT_CHANNELS == 1) {
    store_span (plane, x, y, to_bytes (values));
  } else if (WHOLE_WORDS && x + LANES <= plane.width) {
    STORE (Uints, global, ROW (uint, plane, y) + x, values);
  } else {
    FOR_EACH_LANE (i, min (plane.width - x, LANES))
      vstore4 (as_uchar4 (pixels.lane[i]), x + i, row (plane, y));
  }
}

/* Gives each pixel the value of its nearest centre, and leaves it the bits of @kept. */
kernel void
paint (INPUT (source), OUTPUT (target), int first, global const Centre *centres,
    global const uint *values, int clusters, uint kept)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_CELL (span, y, cover (source.width, LANES), source.height) {
    Uints pixels = load_pixels (source, span * LANES, y);

    store_pixels (target, span * LANES, y,
        nearest (pixels >> 8 * first, centres, clusters, values) | (pixels & kept));
  }
}
