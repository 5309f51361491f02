/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws shapes on the tiles that they touch. A cell is CELL_WIDTH x 2 pixels of a tile, so it owns
 * whole chroma samples in every format. Its rows are bit masks, with the leftmost pixel in bit 0.
 *
 * Constants: TILE_WIDTH, TILE_HEIGHT, CELL_WIDTH (even, and at most 32). */

#include "pixel.h"

#define CELLS_ACROSS (TILE_WIDTH / CELL_WIDTH)
#define CELLS (CELLS_ACROSS * TILE_HEIGHT / 2)
#define MAX_COMPONENTS 4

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
    uchar glyph[8];
  } as;
} Shape;

typedef struct {
  int shape, below;
} Layer;

typedef struct {
  short x, y;
  int top;
} Tile;

/* Where the samples of Y, U, V, A or R, G, B, A lie. One that the format lacks has no step. */
typedef struct {
  global uchar *data;
  int stride, step, x_shift, y_shift;
} Component;

INLINE uint
bits_below (int count)
{
  return count <= 0 ? 0 : count >= 32 ? ~0u : (1u << count) - 1;
}

INLINE uint
bits_between (int start, int end)
{
  return bits_below (end) & ~bits_below (start);
}

/* The first pixel of a cell that is not left of @x. Built-in functions are slow on PoCL. */
INLINE int
first_from (float x)
{
  float inside = x < 0 ? 0 : x > 32 ? 32 : x;

  return (int) inside + ((int) inside < inside);
}

INLINE uint
bits_around (float x, float reach)
{
  return bits_between (first_from (x - reach), first_from (x + reach));
}

INLINE uint
ellipse_bits (float x, float y, float x_radius, float y_radius)
{
  if (y <= -y_radius || y >= y_radius)
    return 0;
  return bits_around (x, x_radius / y_radius * sqrt ((y_radius - y) * (y_radius + y)));
}

INLINE uint
glyph_bits (uint dots, int x, int scale)
{
  uint bits = 0;

  for (; dots; dots >>= 1, x += scale)
    bits |= dots & 1 ? bits_between (x, x + scale) : 0;
  return bits;
}

/* The pixels from (@left, @y) on that @shape covers. */
INLINE uint
shape_bits (global const Shape *shape, int left, int y)
{
  if (y < shape->top || y >= shape->bottom)
    return 0;

  uint bits = bits_between (shape->left - left, shape->right - left);
  float x = shape->x - left, down = y - shape->y;

  if (shape->kind == STRIP)
    return bits & bits_around (x + down * shape->as.strip.slope, shape->as.strip.reach);
  if (shape->kind == GLYPH)
    return bits & glyph_bits (shape->as.glyph[(int) down / shape->size], (int) x, shape->size);
  if (shape->kind == RING) {
    float x_radius = shape->as.ring.x_radius, y_radius = shape->as.ring.y_radius;

    bits &= ellipse_bits (x, down, x_radius, y_radius);
    bits &= ~ellipse_bits (x, down, x_radius - shape->size, y_radius - shape->size);
  }
  return bits;
}

/* The samples of a cell's row under @bits, each as the bit of its first pixel. */
INLINE uint
sample_bits (Component component, uint2 bits, int line)
{
  uint pixels = component.y_shift ? (line ? 0 : bits.s0 | bits.s1) : line ? bits.s1 : bits.s0;

  return component.x_shift ? (pixels | pixels >> 1) & 0x55555555 : pixels;
}

INLINE int
highest_bit (uint bits)
{
#if NATIVE_VECTORS
  return 31 - __builtin_clz (bits);
#else
  return 31 - clz (bits);
#endif
}

/* Paints the samples under @bits that are not also under @hidden. */
INLINE void
paint (Component component, int left, int y, uint2 bits, uint2 hidden, uchar value)
{
  UNROLLED (line, 2) {
    uint samples = sample_bits (component, bits, line) & ~sample_bits (component, hidden, line);
    int start = ((y + line) >> component.y_shift) * component.stride;

    for (; samples; samples &= samples - 1) {
      int x = left + highest_bit (samples & -samples);

      component.data[start + (x >> component.x_shift) * component.step] = value;
    }
  }
}

/* @place holds a byte each for the plane, the offset and the step, and 4 bits for each shift. */
INLINE Component
open_component (Plane first, Plane second, Plane third, uint place)
{
  int plane = place & 0xff;
  Component component = {
    (plane == 0          ? first.data
            : plane == 1 ? second.data
                         : third.data) +
        (place >> 8 & 0xff),
    plane == 0       ? first.stride
        : plane == 1 ? second.stride
                     : third.stride,
    place >> 16 & 0xff,
    place >> 24 & 0xf,
    place >> 28,
  };

  return component;
}

/* The layers follow the shapes in memory, and the tiles follow the layers. */
kernel void
draw (OUTPUT (first), OUTPUT (second), OUTPUT (third), uint4 places, global const Shape *shapes,
    int n_shapes, int n_layers, int n_tiles)
{
  OPEN (first);
  OPEN (second);
  OPEN (third);
  global const Layer *layers = (global const Layer *) (shapes + n_shapes);
  global const Tile *tiles = (global const Tile *) (layers + n_layers);
  const Component components[MAX_COMPONENTS] = {
    open_component (first, second, third, places.s0),
    open_component (first, second, third, places.s1),
    open_component (first, second, third, places.s2),
    open_component (first, second, third, places.s3),
  };

  FOR_EACH_CELL (cell, index, CELLS, n_tiles) {
    Tile tile = tiles[index];
    int left = tile.x + cell % CELLS_ACROSS * CELL_WIDTH, y = tile.y + cell / CELLS_ACROSS * 2;
    uint2 hidden = 0;

    for (int layer = tile.top; layer; layer = layers[layer].below) {
      global const Shape *shape = shapes + layers[layer].shape;

      if (y + 1 < shape->top || y >= shape->bottom)
        continue;

      uint2 bits = (uint2) (shape_bits (shape, left, y), shape_bits (shape, left, y + 1)) &
          bits_below (CELL_WIDTH) & ~hidden;
      uint color = shape->color;

      if (!(bits.s0 | bits.s1))
        continue;
      UNROLLED (i, MAX_COMPONENTS) {
        if (components[i].step)
          paint (components[i], left, y, bits, hidden, color >> 8 * i);
      }
      hidden |= bits;
    }
  }
}
