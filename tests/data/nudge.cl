/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves the picture half a pixel up and to the left, as a kernel for FFmpeg would. */

kernel void
nudge (write_only image2d_t target, uint index, read_only image2d_t source)
{
  const sampler_t smooth =
      CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  int2 pixel = (int2) (get_global_id (0), get_global_id (1));

  write_imagef (target, pixel, read_imagef (source, smooth, convert_float2 (pixel + 1)));
}
