/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes bright parts of an RGBA picture glow, in four passes. The glow is a small matrix of floats
 * with four channels. */

#include "pixel.h"

#define SIGMA 3.0f
#define REACH 9

/* What exceeds @threshold, as the mean over the pixels that one pixel of the glow covers. */
kernel void
gather (INPUT (picture), OUTPUT (glow), float threshold)
{
  OPEN (picture);
  OPEN (glow);
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  int2 large = (int2) (picture.width, picture.height), small = (int2) (glow.width, glow.height);
  int2 start = at * large / small, end = max ((at + 1) * large / small, start + 1);
  float4 sum = 0;

  for (int y = start.y; y < end.y; y++) {
    for (int x = start.x; x < end.x; x++)
      sum += fmax (convert_float4 (vload4 (x, row (picture, y))) - threshold, 0);
  }
  vstore4 (sum / ((end.x - start.x) * (end.y - start.y)), at.x, ROW (float, glow, at.y));
}

INLINE float4
read_glow (Plane glow, int2 at)
{
  return vload4 (border_index (at.x, glow.width, BORDER_REPLICATE),
      ROW (float, glow, border_index (at.y, glow.height, BORDER_REPLICATE)));
}

/* A Gaussian along one direction. */
kernel void
spread (INPUT (source), OUTPUT (target), int2 direction)
{
  OPEN (source);
  OPEN (target);
  int2 at = (int2) (get_global_id (0), get_global_id (1));
  float4 sum = 0;

  for (int i = -REACH; i <= REACH; i++)
    sum += read_glow (source, at + i * direction) * exp (i * i / (-2 * SIGMA * SIGMA));
  vstore4 (sum / (SIGMA * sqrt (2 * M_PI_F)), at.x, ROW (float, target, at.y));
}

/* Enlarges the glow and adds it. A @gain of 0 for the fourth channel keeps alpha. */
kernel void
shine (INPUT (picture), INPUT (glow), OUTPUT (target), float4 gain)
{
  OPEN (picture);
  OPEN (glow);
  OPEN (target);
  int x = get_global_id (0), y = get_global_id (1);
  float2 scale = (float2) (glow.width, glow.height) / (float2) (target.width, target.height);
  float2 place = ((float2) (x, y) + 0.5f) * scale - 0.5f, part = place - floor (place);
  int2 at = convert_int2 (floor (place));
  float4 upper = mix (read_glow (glow, at), read_glow (glow, at + (int2) (1, 0)), part.x);
  float4 lower = mix (read_glow (glow, at + (int2) (0, 1)), read_glow (glow, at + 1), part.x);
  float4 color = convert_float4 (vload4 (x, row (picture, y))) + gain * mix (upper, lower, part.y);

  vstore4 (convert_uchar4_sat_rte (color), x, row (target, y));
}
