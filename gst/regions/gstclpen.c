/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpen.h"

#include <gst/cl/gstclresultmeta.h>
#include <gst/ops/gstclfont.h>
#include <math.h>
#include <string.h>

#define RED 0xff5050
#define GREEN 0x40f040
#define BLUE 0x5090ff
#define YELLOW 0xffd020
#define CYAN 0x30d8ff
#define WHITE 0xffffff
#define DARK 0x181818

#define LEVELS 256

guint32
gst_cl_pen_choose (const GstCLPen *self, guint32 usual)
{
  return self->color ? self->color : usual;
}

gint
gst_cl_pen_get_label_height (const GstCLPen *self)
{
  return (GST_CL_GLYPH_HEIGHT + 1) * self->text_scale;
}

static gboolean
is_light (guint32 rgb)
{
  return 3 * (rgb >> 16 & 0xff) + 6 * (rgb >> 8 & 0xff) + (rgb & 0xff) > 10 * 128;
}

void
gst_cl_pen_label (const GstCLPen *self, gint x, gint y, guint32 color, const gchar *text)
{
  g_autofree gchar *valid = g_utf8_make_valid (text, -1);
  gint scale = self->text_scale, length = (gint) MIN (g_utf8_strlen (valid, -1), self->width);
  GstVideoRectangle plate = { .w = (length * GST_CL_GLYPH_WIDTH + 1) * scale,
    .h = gst_cl_pen_get_label_height (self) };

  plate.x = MAX (MIN (x, self->width - plate.w), 0);
  plate.y = MAX (y, 0);
  gst_cl_drawing_set_color (self->drawing, color);
  gst_cl_drawing_add_filled_box (self->drawing, &plate);
  gst_cl_drawing_set_color (self->drawing, is_light (color) ? 0 : WHITE);
  gst_cl_drawing_add_text (self->drawing, plate.x + scale, plate.y + scale, scale, valid);
}

static void
draw_keypoints (const GstCLPen *self, const GstCLResultMeta *result)
{
  const GstCLKeypoint *points = gst_cl_result_meta_get_items (result);

  gst_cl_drawing_set_color (self->drawing, gst_cl_pen_choose (self, YELLOW));
  for (guint i = 0; i < result->count; i++) {
    gdouble x = points[i].x, y = points[i].y, radius = points[i].size / 2;
    gdouble angle = points[i].angle * G_PI / 180;

    if (angle < 0) {
      gst_cl_drawing_add_dot (self->drawing, x, y, self->thickness + 0.5);
    } else {
      gst_cl_drawing_add_ellipse (self->drawing, x, y, radius, radius);
      gst_cl_drawing_add_line (
          self->drawing, x, y, x + radius * cos (angle), y + radius * sin (angle));
    }
  }
}

static void
join (const GstCLPen *self, GstCLPoint from, GstCLPoint to)
{
  gst_cl_drawing_add_line (self->drawing, from.x, from.y, to.x, to.y);
}

static void
draw_lines (const GstCLPen *self, const GstCLResultMeta *result)
{
  const GstCLLine *lines = gst_cl_result_meta_get_items (result);

  gst_cl_drawing_set_color (self->drawing, gst_cl_pen_choose (self, RED));
  for (guint i = 0; i < result->count; i++)
    join (self, lines[i].start, lines[i].end);
}

static void
draw_contours (const GstCLPen *self, const GstCLResultMeta *result)
{
  const GstCLContour *contours = gst_cl_result_meta_get_items (result);

  for (guint i = 0; i < result->count; i++) {
    const GstCLPoint *points = gst_cl_result_meta_get_values (result, contours[i].points);
    guint length = contours[i].points.length;

    gst_cl_drawing_set_color (
        self->drawing, gst_cl_pen_choose (self, contours[i].is_hole ? CYAN : GREEN));
    for (guint j = 0; j < length; j++)
      join (self, points[j], points[(j + 1) % length]);
  }
}

static guint32
color_of_channel (gchar channel)
{
  switch (channel) {
    case 'R':
    case 'V':
      return RED;
    case 'G':
      return GREEN;
    case 'B':
    case 'U':
      return BLUE;
    default:
      return WHITE;
  }
}

/* Plots one channel of a histogram, whose bin changes every @period counts. */
static void
plot (const GstCLPen *self, const GstVideoRectangle *panel, const guint32 *counts, guint n_counts,
    guint bins, guint period)
{
  g_autofree gdouble *sums = g_new0 (gdouble, bins);
  gdouble highest = 1;

  for (guint i = 0; i < n_counts; i++) {
    gdouble sum = sums[i / period % bins] += counts[i];

    highest = MAX (highest, sum);
  }

  gdouble step = (gdouble) (panel->w - 1) / bins, base = panel->y + panel->h - 1;
  GstCLPoint last = { (gfloat) panel->x, (gfloat) base };

  for (guint bin = 0; bin < bins; bin++) {
    GstCLPoint top = { last.x, (gfloat) (base - round (sums[bin] / highest * (panel->h - 1))) };

    join (self, last, top);
    last = (GstCLPoint){ (gfloat) (panel->x + (bin + 1) * step), top.y };
    join (self, top, last);
  }
}

/* The nth result gets the nth panel along the bottom. A joint histogram shows each channel's own.
 */
static void
draw_histograms (const GstCLPen *self, const GstCLResultMeta *result, gint nth)
{
  const GstCLHistogram *histograms = gst_cl_result_meta_get_items (result);
  gint margin = 2 * self->thickness, width = MIN (self->width / 3, LEVELS * self->thickness);
  gint height = MIN (self->height / 4, width / 2);
  GstVideoRectangle panel = { margin + nth * (width + 2 * margin), self->height - height - margin,
    width, height };
  GstVideoRectangle backdrop = { panel.x - margin, panel.y - margin, width + 2 * margin,
    height + 2 * margin };

  gst_cl_drawing_set_color (self->drawing, DARK);
  gst_cl_drawing_add_filled_box (self->drawing, &backdrop);
  for (guint i = 0; i < result->count; i++) {
    const GstCLHistogram *histogram = &histograms[i];
    const guint32 *counts = gst_cl_result_meta_get_values (result, histogram->counts);
    guint period = histogram->counts.length;

    for (const gchar *channel = histogram->channels; *channel; channel++) {
      period /= histogram->bins;
      gst_cl_drawing_set_color (
          self->drawing, gst_cl_pen_choose (self, color_of_channel (*channel)));
      plot (self, &panel, counts, histogram->counts.length, histogram->bins, period);
    }
  }
}

/* A line of text for each channel, from line @first on. */
static void
draw_statistics (const GstCLPen *self, const GstCLResultMeta *result, gint first)
{
  const GstCLStatistics *channels = gst_cl_result_meta_get_items (result);

  for (gint i = 0; i < (gint) result->count; i++) {
    gchar mean[G_ASCII_DTOSTR_BUF_SIZE], deviation[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree gchar *text = g_strdup_printf ("%s mean %s sd %s min %3.0f max %3.0f",
        channels[i].channel, g_ascii_formatd (mean, sizeof mean, "%5.1f", channels[i].mean),
        g_ascii_formatd (deviation, sizeof deviation, "%5.1f", channels[i].stddev), channels[i].min,
        channels[i].max);

    gst_cl_pen_label (self, 0, (first + i) * gst_cl_pen_get_label_height (self),
        gst_cl_pen_choose (self, DARK), text);
  }
}

/* A key: each cluster's label and share, on its own colour. */
static void
draw_clusters (const GstCLPen *self, const GstCLResultMeta *result, gint first)
{
  const GstCLCluster *clusters = gst_cl_result_meta_get_items (result);

  for (gint i = 0; i < (gint) result->count; i++) {
    const GstCLCluster *cluster = &clusters[i];
    g_autofree gchar *text = g_strdup_printf ("%3d %3.0f%%", i, 100 * cluster->share);

    gst_cl_pen_label (self, 0, (first + i) * gst_cl_pen_get_label_height (self),
        lrintf (cluster->red) << 16 | lrintf (cluster->green) << 8 | lrintf (cluster->blue), text);
  }
}

void
gst_cl_pen_draw_results (const GstCLPen *self, GstBuffer *buffer, guint kinds)
{
  const GstCLResultMeta *result;
  gpointer state = NULL;
  gint n_panels = 0, n_lines = 0;

  while ((result = gst_cl_buffer_iterate_results (buffer, &state))) {
    if (!(kinds & 1U << result->kind))
      continue;
    switch (result->kind) {
      case GST_CL_RESULT_KEYPOINTS:
        draw_keypoints (self, result);
        break;
      case GST_CL_RESULT_LINES:
        draw_lines (self, result);
        break;
      case GST_CL_RESULT_CONTOURS:
        draw_contours (self, result);
        break;
      case GST_CL_RESULT_HISTOGRAMS:
        draw_histograms (self, result, n_panels++);
        break;
      case GST_CL_RESULT_STATISTICS:
        draw_statistics (self, result, n_lines);
        n_lines += (gint) result->count;
        break;
      case GST_CL_RESULT_CLUSTERS:
        draw_clusters (self, result, n_lines);
        n_lines += (gint) result->count;
        break;
    }
  }
}
