/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Planes, their borders, and loops over them. */

#include "parts.h"

typedef struct {
  global uchar *data;
  int stride; /* bytes */
  int width, height, channels;
} Plane;

/* A kernel takes a plane as INPUT (name) or OUTPUT (name), and starts with OPEN (name). An output
 * may be read, but no byte of it may be reached through another argument. */
#define INPUT(name) global const uchar *restrict name##_buffer, int8 name##_shape
#define OUTPUT(name) global uchar *restrict name##_buffer, int8 name##_shape
#define OPEN(name) const Plane name = open_plane (name##_buffer, name##_shape)

/* For a plane that has no buffer of its own if it lies in @first's. */
#define PLANE_BESIDE(name, first) \
  open_plane (name##_buffer ? name##_buffer : first##_buffer, name##_shape)
#define OPEN_BESIDE(name, first) const Plane name = PLANE_BESIDE (name, first)

INLINE Plane
open_plane (global const uchar *buffer, int8 shape)
{
  Plane plane = { (global uchar *) buffer + shape.s0, shape.s1, shape.s2, shape.s3, shape.s4 };

  return plane;
}

INLINE global uchar *
row (Plane plane, int y)
{
  return plane.data + y * plane.stride;
}

/* The row of a plane that does not hold bytes: ROW (float, plane, y)[x]. */
#define ROW(type, plane, y) ((global type *) row (plane, y))

/* The values in a row. */
INLINE int
row_length (Plane plane)
{
  return plane.width * plane.channels;
}

/* The number of @step that it takes to cover @size. */
INLINE int
cover (int size, int step)
{
  return (size + step - 1) / step;
}

/* As GstCLBorder. */
enum {
  BORDER_REFLECT_101,
  BORDER_REPLICATE,
  BORDER_REFLECT,
  BORDER_WRAP,
  BORDER_CONSTANT,
};

/* The distance after which a reflected or wrapped plane repeats. */
INLINE int
border_period (int size, int border)
{
  return border == BORDER_WRAP ? size : 2 * size - 2 * (border == BORDER_REFLECT_101);
}

/* The index within 0 to @size - 1 that stands for @i, however far outside that is. A constant
 * border gives -1. */
INLINE int
border_index (int i, int size, int border)
{
  if ((uint) i < (uint) size)
    return i;
  if (border == BORDER_CONSTANT)
    return -1;
  if (border == BORDER_REPLICATE || size == 1)
    return i < 0 ? 0 : size - 1;

  int period = border_period (size, border);

  i %= period;
  i += i < 0 ? period : 0;
  return i < size ? i : period - i - (border == BORDER_REFLECT);
}

/* The body runs for each cell of a grid: see gst_cl_kernel_run_cells. Leave it with `continue`. */
#if GPU
#define FOR_EACH_STEP(x, y, columns, rows, step) \
  for (int x = get_global_id (0) * (step), y = get_global_id (1), pending = 1; \
       pending && x < (columns) && y < (rows); pending = 0)
#else
#define FOR_EACH_STEP(x, y, columns, rows, step) \
  for (int y = share_start (1, rows, 0), y_end = share_start (1, rows, 1), \
           x_start = share_start (0, cover (columns, step), 0) * (step), \
           x_end = share_start (0, cover (columns, step), 1) * (step); \
       y < y_end; y++) \
    for (int x = x_start; x < x_end; x += (step))
#endif
#define FOR_EACH_CELL(x, y, columns, rows) FOR_EACH_STEP (x, y, columns, rows, 1)

/* Where this work-item's share of @count starts, or with @next = 1, where it ends. */
INLINE int
share_start (int dimension, int count, int next)
{
  int start = ((int) get_global_id (dimension) + next) * cover (count, get_global_size (dimension));

  return start < count ? start : count;
}

/* A span is LANES values of a row, from value x on, where x is a multiple of LANES. The last one
 * may reach past the row: those lanes load as 0, and are not stored. */
#define FOR_EACH_SPAN(x, y, plane) FOR_EACH_STEP (x, y, row_length (plane), (plane).height, LANES)

INLINE Bytes
load_span (Plane plane, int x, int y)
{
  int count = row_length (plane) - x;

  return LIKELY (count >= LANES) ? load_aligned (row (plane, y) + x)
                                 : load_some_bytes (row (plane, y) + x, count);
}

INLINE void
store_span (Plane plane, int x, int y, Bytes value)
{
  int count = row_length (plane) - x;

  if (LIKELY (count >= LANES))
    store_aligned (row (plane, y) + x, value);
  else
    store_some_bytes (row (plane, y) + x, value, count);
}

#define WHOLE_FLOAT_VECTORS (!NATIVE_VECTORS && ALIGNMENT >= 4 * LANES)

INLINE Floats
load_float_span (Plane plane, int x, int y)
{
  global const float *address = ROW (float, plane, y) + x;
  int count = row_length (plane) - x;

  if (!LIKELY (count >= LANES))
    return load_some_floats (address, count);
  return WHOLE_FLOAT_VECTORS ? *(global const Floats *) address : LOAD (Floats, global, address);
}

INLINE void
store_float_span (Plane plane, int x, int y, Floats value)
{
  global float *address = ROW (float, plane, y) + x;
  int count = row_length (plane) - x;

  if (!LIKELY (count >= LANES))
    store_some_floats (address, value, count);
  else if (WHOLE_FLOAT_VECTORS)
    *(global Floats *) address = value;
  else
    STORE (Floats, global, address, value);
}
