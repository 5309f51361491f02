/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rings that spread from the centre, drawn with a sampler. It runs once for each plane. */

#define RINGS 12
#define RADIANS_PER_FRAME 0.2f

/* @height is in thousandths of the picture's size. */
kernel void
ripple (write_only image2d_t target, uint index, read_only image2d_t source, float height)
{
  const sampler_t smooth =
      CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  int2 pixel = (int2) (get_global_id (0), get_global_id (1));
  float2 place = (convert_float2 (pixel) + 0.5f) / convert_float2 (get_image_dim (target));
  float2 outwards = place - 0.5f;
  float phase = length (outwards) * RINGS * 4 * M_PI_F - index * RADIANS_PER_FRAME;

  place += normalize (outwards) * sin (phase) * height / 1000;
  write_imagef (target, pixel, read_imagef (source, smooth, place));
}
