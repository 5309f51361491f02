/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tensors, with their channels in blocks of LANES: [y][block][x][lane]. Neighbouring work-items of
 * a GPU then read neighbouring vectors, and a CPU has the channels of a row close together. */

#include "pixel.h"

typedef struct {
  global Floats *data;
  int width, height, blocks;
} Tensor;

#define TENSOR(name) global Floats *restrict name##_data, int4 name##_shape
#define OPEN_TENSOR(name) open_tensor (name##_data, name##_shape)

INLINE Tensor
open_tensor (global Floats *data, int4 shape)
{
  Tensor tensor = { data, shape.x, shape.y, shape.z / LANES };

  return tensor;
}

INLINE int
locate (Tensor tensor, int x, int y, int block)
{
  return (y * tensor.blocks + block) * tensor.width + x;
}
