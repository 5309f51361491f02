/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mirrors and transposes. A cell is a span wide. Its height is 1, or for a transposition as many
 * rows as it has pixels. Here a channel is a byte, so a pixel of a matrix may have many.
 *
 *   PAIR_LUMA  where a plane's pixels are pairs, as in YUY2, the byte of the first Y; else -1 */

#include "ops/planes.h"
#include "ops/shuffle.h"

/* As GstCLFlip. */
enum {
  BACKWARDS_X = 1,
  BACKWARDS_Y = 2,
  TRANSPOSED = 4,
};

/* In a Block, pixels of 3 bytes are 4 apart. */
#define SPACING(channels) ((channels) == 3 ? 4 : (channels))

/* The byte of a pixel that takes the place of byte c. */
#define MIRRORED(c) ((c) % 2 == PAIR_LUMA ? (c) ^ 2 : (c))

INLINE bool
fills_spans (int channels)
{
  return LANES % SPACING (channels) == 0;
}

/* The pixels across a cell. */
INLINE int
side (int channels)
{
  return fills_spans (channels) ? LANES / SPACING (channels) : LANES / 4;
}

#define MAX_SIDE 16 /* of a transposition */
#define ROWS_AHEAD 32

/* Where lane i comes from, for pixels of n bytes. */
#define SPREAD(i, n) ((i) / 16 * 16 + (i) % 16 / 4 * 3 + (i) % 4)
#define PACKED(i, n) (((i) / 16 * 16 + ((i) % 16 / 3 * 4 + (i) % 16 % 3) % 16) % LANES)
#define REVERSED(i, n) \
  (((LANES / (n) -1 - (i) / (n)) * (n) + MIRRORED ((i) % (n)) + 2 * LANES) % LANES)
#define FIRST_HALVES(i, n) ((i) / (n) % 2 * LANES + (i) / (n) / 2 * (n) + (i) % (n))
#define SECOND_HALVES(i, n) ((FIRST_HALVES (i, n) + LANES / 2) % (2 * LANES))

#define RETURN_PIXELS(a, b, index, channels) \
  if ((channels) == 1) \
    RETURN_SHUFFLED (a, b, index, 1); \
  if ((channels) == 2) \
    RETURN_SHUFFLED (a, b, index, 2); \
  RETURN_SHUFFLED (a, b, index, SPACING (CHANNELS))

INLINE Block
reverse (Block pixels, int channels)
{
  RETURN_PIXELS (pixels, pixels, REVERSED, channels);
}

/* These two take pixels from @a and @b in turn. */

INLINE Block
zip_first_halves (Block a, Block b, int channels)
{
  RETURN_PIXELS (a, b, FIRST_HALVES, channels);
}

INLINE Block
zip_second_halves (Block a, Block b, int channels)
{
  RETURN_PIXELS (a, b, SECOND_HALVES, channels);
}

/* Within each 16 bytes, of which packed pixels take the first 12. */
INLINE Block
respace_triples (Block bytes, bool apart)
{
  if (apart)
    RETURN_SHUFFLED (bytes, bytes, SPREAD, 3);
  RETURN_SHUFFLED (bytes, bytes, PACKED, 3);
}

#if NATIVE_VECTORS && CHANNELS == 3

/* These put four pixels in each 16 bytes, since a CPU moves single bytes further only slowly. */
typedef uint4 LooseWords __attribute__ ((aligned (1), may_alias));

INLINE Block
load_block (global const uchar *line, int start, int size)
{
  global const LooseWords *parts = (global const LooseWords *) (line + start);
  uint16 words = (uint16) (parts[0], parts[1], parts[2], parts[2]);

  return __builtin_astype (words.s0123345667899abb, Block);
}

INLINE void
store_block (global uchar *line, int start, int size, Block block)
{
  global LooseWords *parts = (global LooseWords *) (line + start);
  uint16 words = __builtin_astype (block, uint16);

  parts[0] = words.s0124;
  parts[1] = words.s5689;
  parts[2] = words.sacde;
}

#elif NATIVE_VECTORS

INLINE Block
load_block (global const uchar *line, int start, int size)
{
  return load_bytes (line + start);
}

INLINE void
store_block (global uchar *line, int start, int size, Block block)
{
  store_aligned (line + start, block);
}

#else

INLINE Block
load_block (global const uchar *line, int start, int size)
{
  global const uchar *address = line + start;
  Block block = { { 0 } };

  if (ALIGNMENT == 16 && size == 16 && start % 16 == 0) {
    vstore4 (*(global const uint4 *) address, 0, block.word);
  } else if (ALIGNMENT >= 4 && start % 4 == 0) {
    UNROLLED (i, LANES / 4)
      if (4 * i < size)
        block.word[i] = ((global const uint *) address)[i];
  } else {
    UNROLLED (i, LANES)
      if (i < size)
        block.word[i / 4] |= (uint) address[i] << i % 4 * 8;
  }
  return block;
}

/* @start is a multiple of @size. */
INLINE void
store_block (global uchar *line, int start, int size, Block block)
{
  global uchar *address = line + start;

  if (ALIGNMENT == 16 && size == 16) {
    *(global uint4 *) address = vload4 (0, block.word);
  } else if (ALIGNMENT >= 4) {
    UNROLLED (i, LANES / 4)
      if (4 * i < size)
        ((global uint *) address)[i] = block.word[i];
  } else {
    UNROLLED (i, LANES)
      if (i < size)
        address[i] = block.word[i / 4] >> i % 4 * 8;
  }
}

#endif

/* From any pixel on. */
INLINE Block
load_pixels (Planes planes, int x, int y)
{
  const int channels = planes.channels;
  Block block = load_block (row (planes.source, y), x * channels, side (channels) * channels);

  return channels == 3 ? respace_triples (block, true) : block;
}

/* From the first pixel of a cell on. */
INLINE void
store_pixels (Planes planes, int x, int y, Block block)
{
  const int channels = planes.channels;

  store_block (row (planes.target, y), x * channels, side (channels) * channels,
      channels == 3 ? respace_triples (block, false) : block);
}

/* A compiler may leave a loop rolled up unless its bound is a literal. */
#define FOR_EACH_LINE(i, count) \
  UNROLLED (i, MAX_SIDE) \
    if (i < (count))

/* Each round moves one bit of a pixel's row number to its column number. */
INLINE void
transpose (Block block[MAX_SIDE], int channels)
{
  const int count = side (channels);

  UNROLLED (round, 4) {
    Block mixed[MAX_SIDE];

    if (count <= 1 << round)
      continue;
    FOR_EACH_LINE (i, count) {
      Block a = block[i / 2], b = block[count / 2 + i / 2];

      mixed[i] = i % 2 ? zip_second_halves (a, b, channels) : zip_first_halves (a, b, channels);
    }
    FOR_EACH_LINE (i, count)
      block[i] = mixed[i];
  }
}

/* The first of @count pixels from @i on, when @size of them are read in either direction. */
INLINE int
directed (int i, int count, int size, bool backwards)
{
  return backwards ? size - count - i : i;
}

/* For what is left at the edges, and for pixels that do not fill spans. */
INLINE void
move_pixels (Planes planes, int way, int x, int y, int count)
{
  const Plane source = planes.source;
  const int channels = planes.channels;
  int left = directed (way & TRANSPOSED ? y : x, 1, source.width, way & BACKWARDS_X);
  int top = directed (way & TRANSPOSED ? x : y, 1, source.height, way & BACKWARDS_Y);
  int step = way & TRANSPOSED ? (way & BACKWARDS_Y ? -source.stride : source.stride)
                              : (way & BACKWARDS_X ? -channels : channels);
  global const uchar *from = row (source, top) + left * channels;
  global uchar *to = row (planes.target, y) + x * channels;

  for (int i = 0; i < count && x + i < planes.target.width; i++) {
    UNROLLED (c, channels)
      to[i * channels + c] = from[i * step + MIRRORED (c)];
  }
}

INLINE void
mirror_planes (Planes planes, int way)
{
  const Plane source = planes.source, target = planes.target;
  const int channels = planes.channels, count = side (channels);

  if (way == BACKWARDS_Y) {
    /* A CPU fetches ahead only when it reads forwards. Writing backwards costs nothing. */
    FOR_EACH_SPAN (x, y, target)
      store_span (target, x, target.height - 1 - y, load_span (source, x, y));
    return;
  }
  FOR_EACH_STEP (x, y, target.width, target.height, count) {
    if (!fills_spans (channels) || x + count > target.width) {
      move_pixels (planes, way, x, y, count);
      continue;
    }

    int left = source.width - count - x, top = directed (y, 1, source.height, way & BACKWARDS_Y);

    fetch_early (row (source, top + (way & BACKWARDS_Y ? -1 : 1)) + x * channels);
    fetch_early (row (target, y + 1) + x * channels);
    store_pixels (planes, x, y, reverse (load_pixels (planes, left, top), channels));
  }
}

INLINE void
transpose_planes (Planes planes, int way)
{
  const Plane source = planes.source, target = planes.target;
  const int channels = planes.channels, count = side (channels);

  FOR_EACH_STEP (x, band, target.width, cover (target.height, count), count) {
    int top = band * count;
    Block block[MAX_SIDE];

    if (!fills_spans (channels) || x + count > target.width || top + count > target.height) {
      FOR_EACH_ROW (y, top, count, target)
        move_pixels (planes, way, x, y, count);
      continue;
    }

    int left = directed (top, count, source.width, way & BACKWARDS_X);
    int ahead = way & BACKWARDS_Y ? -ROWS_AHEAD : ROWS_AHEAD;

    FOR_EACH_LINE (i, count) {
      int y = directed (x + i, 1, source.height, way & BACKWARDS_Y);

      block[i] = load_pixels (planes, left, y);
      fetch_early (row (source, y + ahead) + left * channels);
    }
    transpose (block, channels);
    FOR_EACH_LINE (i, count) {
      int y = top + directed (i, 1, count, way & BACKWARDS_X);

      store_pixels (planes, x, y, block[i]);
      fetch_early (row (target, y) + x * channels + 2 * CACHE_LINE);
    }
  }
}

kernel void
mirror (ALL_PLANES, int way)
{
  mirror_planes (FIRST_PLANES, way & ~TRANSPOSED);
  FOR_EACH_CHROMA (i)
    mirror_planes (CHROMA (i), way & ~TRANSPOSED);
}

kernel void
turn (ALL_PLANES, int way)
{
  transpose_planes (FIRST_PLANES, way | TRANSPOSED);
  FOR_EACH_CHROMA (i)
    transpose_planes (CHROMA (i), way | TRANSPOSED);
}
