/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where this file computes in single precision, it does so to round as OpenCV does. */
#include "gstclcascadeplan.h"

#include <gst/ops/gstclranking.h>
#include <math.h>

/* OpenCV makes one stripe of rows for this many columns of its first level. */
#define COLUMNS_PER_STRIPE 32

/* A hit is sorted as one number: its level, then its row and its column in this many bits each. */
#define PLACE_BITS 16

/* As in kernels/face/tile.h and cascade.cl. */
#define TAP_ONE 256
#define TAP_SHIFT 9
#define HIT_UNSURE 1u
enum {
  ROW_VISITS_NEXT,
  ROW_SKIPS_NEXT,
  ROW_ALL_REJECTED
};

typedef struct {
  guint region;
  gfloat scale;
  gint box_width, box_height;
} Level;

static gint
scaled (gint size, gfloat scale)
{
  return (gint) lrintf ((gfloat) size * scale);
}

static gint
shrunk (gint size, gfloat scale)
{
  return (gint) lrintf ((gfloat) size / scale);
}

/* The scales whose windows are within the region's limits, or else the one nearest the least. */
static GArray *
list_scales (const GstCLCascade *cascade, gdouble scale_factor, const GstCLCascadeRegion *region)
{
  GArray *scales = g_array_new (FALSE, FALSE, sizeof (gfloat));
  gint max_width = region->max_width ? region->max_width : region->area.w;
  gint max_height = region->max_height ? region->max_height : region->area.h;
  gdouble factor = 1, least_distance = INFINITY;
  gfloat nearest = 0;

  while (factor / scale_factor * region->max_enlargement >= 1)
    factor /= scale_factor;
  while (lrint (cascade->width * factor) <= region->area.w &&
      lrint (cascade->height * factor) <= region->area.h) {
    gfloat scale = (gfloat) factor;
    gint width = scaled (cascade->width, scale), height = scaled (cascade->height, scale);
    gdouble distance = hypot (region->min_width - width, region->min_height - height);

    if (width >= region->min_width && height >= region->min_height && width <= max_width &&
        height <= max_height)
      g_array_append_val (scales, scale);
    if (distance < least_distance) {
      least_distance = distance;
      nearest = scale;
    }
    factor *= scale_factor;
  }
  if (scales->len == 0 && nearest > 0)
    g_array_append_val (scales, nearest);
  return scales;
}

/* Adds the taps of resize's INTER_LINEAR_EXACT from @length pixels at @start to @count pixels, and
 * @padding more for the lanes beyond the end. Returns the index of the first. */
static gint
add_taps (GArray *taps, gint start, gint length, gint count, gint padding)
{
  gint first = (gint) taps->len;
  gdouble ratio = 1 / ((gdouble) count / length);

  g_array_set_size (taps, first + count + padding);
  for (gint i = 0; i < count + padding; i++) {
    gdouble position = CLAMP (ratio * (i + 0.5) - 0.5, 0, length - 1);
    gint pixel = MIN ((gint) position, length - 2);

    g_array_index (taps, guint32, first + i) =
        (guint32) (start + pixel) << TAP_SHIFT | (guint32) lrint ((position - pixel) * TAP_ONE);
  }
  return first;
}

static void
add_tiles (GstCLCascadePlan *self, const GstCLCascade *cascade, const GstVideoRectangle *area,
    gint level, gint n_stripes)
{
  const GstCLTileShape *shape = &self->shape;
  gfloat scale = g_array_index (self->levels, Level, level).scale;
  gint width = shrunk (area->w, scale), height = shrunk (area->h, scale);
  gint step = scale >= GST_CL_CASCADE_DENSE_SCALE ? 1 : 2;
  gint end_x = width - cascade->width + 1, end_y = height - cascade->height + 1;

  /* OpenCV's stripes can end one row of windows early. */
  gint stripe = MAX ((end_y / step + n_stripes - 1) / n_stripes, 1) * step;
  end_y = MIN (end_y, n_stripes * stripe);

  gint x_taps = add_taps (self->taps, area->x, area->w, width, 2 * shape->lanes);
  gint y_taps = add_taps (self->taps, area->y, area->h, height, 0);
  for (gint y = 0; y < end_y; y += shape->rows * step) {
    for (gint x = 0; x < end_x; x += shape->columns * step) {
      GstCLCascadeTile tile = { x_taps + x, y_taps + y,
        MIN (shape->columns, (end_x - x + step - 1) / step),
        MIN (shape->rows, (end_y - y + step - 1) / step), step, level, x, y };
      g_array_append_val (self->tiles, tile);
    }
  }
}

static void
add_region (GstCLCascadePlan *self, const GstCLCascade *cascade, gdouble scale_factor,
    const GstCLCascadeRegion *region)
{
  g_autoptr (GArray) scales = list_scales (cascade, scale_factor, region);
  gint first = (gint) self->levels->len;

  if (scales->len == 0 || MIN (region->area.w, region->area.h) < 2)
    return;
  for (guint i = 0; i < scales->len; i++) {
    gfloat scale = g_array_index (scales, gfloat, i);
    Level level = { self->n_regions, scale, scaled (cascade->width, scale),
      scaled (cascade->height, scale) };
    g_array_append_val (self->levels, level);
  }

  /* Windows live longest in the small levels, so those start first. */
  gint widest = shrunk (region->area.w, g_array_index (scales, gfloat, 0)) - cascade->width + 1;
  gint n_stripes = MAX ((widest + COLUMNS_PER_STRIPE - 1) / COLUMNS_PER_STRIPE, 1);
  for (gint level = (gint) self->levels->len - 1; level >= first; level--)
    add_tiles (self, cascade, &region->area, level, n_stripes);
}

GstCLCascadePlan *
gst_cl_cascade_plan_new (const GstCLCascade *cascade, const GstCLTileShape *shape,
    gdouble scale_factor, const GstCLCascadeRegion *regions, guint n_regions)
{
  GstCLCascadePlan *self = g_new0 (GstCLCascadePlan, 1);

  self->shape = *shape;
  self->levels = g_array_new (FALSE, FALSE, sizeof (Level));
  self->tiles = g_array_new (FALSE, FALSE, sizeof (GstCLCascadeTile));
  self->taps = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (; self->n_regions < n_regions; self->n_regions++)
    add_region (self, cascade, scale_factor, &regions[self->n_regions]);
  return self;
}

/* Whether the tiles to the left make OpenCV skip the first window in @row of @tile. */
static gboolean
skips_first (const GstCLCascadePlan *self, const guint8 *row_ends, guint tile, guint row)
{
  while (g_array_index (self->tiles, GstCLCascadeTile, tile).x > 0) {
    guint8 end = row_ends[--tile * self->shape.rows + row];
    if (end != ROW_ALL_REJECTED)
      return end == ROW_SKIPS_NEXT;
  }
  return FALSE;
}

GPtrArray *
gst_cl_cascade_plan_decode (
    const GstCLCascadePlan *self, const guint32 *hits, guint n_hits, const guint8 *row_ends)
{
  g_autofree guint64 *visited = g_new (guint64, n_hits);
  guint n_visited = 0;
  GPtrArray *regions = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < n_hits; i++) {
    guint window = hits[i] >> 1;
    gint column = (gint) (window % self->shape.columns);
    gint row = (gint) (window / self->shape.columns % self->shape.rows);
    guint index = window / self->shape.columns / self->shape.rows;
    const GstCLCascadeTile *tile = &g_array_index (self->tiles, GstCLCascadeTile, index);
    guint x = tile->x + column * tile->step, y = tile->y + row * tile->step;

    if (!(hits[i] & HIT_UNSURE) || skips_first (self, row_ends, index, row) == column % 2)
      visited[n_visited++] = ((guint64) tile->level << PLACE_BITS | y) << PLACE_BITS | x;
  }
  gst_cl_sort (visited, n_visited);

  for (guint i = 0; i < self->n_regions; i++)
    g_ptr_array_add (regions, g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle)));
  for (guint i = 0; i < n_visited; i++) {
    const Level *level = &g_array_index (self->levels, Level, visited[i] >> 2 * PLACE_BITS);
    guint16 x = (guint16) visited[i], y = (guint16) (visited[i] >> PLACE_BITS);
    GstVideoRectangle box = { scaled (x, level->scale), scaled (y, level->scale), level->box_width,
      level->box_height };
    g_array_append_val (g_ptr_array_index (regions, level->region), box);
  }
  return regions;
}

void
gst_cl_cascade_plan_free (GstCLCascadePlan *self)
{
  g_array_unref (self->levels);
  g_array_unref (self->tiles);
  g_array_unref (self->taps);
  g_free (self);
}
