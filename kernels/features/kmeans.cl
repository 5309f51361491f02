/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps of k-means. A colour is three bytes in a uint, and grey has only the lowest. Centres
 * lie on quarter levels, so floats hold every score exactly and all devices choose the same labels.
 *
 * Constants: CHANNELS and OUTPUT_CHANNELS (1 or 4), POOL, and RUN (a multiple of LANES). */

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

/* The sum of the squared distances from the pool to its nearest centres, were @color one of them.
 * With @keep, it becomes one. */
INLINE uint
try_centre (global const uint *pool, global uint *distances, uint color, bool keep)
{
  Colors centre = unpack ((Uints) color);
  Uints total = 0;

  for (int i = 0; i < POOL / LANES; i++) {
    Colors colors = unpack (LOAD (Uints, global, pool + i * LANES));
    Floats squares = 0;

    UNROLLED (c, COLORS)
      squares += (colors.color[c] - centre.color[c]) * (colors.color[c] - centre.color[c]);

    Uints least =
        lesser (as_uints (to_ints (squares)), LOAD (Uints, global, distances + i * LANES));

    if (keep)
      STORE (Uints, global, distances + i * LANES, least);
    total += least;
  }
  return add_lanes (total);
}

/* The member of the pool at which the running sum of distances passes @target. */
INLINE int
pick (global const uint *distances, uint target)
{
  int i = 0;

  for (uint part;
       i < POOL - LANES && (part = add_lanes (LOAD (Uints, global, distances + i))) <= target;
       i += LANES)
    target -= part;
  for (; i < POOL - 1 && distances[i] <= target; i++)
    target -= distances[i];
  return i;
}

/* Greedy k-means++ on POOL of the samples. A work-item makes one attempt, in 2 * POOL of @space. */
kernel void
seed (global const uint *samples, int count, int clusters, global uint *space, global uint *seeds)
{
  int attempt = get_global_id (0);
  global uint *pool = space + attempt * 2 * POOL, *distances = pool + POOL;
  uint random = scramble (attempt + 1);

  for (int i = 0; i < POOL; i++) {
    pool[i] = samples[(i * count + scramble (random + i) % count) / POOL];
    distances[i] = UINT_MAX;
  }

  uint chosen = pool[random % POOL];

  for (int k = 0; k < clusters; k++) {
    uint total = try_centre (pool, distances, chosen, true), lowest = total;

    seeds[attempt * clusters + k] = chosen;
    for (int trial = 0; trial < TRIALS && total > 0; trial++) {
      random = scramble (random);

      uint candidate = pool[pick (distances, random % total)];
      uint left = try_centre (pool, distances, candidate, false);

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
