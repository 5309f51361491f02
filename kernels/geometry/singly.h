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
  return interpolate (taps, channels, across, down, TAPS == 4);
}

INLINE bool
is_inside (Sampler sampler, int x, int y)
{
  return (uint) x < max (sampler.plane.width - TAPS + 1, 0) * WHOLE &
      (uint) y < max (sampler.plane.height - TAPS + 1, 0) * WHOLE;
}

INLINE Pixel
sample_inside (Sampler sampler, int x, int y)
{
  const Plane plane = sampler.plane;
  uint first = (y >> FRACTION_BITS) * plane.stride + (x >> FRACTION_BITS) * sampler.channels;
  Pixel taps[TAPS][TAPS];

  UNROLLED (j, TAPS) {
    global const uchar *line = row (plane, j) + first;

    UNROLLED (i, TAPS)
      taps[j][i] = load_pixel (line + i * sampler.channels, sampler.channels);
  }
  return interpolate_at (taps, sampler.channels, x, y);
}

INLINE Pixel
sample_anywhere (Sampler sampler, int x, int y)
{
  const Plane plane = sampler.plane;
  int left = x >> FRACTION_BITS, top = y >> FRACTION_BITS, columns[TAPS];
  Pixel taps[TAPS][TAPS];

  if (sampler.border == BORDER_CONSTANT &&
      (left <= -TAPS || top <= -TAPS || left >= plane.width || top >= plane.height))
    return sampler.fill;

  UNROLLED (i, TAPS)
    columns[i] = border_index (left + i, plane.width, sampler.border);
  UNROLLED (j, TAPS) {
    int line = border_index (top + j, plane.height, sampler.border);

    UNROLLED (i, TAPS) {
      taps[j][i] = (line | columns[i]) < 0
          ? sampler.fill
          : load_pixel (row (plane, line) + columns[i] * sampler.channels, sampler.channels);
    }
  }
  return interpolate_at (taps, sampler.channels, x, y);
}
