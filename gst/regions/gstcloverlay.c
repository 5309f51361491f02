/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cloverlay
 *
 * Draws what upstream elements found: regions with their types, ids, scores and landmarks, and
 * keypoints, lines, contours, histograms, statistics and clusters. It draws in the frame's own
 * format, and a frame with nothing to draw passes untouched. Labels show letters without their
 * accents, and other characters beyond ASCII as question marks.
 *
 * gst-launch-1.0 v4l2src ! clfacedetect display=false ! cltrack ! cloverlay ! videoconvert !
 * autovideosink
 */
#include "gstclpen.h"

#include <gst/cl/cl.h>
#include <gst/ops/gstclroi.h>

typedef enum {
  SHOW_BOXES = 1 << 0,
  SHOW_TYPES = 1 << 1,
  SHOW_IDS = 1 << 2,
  SHOW_SCORES = 1 << 3,
  SHOW_LANDMARKS = 1 << 4,
  SHOW_RESULTS = 1 << 5, /* the first of a flag for each GstCLResultKind */
  SHOW_ALL = (SHOW_RESULTS << (GST_CL_RESULT_CLUSTERS + 1)) - 1,
} Show;

typedef struct {
  guint show;
  const gchar *roi_type;
  guint color;
  gint thickness, text_scale;
} Settings;

/* Lines and text grow by a step for each this many pixels of the frame's shorter side. */
#define PIXELS_PER_STEP 360

GType gst_cl_overlay_show_get_type (void);
G_DEFINE_FLAGS_TYPE (GstCLOverlayShow, gst_cl_overlay_show,
    G_DEFINE_ENUM_VALUE (SHOW_BOXES, "boxes"), G_DEFINE_ENUM_VALUE (SHOW_TYPES, "types"),
    G_DEFINE_ENUM_VALUE (SHOW_IDS, "ids"), G_DEFINE_ENUM_VALUE (SHOW_SCORES, "scores"),
    G_DEFINE_ENUM_VALUE (SHOW_LANDMARKS, "landmarks"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_KEYPOINTS, "keypoints"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_LINES, "lines"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_CONTOURS, "contours"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_HISTOGRAMS, "histograms"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_STATISTICS, "statistics"),
    G_DEFINE_ENUM_VALUE (SHOW_RESULTS << GST_CL_RESULT_CLUSTERS, "clusters"))

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, show, "What to draw", gst_cl_overlay_show_get_type, SHOW_ALL),
  GST_CL_STRING (Settings, roi_type, "Of the regions, draw only those of this type", NULL),
  GST_CL_UINT (Settings, color,
      "Colour as 0xAARRGGBB, always drawn opaque (0 for one for each id and each kind of result)",
      0, G_MAXUINT, 0),
  GST_CL_INT (
      Settings, thickness, "Width of lines in pixels (0 follows the frame's size)", 0, 255, 0),
  GST_CL_INT (Settings, text_scale,
      "Height of text, in steps of 8 pixels (0 follows the frame's size)", 0, 64, 0),
  { NULL },
};

static guint32
color_of (const GstCLPen *pen, const GstVideoRegionOfInterestMeta *roi)
{
  /* All are light, so that they also show in grey frames. */
  static const guint32 palette[] = { 0x40f040, 0xffd020, 0x30d8ff, 0xff70d0, 0xff9030, 0xb0a0ff,
    0x50ffc8, 0xff7070 };

  return gst_cl_pen_choose (pen, palette[(guint) MAX (roi->id, 0) % G_N_ELEMENTS (palette)]);
}

static gboolean
draw_landmark (gconstpointer data, gdouble *x, gdouble *y)
{
  const GstCLPen *pen = data;

  gst_cl_drawing_add_dot (pen->drawing, *x, *y, pen->thickness + 0.5);
  return TRUE;
}

static void
draw_outline (const GstCLPen *pen, guint show, GstVideoRegionOfInterestMeta *roi)
{
  GstVideoRectangle box = gst_cl_roi_get_box (roi);

  gst_cl_drawing_set_color (pen->drawing, color_of (pen, roi));
  if (show & SHOW_BOXES)
    gst_cl_drawing_add_box (pen->drawing, &box);

  /* The landmarks are the points that would move with the picture. */
  for (const GList *item = roi->params; item && show & SHOW_LANDMARKS; item = item->next)
    gst_structure_free (gst_cl_move_parameters (&(GstCLMove){ draw_landmark, pen }, item->data));
}

static gchar *
describe (guint show, GstVideoRegionOfInterestMeta *roi)
{
  const GstStructure *detection = gst_video_region_of_interest_meta_get_param (roi, "detection");
  GString *text = g_string_new (show & SHOW_TYPES ? g_quark_to_string (roi->roi_type) : NULL);
  gdouble score;

  if (show & SHOW_IDS && roi->id > 0)
    g_string_append_printf (text, " %d", roi->id);
  if (show & SHOW_SCORES && detection && gst_structure_get_double (detection, "confidence", &score))
    g_string_append_printf (text, " %.0f%%", 100 * score);
  return g_strchug (g_string_free (text, FALSE));
}

/* Above the box, or as near to that as the frame allows. */
static void
draw_label (const GstCLPen *pen, guint show, GstVideoRegionOfInterestMeta *roi)
{
  GstVideoRectangle box = gst_cl_roi_get_box (roi);
  g_autofree gchar *text = describe (show, roi);

  if (*text && box.x < pen->width && box.y < pen->height && box.x + box.w > 0 && box.y + box.h > 0)
    gst_cl_pen_label (
        pen, box.x, box.y - gst_cl_pen_get_label_height (pen), color_of (pen, roi), text);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *format = gst_cl_job_get_output_format (job);
  gint step = 1 + (MIN (format->width, format->height) - 1) / PIXELS_PER_STEP;
  const GstCLPen pen = { gst_cl_drawing_new (job), format->width, format->height, settings->color,
    settings->thickness ? settings->thickness : step,
    settings->text_scale ? settings->text_scale : step };
  GstBuffer *buffer = gst_cl_job_get_input_buffer (job);
  GstVideoRegionOfInterestMeta *roi;
  gpointer state = NULL;

  gst_cl_drawing_set_thickness (pen.drawing, pen.thickness);
  gst_cl_pen_draw_results (&pen, buffer, settings->show / SHOW_RESULTS);
  while ((roi = gst_cl_roi_iterate (buffer, settings->roi_type, &state)))
    draw_outline (&pen, settings->show, roi);
  for (state = NULL; (roi = gst_cl_roi_iterate (buffer, settings->roi_type, &state));)
    draw_label (&pen, settings->show, roi);
  gst_cl_drawing_finish (pen.drawing);
}

const GstCLElementInfo gst_cl_overlay = {
  .name = "cloverlay",
  .title = "Result overlay",
  .klass = "Filter/Editor/Video/Overlay",
  .description = "Draws regions, landmarks, points, lines, contours and histograms from meta",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .prepare = gst_cl_drawing_prepare,
  .run = run,
};
