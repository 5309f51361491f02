/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tensors, with their channels in blocks of LANES: [y][block][x][lane]. Neighbouring work-items of
 * a GPU then read neighbouring vectors, and a CPU has the channels of a row close together. */

#include "pixel.h"

typedef struct {
  global Floats *data; /* 0 for a tensor that is not wanted */
  int2 size;
  int blocks;
} Tensor;

INLINE Tensor
open_tensor (global const Floats *data, int2 size, int channels)
{
  Tensor tensor = { (global Floats *) data, size, channels / LANES };

  return tensor;
}

INLINE int
locate (Tensor tensor, int x, int y, int block)
{
  return (y * tensor.blocks + block) * tensor.size.x + x;
}
