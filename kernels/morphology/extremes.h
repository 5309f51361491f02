/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Erosion is the dilation of the negative, so the kernels only take maxima, and 0 stands for no
 * value at all. Their argument @invert is 255 to erode, and else 0.
 *
 *   BORDERED  the picture goes on beyond its edges, by the tile's border */

#include "ops/lanes.h"
#include "ops/tiles.h"

/* Spans of a line in the workspace, and of a row. Only a GPU needs them aligned. */
#if GPU
#define load_line(line, x) (*(SHARED const Bytes *) ((line) + (x)))
#define store_line(line, x, value) (*(SHARED Bytes *) ((line) + (x)) = (value))
#define load_row load_aligned
#define store_row store_aligned
#else
#define load_line(line, x) LOAD (Bytes, SHARED, (line) + (x))
#define store_line(line, x, value) STORE (Bytes, SHARED, (line) + (x), value)
#define load_row load_bytes
#define store_row(address, value) STORE (Bytes, global, address, value)
#endif
