/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sampler for one place at a time. */

#include "geometry/sampler.h"

/* A place is that of the first tap: the fraction gives the weights. */
INLINE float
to_place (float position)
{
  return TAP_SHIFT == 0 ? position : position + TAP_SHIFT;
}

/* For a place that lies @right and @below past a whole one. */
INLINE Pixel
interpolate_at (const TapRow taps[TAPS], int channels, float right, float below)
{
  float across[TAPS], down[TAPS];

  UNROLLED (i, TAPS) {
    across[i] = TAP_WEIGHT (i, right);
    down[i] = TAP_WEIGHT (i, below);
  }
  return interpolate (taps, channels, pack_weights (across), down, TAPS == 4);
}

/* Pixels of 1 or 3 bytes take fewer loads as the aligned words that cover a row of taps. This is
 * their number, or 0 where that does not pay. */
INLINE int
count_covering_words (int channels)
{
  return ALIGNMENT >= 4 && channels % 2 && TAPS * channels >= 3 ? words_of_taps (channels) + 1 : 0;
}

/* The pixels, from the first tap on, that read_tap_row may touch. */
INLINE int
reach_of_taps (int channels)
{
  return max (cover (4 * count_covering_words (channels), channels), TAPS);
}

/* From byte @first of @line on, which starts as aligned as a row. */
INLINE TapRow
read_tap_row (global const uchar *line, uint first, int channels)
{
  const int count = count_covering_words (channels);
  uint words[5] = { 0 };
  Pixel pixels[TAPS];

  UNROLLED (i, 4)
    if (i < count)
      words[i] = ((global const uint *) (line + (first & ~3U)))[i];
  UNROLLED (i, 4)
    words[i] = join_words (words[i], words[i + 1], first % 4);
  if (count && channels == 1)
    return (TapRow){ { words[0] } };
  UNROLLED (i, TAPS) {
    int word = i * channels / 4;

    pixels[i] = count ? join_words (words[word], words[word + 1], i * channels % 4)
                      : load_pixel (line + first + i * channels, channels);
  }
  return to_tap_row (pixels, channels);
}

/* Floats compare as their bits do, where negative ones and NaN are the greatest. */
INLINE bool
is_inside (Sampler sampler, float x, float y)
{
  float right = max (sampler.plane.width - reach_of_taps (sampler.channels) + 1, 0);
  float bottom = max (sampler.plane.height - TAPS + 1, 0);

  return as_uint (x) < as_uint (right) & as_uint (y) < as_uint (bottom);
}

/* Whether no tap lies in the plane. */
INLINE bool
is_outside (Sampler sampler, float x, float y)
{
  return !(x >= 1 - TAPS & y >= 1 - TAPS & x < sampler.plane.width & y < sampler.plane.height);
}

INLINE Pixel
sample_inside (Sampler sampler, float x, float y)
{
  const Plane plane = sampler.plane;
  int left = x, top = y;
  uint first = top * plane.stride + left * sampler.channels;
  TapRow taps[TAPS];

  UNROLLED (j, TAPS)
    taps[j] = read_tap_row (row (plane, j), first, sampler.channels);
  return interpolate_at (taps, sampler.channels, x - left, y - top);
}

/* @repeats is border_repeats, known at build time. Without it, nothing branches. */
INLINE Pixel
sample_anywhere (Sampler sampler, float x, float y, bool repeats)
{
  const Plane plane = sampler.plane;

  x = fmin (fmax (x, -FARTHEST), FARTHEST);
  y = fmin (fmax (y, -FARTHEST), FARTHEST);

  int left = floor (x), top = floor (y), columns[TAPS], rows[TAPS];
  TapRow taps[TAPS];

  UNROLLED (i, TAPS) {
    columns[i] = repeats ? border_index (left + i, plane.width, sampler.border)
                         : clamp (left + i, 0, plane.width - 1);
    rows[i] = repeats ? border_index (top + i, plane.height, sampler.border)
                      : clamp (top + i, 0, plane.height - 1);
  }
  UNROLLED (j, TAPS) {
    Pixel pixels[TAPS];

    UNROLLED (i, TAPS) {
      Pixel pixel =
          load_pixel (plane.data + (uint) (rows[j] * plane.stride + columns[i] * sampler.channels),
              sampler.channels);
      bool moved = columns[i] != left + i | rows[j] != top + j;

      pixels[i] = moved & sampler.border == BORDER_CONSTANT ? sampler.fill : pixel;
    }
    taps[j] = to_tap_row (pixels, sampler.channels);
  }
  return interpolate_at (taps, sampler.channels, x - left, y - top);
}
