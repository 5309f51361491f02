/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling without vectors. A cell is a word wide and ROWS high, or with LARGE_BOXES, one pixel. */

/* TAPS neighbouring columns or rows. */
typedef struct {
  uint offsets[TAPS];
  float weights[TAPS];
} Taps;

/* From tap @first on, along an axis of @size pixels that are @spacing bytes apart. */
INLINE Taps
find_taps (Axis axis, Place place, int first, int size, int spacing)
{
  Taps taps;

  UNROLLED (i, TAPS) {
    taps.offsets[i] = clamp (place.first + first + i, 0, size - 1) * spacing;
    taps.weights[i] = weight_of (axis, place, first + i);
  }
  return taps;
}

INLINE void
read_square (Planes planes, const Taps *across, const Taps *down, Pixel square[TAPS][TAPS])
{
  UNROLLED (j, TAPS) {
    global const uchar *values = planes.source.data + down->offsets[j];

    UNROLLED (i, TAPS)
      square[j][i] = load_pixel (values + across->offsets[i], planes.channels);
  }
}

#if LARGE_BOXES

/* A square at a time, so that many loads are under way at once. */
INLINE Pixel
average_box (Planes planes, Scaling scaling, int x, int y)
{
  const Plane source = planes.source;
  const Place left = locate (scaling.across, x), top = locate (scaling.down, y);
  float sums[4] = { 0 };
  Pixel pixel = 0;

  for (int row = 0; row < scaling.down.taps; row += TAPS) {
    const Taps down = find_taps (scaling.down, top, row, source.height, source.stride);
    float band[4] = { 0 };

    for (int column = 0; column < scaling.across.taps; column += TAPS) {
      const Taps across = find_taps (scaling.across, left, column, source.width, planes.channels);
      Pixel square[TAPS][TAPS];

      read_square (planes, &across, &down, square);
      UNROLLED (i, TAPS * TAPS) {
        FOR_EACH_CHANNEL (c, planes.channels)
          band[c] += down.weights[i / TAPS] * across.weights[i % TAPS] *
              (biased_level (square[i / TAPS][i % TAPS], c) - BIAS);
      }
    }
    UNROLLED (c, 4)
      sums[c] += band[c];
  }
  FOR_EACH_CHANNEL (c, planes.channels)
    pixel = with_level (pixel, c, sums[c] + (BIAS + 0.5f), true);
  return pixel;
}

INLINE void
resize_planes (Planes planes, Scaling scaling, int n_spans)
{
  FOR_EACH_CELL (x, y, planes.target.width, planes.target.height) {
    store_pixel (row (planes.target, y) + x * planes.channels, average_box (planes, scaling, x, y),
        planes.channels);
  }
}

#else

/* As many pixels as fit in a word, which a GPU makes and stores together. */
#define WORD_PIXELS(channels) (4 / (channels))

/* From pixel @x on, as far as the row goes. */
INLINE void
store_pixels (Plane target, int x, int y, uint pixels, int channels)
{
  global uchar *address = target.data + (uint) (y * target.stride + x * channels);

  if (channels > 2 || x + WORD_PIXELS (channels) <= target.width) {
    store_pixel (address, pixels, WORD_PIXELS (channels) * channels);
    return;
  }
  UNROLLED (i, 3)
    if (i < (target.width - x) * channels)
      address[i] = pixels >> 8 * i;
}

INLINE Pixel
make_pixel (Planes planes, const Taps *across, const Taps *down)
{
  Pixel square[TAPS][TAPS];
  TapRow taps[TAPS];

  read_square (planes, across, down, square);
  UNROLLED (j, TAPS)
    taps[j] = to_tap_row (square[j], planes.channels);
  return interpolate (
      taps, planes.channels, pack_weights (across->weights), down->weights, METHOD == CUBIC);
}

INLINE void
resize_cell (Planes planes, Scaling scaling, int x, int top)
{
  const Plane source = planes.source;
  const int channels = planes.channels;
  Taps across[4];
  uint words[ROWS] = { 0 };

  FOR_EACH_CHANNEL (i, WORD_PIXELS (channels))
    across[i] =
        find_taps (scaling.across, locate (scaling.across, x + i), 0, source.width, channels);

  /* No row waits for a test of the one before: those below the picture are made too. */
  UNROLLED (j, ROWS) {
    const Taps down =
        find_taps (scaling.down, locate (scaling.down, top + j), 0, source.height, source.stride);

    FOR_EACH_CHANNEL (i, WORD_PIXELS (channels))
      words[j] |= make_pixel (planes, &across[i], &down) << 8 * channels * i;
  }
  UNROLLED (j, ROWS)
    if (top + j < planes.target.height)
      store_pixels (planes.target, x, top + j, words[j], channels);
}

INLINE void
resize_planes (Planes planes, Scaling scaling, int n_spans)
{
  FOR_EACH_STEP (x, band, planes.target.width, cover (planes.target.height, ROWS),
      WORD_PIXELS (planes.channels))
    resize_cell (planes, scaling, x, band * ROWS);
}

#endif
