/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws shapes on the tiles that they touch. A cell is CELL_WIDTH x LANES pixels of a tile, so it
 * owns whole chroma samples in every format. Each lane is a row as a bit mask, with the leftmost
 * pixel in bit 0.
 *
 * Constants: TILE_WIDTH, TILE_HEIGHT, CELL_WIDTH (even, and at most 32), GLYPH_WIDTH. */

#include "pixel.h"

#define CELLS_ACROSS (TILE_WIDTH / CELL_WIDTH)
#define CELLS (CELLS_ACROSS * TILE_HEIGHT / LANES)
#define MAX_PARTS 3

/* These types are those of gstcldraw.c, which describes them. */

enum {
  BLOCK,
  STRIP,
  RING,
  GLYPH
};

typedef struct {
  short left, top, right, bottom;
  uint color;
  ushort kind, size;
  float x, y;
  union {
    struct {
      float slope, reach;
    } strip;
    struct {
      float x_radius, y_radius;
    } ring;
    uint glyph[2];
  } as;
} Shape;

typedef struct {
  int shape, below;
} Layer;

typedef struct {
  short x, y;
  int top;
} Tile;

/* A Part of gstcldraw.c, with its plane looked up. */
typedef struct {
  global uchar *data;
  int stride, step, size, x_shift, y_shift, first_byte;
} Part;

INLINE Uints
bits_below (Ints count)
{
  Uints some = ((Uints) 1 << as_uints (count & 31)) - 1;

  return count <= 0 ? (Uints) 0 : count >= 32 ? (Uints) ~0u : some;
}

INLINE Uints
bits_between (Ints start, Ints end)
{
  return bits_below (end) & ~bits_below (start);
}

/* The first pixel of a cell that is not left of @x. Built-in functions are slow on PoCL. */
INLINE Ints
first_from (Floats x)
{
  Floats inside = bounded (x, (Floats) 0, (Floats) 32);
  Ints whole = to_ints (inside);

  return whole - (to_floats (whole) < inside);
}

INLINE Uints
bits_around (Floats x, Floats reach)
{
  return bits_between (first_from (x - reach), first_from (x + reach));
}

INLINE Uints
ellipse_bits (float x, Floats y, float x_radius, float y_radius)
{
  if (y_radius <= 0)
    return 0;
  return bits_around (
      x, x_radius / y_radius * sqrt (greater ((y_radius - y) * (y_radius + y), (Floats) 0)));
}

INLINE Uints
glyph_bits (global const Shape *shape, int x, Floats down)
{
  int scale = shape->size;
  Ints line = to_ints ((down + 0.5f) * (1.0f / scale));
  Uints four_lines = line < 4 ? (Uints) shape->as.glyph[0] : (Uints) shape->as.glyph[1];
  Uints dots = four_lines >> as_uints ((line & 3) * 8), bits = 0;

  UNROLLED (i, GLYPH_WIDTH)
    bits |= -(dots >> i & 1) & bits_between (x + i * scale, x + (i + 1) * scale);
  return bits;
}

/* The pixels of the cell at (@left, @top) that @shape covers. */
INLINE Uints
shape_bits (global const Shape *shape, int left, int top)
{
  if (top >= shape->bottom || top + LANES <= shape->top)
    return 0;

  Ints y = top + lane_numbers ();
  Uints bits = bits_between (shape->left - left, shape->right - left) & bits_below (CELL_WIDTH) &
      as_uints ((y >= (int) shape->top) & (y < (int) shape->bottom));
  float x = shape->x - left;
  Floats down = to_floats (y) - shape->y;

  if (shape->kind == STRIP)
    return bits & bits_around (x + down * shape->as.strip.slope, shape->as.strip.reach);
  if (shape->kind == GLYPH)
    return bits & glyph_bits (shape, (int) x, down);
  if (shape->kind == RING) {
    float x_radius = shape->as.ring.x_radius, y_radius = shape->as.ring.y_radius;

    bits &= ellipse_bits (x, down, x_radius, y_radius);
    bits &= ~ellipse_bits (x, down, x_radius - shape->size, y_radius - shape->size);
  }
  return bits;
}

/* The samples in row @line of a cell that lie under @rows, each as the bit of its first pixel. */
INLINE uint
sample_bits (Part part, const uint *rows, int line)
{
  uint pixels = part.y_shift ? rows[line & ~1] | rows[line | 1] : rows[line];

  return part.x_shift ? (pixels | pixels >> 1) & 0x55555555 : pixels;
}

#if NATIVE_VECTORS

#define highest_bit(bits) (31 - __builtin_clz (bits))

#define BLEND(Vector, type, to_vector, address, is_set, value) \
  STORE (Vector, global, address, \
      (LOAD (Vector, global, address) & ~to_vector (is_set)) | \
          (to_vector (is_set) & (type) value))

/* Rewrites the whole row of a cell, whose samples lie side by side. */
INLINE void
blend_row (Part part, global uchar *address, uint samples, uint value)
{
  const Uints lane_bits = (Uints) 1 << as_uints (lane_numbers () << part.x_shift);

  for (; samples; samples = part.x_shift ? 0 : samples >> LANES, address += LANES * part.size) {
    Ints is_set = (samples & lane_bits) != 0;

    if (part.size == 1)
      BLEND (Bytes, uchar, to_bytes, address, is_set, value);
    else if (part.size == 2)
      BLEND (Ushorts, ushort, to_ushorts, address, is_set, value);
    else
      BLEND (Uints, uint, to_uints, address, is_set, value);
  }
}

#else
#define highest_bit(bits) (31 - clz (bits))
#endif

INLINE void
paint_row (Part part, global uchar *address, uint samples, uint value, bool is_in_frame)
{
#if NATIVE_VECTORS
  if (is_in_frame && part.step == part.size && part.size != 3) {
    blend_row (part, address, samples, value);
    return;
  }
#endif
  for (; samples; samples &= samples - 1) {
    global uchar *sample = address + (highest_bit (samples & -samples) >> part.x_shift) * part.step;

    UNROLLED (i, 4) {
      if (i < part.size)
        sample[i] = value >> 8 * i;
    }
  }
}

/* Paints the samples under @bits that are not also under @hidden. */
INLINE void
paint (const Part *parts, int left, int top, bool is_in_frame, Uints bits, Uints hidden, uint color)
{
  uint rows[LANES], hidden_rows[LANES];

  STORE (Uints, private, rows, bits);
  STORE (Uints, private, hidden_rows, hidden);
  UNROLLED (i, MAX_PARTS) {
    Part part = parts[i];

    FOR_EACH_LANE (line, part.size ? LANES : 0) {
      uint samples = sample_bits (part, rows, line) & ~sample_bits (part, hidden_rows, line);
      int start = ((top + line) >> part.y_shift) * part.stride + (left >> part.x_shift) * part.step;

      if (samples && !(line & part.y_shift))
        paint_row (part, part.data + start, samples, color >> 8 * part.first_byte, is_in_frame);
    }
  }
}

INLINE Part
open_part (Plane first, Plane second, Plane third, uchar8 fields)
{
  Plane plane = fields.s0 == 0 ? first : fields.s0 == 1 ? second : third;
  Part part = { plane.data + fields.s1, plane.stride, fields.s2, fields.s3, fields.s4, fields.s5,
    fields.s6 };

  return part;
}

/* The layers follow the shapes in memory, and the tiles follow the layers. */
kernel void
draw (OUTPUT (first), OUTPUT (second), OUTPUT (third), uchar8 part_0, uchar8 part_1, uchar8 part_2,
    global const Shape *shapes, int n_shapes, int n_layers, int n_tiles)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  global const Layer *layers = (global const Layer *) (shapes + n_shapes);
  global const Tile *tiles = (global const Tile *) (layers + n_layers);
  const Part parts[MAX_PARTS] = { open_part (first, second, third, part_0),
    open_part (first, second, third, part_1), open_part (first, second, third, part_2) };

  FOR_EACH_CELL (cell, index, CELLS, n_tiles) {
    Tile tile = tiles[index];
    int left = tile.x + cell % CELLS_ACROSS * CELL_WIDTH;
    int top = tile.y + cell / CELLS_ACROSS * LANES;
    Uints hidden = 0;

    /* Layers of one colour, such as the letters of a label, are painted together. */
    for (int layer = tile.top; layer;) {
      uint color = shapes[layers[layer].shape].color;
      Uints bits = 0;

      for (; layer && shapes[layers[layer].shape].color == color; layer = layers[layer].below)
        bits |= shape_bits (shapes + layers[layer].shape, left, top);
      paint (parts, left, top, left + CELL_WIDTH <= first.width, bits, hidden, color);
      hidden |= bits;
    }
  }
}
