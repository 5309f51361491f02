/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sampler for one place at a time. */

#include "geometry/sampler.h"

INLINE Pixel
interpolate_at (Pixel taps[TAPS][TAPS], int channels, int x, int y)
{
  float right = (x & (WHOLE - 1)) * (1.0f / WHOLE), below = (y & (WHOLE - 1)) * (1.0f / WHOLE);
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
count_words (int channels)
{
  return ALIGNMENT >= 4 && channels % 2 && TAPS * channels >= 4 ? words_of_taps (channels) + 1 : 0;
}

INLINE bool
is_inside (Sampler sampler, int x, int y)
{
  int reach = max (cover (4 * count_words (sampler.channels), sampler.channels), TAPS);

  return (uint) x < max (sampler.plane.width - reach + 1, 0) * WHOLE &
      (uint) y < max (sampler.plane.height - TAPS + 1, 0) * WHOLE;
}

/* Whether no tap lies in the plane. */
INLINE bool
is_outside (Sampler sampler, int x, int y)
{
  const int reach = (TAPS - 1) * WHOLE;

  return (uint) (x + reach) >= sampler.plane.width * WHOLE + reach |
      (uint) (y + reach) >= sampler.plane.height * WHOLE + reach;
}

INLINE void
read_taps (global const uchar *line, uint first, int channels, Pixel taps[TAPS])
{
  const int count = count_words (channels);
  uint words[5] = { 0 };

  UNROLLED (i, 4)
    if (i < count)
      words[i] = ((global const uint *) (line + (first & ~3U)))[i];
  UNROLLED (i, 4)
    words[i] = join_words (words[i], words[i + 1], first % 4);
  UNROLLED (i, TAPS) {
    int word = i * channels / 4;

    taps[i] = count ? join_words (words[word], words[word + 1], i * channels % 4)
                    : load_pixel (line + first + i * channels, channels);
  }
}

INLINE Pixel
sample_inside (Sampler sampler, int x, int y)
{
  const Plane plane = sampler.plane;
  uint first = (y >> FRACTION_BITS) * plane.stride + (x >> FRACTION_BITS) * sampler.channels;
  Pixel taps[TAPS][TAPS];

  UNROLLED (j, TAPS)
    read_taps (row (plane, j), first, sampler.channels, taps[j]);
  return interpolate_at (taps, sampler.channels, x, y);
}

/* @repeats is border_repeats, known at build time. Without it, nothing branches. */
INLINE Pixel
sample_anywhere (Sampler sampler, int x, int y, bool repeats)
{
  const Plane plane = sampler.plane;
  int left = x >> FRACTION_BITS, top = y >> FRACTION_BITS, columns[TAPS], rows[TAPS];
  Pixel taps[TAPS][TAPS];

  UNROLLED (i, TAPS) {
    columns[i] = repeats ? border_index (left + i, plane.width, sampler.border)
                         : clamp (left + i, 0, plane.width - 1);
    rows[i] = repeats ? border_index (top + i, plane.height, sampler.border)
                      : clamp (top + i, 0, plane.height - 1);
  }
  UNROLLED (tap, TAPS * TAPS) {
    int i = tap % TAPS, j = tap / TAPS;
    Pixel pixel =
        load_pixel (plane.data + (uint) (rows[j] * plane.stride + columns[i] * sampler.channels),
            sampler.channels);
    bool moved = columns[i] != left + i | rows[j] != top + j;

    taps[j][i] = moved & sampler.border == BORDER_CONSTANT ? sampler.fill : pixel;
  }
  return interpolate_at (taps, sampler.channels, x, y);
}
