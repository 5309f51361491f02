/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mirrors and transposes. A cell is a span wide. Its height is 1, or for a transposition as many
 * rows as it has pixels. Here a channel is a byte, so a pixel of a matrix may have many. */

#include "ops/planes.h"

/* As GstCLFlip. */
enum {
  BACKWARDS_X = 1,
  BACKWARDS_Y = 2,
  TRANSPOSED = 4,
};

typedef union {
  Bytes vector;
  uchar lane[LANES];
} Span;

INLINE bool
fills_spans (int channels)
{
  return LANES % channels == 0;
}

/* The pixels across a cell. */
INLINE int
side (int channels)
{
  return fills_spans (channels) ? LANES / channels : LANES / 4;
}

INLINE Span
load_anywhere (Planes planes, int x, int y)
{
  int start = x * planes.channels;
  global const uchar *address = row (planes.source, y) + start;

  return (Span){ start % LANES == 0 ? load_aligned (address) : load_bytes (address) };
}

INLINE Span
reverse (Span span, int channels)
{
  Span reversed;

  UNROLLED (i, LANES)
    reversed.lane[i] = span.lane[LANES - channels - i / channels * channels + i % channels];
  return reversed;
}

/* Takes pixels from @a and @b in turn, from pixel @first on. */
INLINE Span
interleave (Span a, Span b, int first, int channels)
{
  Span both;

  UNROLLED (i, LANES) {
    int pixel = i / channels, lane = (first + pixel / 2) * channels + i % channels;

    both.lane[i] = pixel % 2 ? b.lane[lane] : a.lane[lane];
  }
  return both;
}

/* Each round moves one bit of a pixel's row number to its column number. */
INLINE void
transpose (Span block[LANES], int channels)
{
  const int count = side (channels), middle = count / 2;

  UNROLLED (round, (count > 1) + (count > 2) + (count > 4) + (count > 8)) {
    Span mixed[LANES];

    UNROLLED (i, count)
      mixed[i] = interleave (block[i / 2], block[middle + i / 2], i % 2 * middle, channels);
    UNROLLED (i, count)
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
      to[i * channels + c] = from[i * step + c];
  }
}

INLINE void
mirror_planes (Planes planes, int way)
{
  const Plane source = planes.source, target = planes.target;
  const int channels = planes.channels, count = side (channels);

  if (!(way & BACKWARDS_X) && (fills_spans (channels) || !GPU)) {
    FOR_EACH_SPAN (x, y, target)
      store_span (target, x, y, load_span (source, x, source.height - 1 - y));
    return;
  }
  FOR_EACH_STEP (x, y, target.width, target.height, count) {
    if (!fills_spans (channels) || x + count > target.width) {
      move_pixels (planes, way, x, y, count);
      continue;
    }

    Span span = load_anywhere (
        planes, source.width - count - x, directed (y, 1, source.height, way & BACKWARDS_Y));

    store_aligned (row (target, y) + x * channels, reverse (span, channels).vector);
  }
}

INLINE void
transpose_planes (Planes planes, int way)
{
  const Plane source = planes.source, target = planes.target;
  const int channels = planes.channels, count = side (channels);

  FOR_EACH_STEP (x, band, target.width, cover (target.height, count), count) {
    int top = band * count;
    Span block[LANES];

    if (!fills_spans (channels) || x + count > target.width || top + count > target.height) {
      FOR_EACH_ROW (y, top, count, target)
        move_pixels (planes, way, x, y, count);
      continue;
    }
    UNROLLED (i, count) {
      block[i] = load_anywhere (planes, directed (top, count, source.width, way & BACKWARDS_X),
          directed (x + i, 1, source.height, way & BACKWARDS_Y));
    }
    transpose (block, channels);
    UNROLLED (i, count) {
      store_aligned (row (target, top + directed (i, 1, count, way & BACKWARDS_X)) + x * channels,
          block[i].vector);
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
