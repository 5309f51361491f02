/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host notes which tiles of the frame each shape touches, and the device visits only those. */
#include "gstcldraw.h"

#include "gstclfont.h"

#include <gst/cl/gstclkernel.h>
#include <math.h>
#include <string.h>

#define TILE_WIDTH 32
#define TILE_HEIGHT 16
#define GPU_CELL_WIDTH 4
#define GPU_CELL_HEIGHT 2

#define MAX_PARTS 3

/* Labels alternate among a few colours, and converting one costs more than adding a shape. */
#define KNOWN_COLORS 61

/* The contours of 4K noise take a third of this. */
#define MAX_LAYERS 16000000

/* A line that rises by fewer pixels than this is level. */
#define LEAST_RISE 0.01

typedef enum {
  BLOCK,
  STRIP,
  RING,
  GLYPH
} Kind;

typedef struct {
  gint16 left, top, right, bottom; /* it is cut to these, and a BLOCK fills them */
  guint32 color; /* the bytes of each Part in turn */
  guint16 kind;
  guint16 size; /* a RING's thickness, or a GLYPH's scale */
  gfloat x, y; /* a point on a STRIP's axis, a RING's centre, or a GLYPH's top left pixel */
  union {
    struct {
      gfloat slope; /* the change in x from row to row */
      gfloat reach; /* along a row, to each side of the axis */
    } strip;
    struct {
      gfloat x_radius, y_radius; /* of the outer edge */
    } ring;
    guint8 glyph[GST_CL_GLYPH_HEIGHT];
  };
} Shape;

/* The shapes on a tile are a list of layers from the top down. Layer 0 ends each list. */
typedef struct {
  gint32 shape, below;
} Layer;

typedef struct {
  gint16 x, y;
  gint32 top;
} Tile;

/* The bytes of a pixel that are painted together. One that the format lacks has no size. */
typedef struct {
  guint8 plane, offset, step, size; /* bytes */
  guint8 x_shift, y_shift;
  guint8 first_byte; /* in a shape's colour */
  guint8 unused;
} Part;

typedef struct {
  guint32 argb, bytes;
} KnownColor;

struct _GstCLDrawing {
  GstCLJob *job;
  const GstCLFormat *format;
  Part parts[MAX_PARTS];
  guint32 color;
  gint thickness;
  KnownColor known[KNOWN_COLORS];

  GArray *shapes, *layers, *tiles;
  gint columns;
  guint *grid; /* for each tile of the frame, 1 more than its index in tiles, or 0 */
};

/* A part for each plane, except that YUY2 and UYVY have one for each component. */
static void
list_parts (const GstCLFormat *format, Part parts[MAX_PARTS])
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  gboolean is_packed_yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (info) && info->n_planes == 1;
  guint count = is_packed_yuv ? info->n_components : info->n_planes, first_byte = 0;

  memset (parts, 0, MAX_PARTS * sizeof *parts);
  for (guint i = 0; i < count; first_byte += parts[i++].size) {
    parts[i] = (Part){ info->plane[i], is_packed_yuv ? info->poffset[i] : 0, info->pixel_stride[i],
      is_packed_yuv ? 1 : info->pixel_stride[i], info->w_sub[i], info->h_sub[i], first_byte };
  }
}

static GstCLKernel *
new_kernel (GstCLJob *job, const GstCLImage *image, gint *n_cells)
{
  gint cell_width = gst_cl_job_get_device (job)->gpu_shapes ? GPU_CELL_WIDTH : TILE_WIDTH;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/draw.cl", "draw");
  gint cell_height = gst_cl_kernel_set_lanes (kernel, GPU_CELL_HEIGHT, TILE_HEIGHT);
  Part parts[MAX_PARTS];

  gst_cl_kernel_define (kernel, "TILE_WIDTH", TILE_WIDTH);
  gst_cl_kernel_define (kernel, "TILE_HEIGHT", TILE_HEIGHT);
  gst_cl_kernel_define (kernel, "CELL_WIDTH", cell_width);
  gst_cl_kernel_define (kernel, "GLYPH_WIDTH", GST_CL_GLYPH_WIDTH);
  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    gst_cl_kernel_add_output (kernel, i < image->n_planes ? &image->planes[i] : NULL);
  list_parts (&image->format, parts);
  for (gint i = 0; i < MAX_PARTS; i++)
    gst_cl_kernel_add_value (kernel, &parts[i], sizeof *parts);
  *n_cells = TILE_WIDTH / cell_width * TILE_HEIGHT / cell_height;
  return kernel;
}

void
gst_cl_drawing_prepare (GstCLJob *job)
{
  gint n_cells;

  if (gst_cl_job_is_first (job))
    gst_cl_kernel_prepare (new_kernel (job, gst_cl_job_input (job), &n_cells));
}

GstCLDrawing *
gst_cl_drawing_new (GstCLJob *job)
{
  GstCLDrawing *self = g_new0 (GstCLDrawing, 1);

  self->job = job;
  self->format = gst_cl_job_get_output_format (job);
  self->thickness = 1;
  list_parts (self->format, self->parts);
  gst_cl_drawing_set_color (self, 0xffffff);

  self->shapes = g_array_sized_new (FALSE, FALSE, sizeof (Shape), 256);
  self->layers = g_array_set_size (g_array_sized_new (FALSE, TRUE, sizeof (Layer), 1024), 1);
  self->tiles = g_array_sized_new (FALSE, FALSE, sizeof (Tile), 512);
  self->columns = gst_cl_cover (self->format->width, TILE_WIDTH);
  self->grid =
      g_new0 (guint, (gsize) self->columns * gst_cl_cover (self->format->height, TILE_HEIGHT));
  return self;
}

static void
launch (const GstCLDrawing *self)
{
  const GArray *shapes = self->shapes, *layers = self->layers, *tiles = self->tiles;
  g_autoptr (GByteArray) table = g_byte_array_sized_new (
      shapes->len * sizeof (Shape) + layers->len * sizeof (Layer) + tiles->len * sizeof (Tile));
  gint n_cells;
  GstCLKernel *kernel = new_kernel (self->job, gst_cl_job_canvas (self->job), &n_cells);

  g_byte_array_append (table, (guint8 *) shapes->data, shapes->len * sizeof (Shape));
  g_byte_array_append (table, (guint8 *) layers->data, layers->len * sizeof (Layer));
  g_byte_array_append (table, (guint8 *) tiles->data, tiles->len * sizeof (Tile));
  gst_cl_kernel_add_table (kernel, table->data, table->len);
  gst_cl_kernel_add_int (kernel, (gint) shapes->len);
  gst_cl_kernel_add_int (kernel, (gint) layers->len);
  gst_cl_kernel_add_int (kernel, (gint) tiles->len);
  gst_cl_kernel_run_cells (kernel, n_cells, (gint) tiles->len);
}

void
gst_cl_drawing_finish (GstCLDrawing *self)
{
  if (self->layers->len > MAX_LAYERS)
    gst_cl_job_fail (
        self->job, "There is too much to draw: the limit is about %d shapes", MAX_LAYERS);
  else if (self->tiles->len > 0)
    launch (self);

  g_array_unref (self->shapes);
  g_array_unref (self->layers);
  g_array_unref (self->tiles);
  g_free (self->grid);
  g_free (self);
}

static guint32
pack_parts (const GstCLDrawing *self, guint32 argb)
{
  guint32 pixels[GST_CL_MAX_PLANES], all = 0;

  gst_cl_format_pack_color (self->format, argb, pixels);
  for (const Part *part = self->parts; part < self->parts + MAX_PARTS && part->size; part++) {
    guint32 bytes = pixels[part->plane] >> 8 * part->offset & G_MAXUINT32 >> (32 - 8 * part->size);

    all |= bytes << 8 * part->first_byte;
  }
  return all;
}

void
gst_cl_drawing_set_color (GstCLDrawing *self, guint32 rgb)
{
  guint32 argb = 0xff000000 | rgb;
  KnownColor *known = &self->known[argb % KNOWN_COLORS];

  if (known->argb != argb)
    *known = (KnownColor){ argb, pack_parts (self, argb) };
  self->color = known->bytes;
}

void
gst_cl_drawing_set_thickness (GstCLDrawing *self, gint pixels)
{
  self->thickness = CLAMP (pixels, 1, G_MAXUINT16);
}

/* The first pixel from @low to @high that is not before @place. NaN gives @low. */
static gint16
first_from (gdouble place, gint low, gint high)
{
  return (gint16) (place > low ? ceil (MIN (place, high)) : low);
}

/* Puts the newest shape on the tiles of @row that have pixels between @left and @right. */
static void
mark_tiles (GstCLDrawing *self, const Shape *shape, gint row, gdouble left, gdouble right)
{
  /* The margin is for the device's rounding. */
  gint start = first_from (left - 1, shape->left, shape->right);
  gint end = first_from (right + 1, shape->left, shape->right);

  for (gint column = start / TILE_WIDTH; start < end && column * TILE_WIDTH < end; column++) {
    guint *number = &self->grid[row * self->columns + column];

    if (*number == 0) {
      Tile added = { (gint16) (column * TILE_WIDTH), (gint16) (row * TILE_HEIGHT) };

      *number = g_array_append_val (self->tiles, added)->len;
    }

    Tile *tile = &g_array_index (self->tiles, Tile, *number - 1);
    Layer layer = { (gint32) self->shapes->len - 1, tile->top };

    tile->top = (gint32) g_array_append_val (self->layers, layer)->len - 1;
  }
}

/* Half the width of an ellipse, at @y from its centre. */
static gdouble
half_chord (gdouble x_radius, gdouble y_radius, gdouble y)
{
  return y < y_radius ? x_radius / y_radius * sqrt ((y_radius - y) * (y_radius + y)) : 0;
}

static void
mark_row (GstCLDrawing *self, const Shape *shape, gint row)
{
  gdouble top = MAX (row * TILE_HEIGHT, shape->top) - (gdouble) shape->y;
  gdouble bottom = MIN ((row + 1) * TILE_HEIGHT, shape->bottom) - 1 - (gdouble) shape->y;

  if (shape->kind == STRIP) {
    gdouble a = shape->x + top * shape->strip.slope, b = shape->x + bottom * shape->strip.slope;

    mark_tiles (self, shape, row, MIN (a, b) - shape->strip.reach, MAX (a, b) + shape->strip.reach);
  } else if (shape->kind == RING) {
    gdouble x_radius = shape->ring.x_radius, y_radius = shape->ring.y_radius;
    gdouble outer = half_chord (x_radius, y_radius, MAX (MAX (top, -bottom), 0));
    gdouble hole = half_chord (x_radius - shape->size, y_radius - shape->size, MAX (bottom, -top));

    if (hole > TILE_WIDTH / 2.0) {
      mark_tiles (self, shape, row, shape->x - outer, shape->x - hole);
      mark_tiles (self, shape, row, shape->x + hole, shape->x + outer);
    } else {
      mark_tiles (self, shape, row, shape->x - outer, shape->x + outer);
    }
  } else {
    mark_tiles (self, shape, row, shape->left, shape->right);
  }
}

/* The shape is cut to the pixels from (@left, @top) up to, but without, (@right, @bottom). */
static void
add_shape (
    GstCLDrawing *self, Shape shape, gdouble left, gdouble top, gdouble right, gdouble bottom)
{
  shape.left = first_from (left, 0, self->format->width);
  shape.top = first_from (top, 0, self->format->height);
  shape.right = first_from (right, 0, self->format->width);
  shape.bottom = first_from (bottom, 0, self->format->height);
  shape.color = self->color;
  if (shape.left >= shape.right || shape.top >= shape.bottom || self->layers->len > MAX_LAYERS)
    return;

  g_array_append_val (self->shapes, shape);
  for (gint row = shape.top / TILE_HEIGHT; row * TILE_HEIGHT < shape.bottom; row++)
    mark_row (self, &shape, row);
}

static void
add_block (GstCLDrawing *self, gdouble x, gdouble y, gdouble width, gdouble height)
{
  add_shape (self, (Shape){ .kind = BLOCK }, x, y, x + width, y + height);
}

void
gst_cl_drawing_add_filled_box (GstCLDrawing *self, const GstVideoRectangle *box)
{
  add_block (self, box->x, box->y, box->w, box->h);
}

void
gst_cl_drawing_add_box (GstCLDrawing *self, const GstVideoRectangle *box)
{
  gdouble across = MIN (self->thickness, box->w), down = MIN (self->thickness, box->h);

  add_block (self, box->x, box->y, across, box->h);
  add_block (self, box->x - across + box->w, box->y, across, box->h);
  add_block (self, box->x, box->y, box->w, down);
  add_block (self, box->x, box->y - down + box->h, box->w, down);
}

void
gst_cl_drawing_add_line (GstCLDrawing *self, gdouble x0, gdouble y0, gdouble x1, gdouble y1)
{
  gdouble half = self->thickness / 2.0;
  Shape shape = { .kind = BLOCK };

  if (!isfinite (x0 + y0 + x1 + y1))
    return;
  if (x0 != x1 && fabs (y1 - y0) >= LEAST_RISE) {
    gdouble slope = (x1 - x0) / (y1 - y0);

    /* A point near the frame keeps the device's floats exact enough. */
    shape.kind = STRIP;
    shape.y = (gfloat) CLAMP (y0, 0, self->format->height);
    shape.x = (gfloat) (x0 + (shape.y - y0) * slope);
    shape.strip.slope = (gfloat) slope;
    shape.strip.reach = (gfloat) (half * sqrt (1 + slope * slope));
  }
  add_shape (self, shape, MIN (x0, x1) - half, MIN (y0, y1) - half, MAX (x0, x1) + half,
      MAX (y0, y1) + half);
}

static void
add_ring (GstCLDrawing *self, gdouble x, gdouble y, gdouble x_radius, gdouble y_radius, gint size)
{
  Shape shape = { .kind = RING,
    .size = size,
    .x = (gfloat) x,
    .y = (gfloat) y,
    .ring = { (gfloat) x_radius, (gfloat) y_radius } };

  add_shape (self, shape, x - x_radius, y - y_radius, x + x_radius, y + y_radius);
}

void
gst_cl_drawing_add_ellipse (
    GstCLDrawing *self, gdouble x, gdouble y, gdouble x_radius, gdouble y_radius)
{
  gdouble half = self->thickness / 2.0;

  add_ring (self, x, y, x_radius + half, y_radius + half, self->thickness);
}

void
gst_cl_drawing_add_dot (GstCLDrawing *self, gdouble x, gdouble y, gdouble radius)
{
  add_ring (self, x, y, radius, radius, G_MAXUINT16);
}

void
gst_cl_drawing_add_text (GstCLDrawing *self, gint x, gint y, gint scale, const gchar *text)
{
  gdouble width = GST_CL_GLYPH_WIDTH * scale, height = GST_CL_GLYPH_HEIGHT * scale;

  for (gint64 left = x; *text && left < self->format->width; left += (gint) width) {
    Shape shape = { .kind = GLYPH, .size = scale, .x = (gfloat) left, .y = (gfloat) y };

    gst_cl_font_get_glyph (g_utf8_get_char (text), shape.glyph);
    if (*text != ' ')
      add_shape (self, shape, shape.x, y, shape.x + width, y + height);
    text = g_utf8_next_char (text);
  }
}
