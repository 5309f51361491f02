/* SPDX-License-Identifier: LGPL-2.1-or-later */

kernel void
average (write_only image2d_t target, read_only image2d_t first, read_only image2d_t second)
{
  int2 pixel = (int2) (get_global_id (0), get_global_id (1));

  write_imagef (target, pixel, (read_imagef (first, pixel) + read_imagef (second, pixel)) / 2);
}
