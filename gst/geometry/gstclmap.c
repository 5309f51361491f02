/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmap.h"

#include <math.h>

#include "gstclarrays.h"
#include "gstclwarp.h"

/* OpenCV's fixed-point maps keep this many bits of each fraction in a second array. */
#define FRACTION_BITS 5
#define FRACTIONS (1 << FRACTION_BITS)

/* Neighbours that lie further apart in the input have a seam between them. */
#define SEAM 32

static GstCLMap *
allocate (gint width, gint height)
{
  GstCLMap *self = g_malloc0 (sizeof (GstCLMap) + sizeof (GstCLPoint) * width * height);

  self->width = width;
  self->height = height;
  return self;
}

void
gst_cl_map_free (GstCLMap *self)
{
  g_free (self);
}

static GstCLMap *
check_finite (GstCLMap *self, GError **error)
{
  for (gint i = 0; i < self->width * self->height; i++) {
    if (!isfinite (self->points[i].x) || !isfinite (self->points[i].y)) {
      g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
          "the place of pixel (%d, %d) is not a finite number; use -1 for the border",
          i % self->width, i / self->width);
      gst_cl_map_free (self);
      return NULL;
    }
  }
  return self;
}

GstCLMap *
gst_cl_map_new (gint width, gint height, GBytes *points, GError **error)
{
  gsize size = sizeof (GstCLPoint) * width * height;

  if (g_bytes_get_size (points) != size) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "it has %" G_GSIZE_FORMAT " bytes, but two floats for each of the output's %dx%d pixels "
        "are %" G_GSIZE_FORMAT,
        g_bytes_get_size (points), width, height, size);
    return NULL;
  }

  GstCLMap *self = allocate (width, height);

  memcpy (self->points, g_bytes_get_data (points, NULL), size);
  return check_finite (self, error);
}

static gint64
count_pixels (const GstCLArray *array)
{
  return (gint64) array->rows * array->columns;
}

/* Gives how many share the largest size, and the first two of them. */
static guint
find_largest (GPtrArray *arrays, const GstCLArray *found[2])
{
  guint count = 0;

  for (guint i = 0; i < arrays->len; i++) {
    const GstCLArray *array = arrays->pdata[i];

    if (count == 0 || count_pixels (array) > count_pixels (found[0])) {
      found[0] = array;
      count = 1;
    } else if (array->rows == found[0]->rows && array->columns == found[0]->columns &&
        count++ == 1) {
      found[1] = array;
    }
  }
  return count;
}

/* Whether the names differ only in that @a has a y where @b has an x. */
static gboolean
are_y_and_x (const GstCLArray *a, const GstCLArray *b)
{
  gsize i = 0;

  while (a->name[i] && a->name[i] == b->name[i])
    i++;
  return g_ascii_tolower (a->name[i]) == 'y' && g_ascii_tolower (b->name[i]) == 'x';
}

static GstCLPoint
get_point (const GstCLArray *first, const GstCLArray *second, gsize i)
{
  if (first->channels == 1)
    return (GstCLPoint){ first->values[i], second->values[i] };

  guint fractions = second ? (guint) CLAMP (second->values[i], 0, G_MAXUINT16) : 0;

  return (GstCLPoint){ first->values[2 * i] + (gfloat) (fractions % FRACTIONS) / FRACTIONS,
    first->values[2 * i + 1] +
        (gfloat) (fractions >> FRACTION_BITS & (FRACTIONS - 1)) / FRACTIONS };
}

static gboolean
make_a_map (const GstCLArray *first, const GstCLArray *second)
{
  if (!second)
    return first->channels == 2;
  return second->channels == 1 &&
      (first->channels == 1 || (first->channels == 2 && first->is_whole && second->is_whole));
}

GstCLMap *
gst_cl_map_new_from_arrays (GPtrArray *arrays, GError **error)
{
  const GstCLArray *found[2] = { NULL };
  guint count = find_largest (arrays, found);
  const GstCLArray *first = found[0], *second = count == 2 ? found[1] : NULL;

  g_return_val_if_fail (first, NULL);
  if (second && are_y_and_x (first, second)) {
    first = second;
    second = found[0];
  }
  if (count > 2 || count_pixels (first) == 0 || !make_a_map (first, second)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "a map is one array of 2 channels, or one for x and one for y, but this has %u of %dx%d, "
        "and the first has %d channel(s)",
        count, first->columns, first->rows, first->channels);
    return NULL;
  }

  GstCLMap *self = allocate (first->columns, first->rows);

  for (gint64 i = 0; i < count_pixels (first); i++)
    self->points[i] = get_point (first, second, i);
  return check_finite (self, error);
}

/* The point @share of the way from @a to @b. There is nothing between the sides of a seam. */
static GstCLPoint
mix (GstCLPoint a, GstCLPoint b, gdouble share)
{
  if (fabsf (b.x - a.x) + fabsf (b.y - a.y) > SEAM)
    return share <= 0.5 ? a : b;
  return (GstCLPoint){ (gfloat) (a.x + share * (b.x - a.x)), (gfloat) (a.y + share * (b.y - a.y)) };
}

gboolean
gst_cl_map_look_up (gconstpointer self, gdouble *x, gdouble *y)
{
  const GstCLMap *map = self;
  gint right = map->width > 1, down = map->height > 1;
  gint column = (gint) fmin (fmax (*x, 0), map->width - 1 - right);
  gint row = (gint) fmin (fmax (*y, 0), map->height - 1 - down);
  const GstCLPoint *top = &map->points[row * map->width + column];
  const GstCLPoint *bottom = down ? top + map->width : top;
  GstCLPoint point = mix (
      mix (top[0], top[right], *x - column), mix (bottom[0], bottom[right], *x - column), *y - row);

  *x = point.x;
  *y = point.y;
  return TRUE;
}

static void
sample_row (const GstCLMap *self, const GstCLPlane *plane, gint row, GstCLPoint *line)
{
  if (plane->x_scale == 1 && plane->y_scale == 1) {
    memcpy (line, &self->points[(gsize) row * self->width], sizeof *line * self->width);
    return;
  }
  for (gint column = 0; column < plane->width; column++) {
    gdouble x = column * plane->x_scale + (gdouble) plane->x_site;
    gdouble y = row * plane->y_scale + (gdouble) plane->y_site;

    gst_cl_map_look_up (self, &x, &y);
    line[column] = (GstCLPoint){ (gfloat) ((x - plane->x_site) / plane->x_scale),
      (gfloat) ((y - plane->y_site) / plane->y_scale) };
  }
}

GstCLStorage *
gst_cl_map_upload (const GstCLMap *self, GstCLJob *job, const GstCLImage *image)
{
  const GstCLPlane *end = image->planes + MIN (image->n_planes, 2);
  gsize count = 0;

  for (const GstCLPlane *plane = image->planes; plane < end; plane++)
    count += (gsize) gst_cl_get_map_stride (plane) * plane->height;

  GstCLStorage *storage = gst_cl_job_new_storage (job, count * sizeof (GstCLPoint));

  if (!storage)
    return NULL;

  g_autofree GstCLPoint *points = g_new0 (GstCLPoint, count);
  GstCLPoint *line = points;

  for (const GstCLPlane *plane = image->planes; plane < end; plane++) {
    for (gint row = 0; row < plane->height; row++, line += gst_cl_get_map_stride (plane))
      sample_row (self, plane, row, line);
  }
  gst_cl_job_write (job, storage, 0, points, count * sizeof (GstCLPoint));
  return storage;
}
