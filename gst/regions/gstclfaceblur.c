/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clfaceblur
 *
 * Finds faces and hides them, in place of faceblur. Whatever its size, a face is reduced to a few
 * colours, with a margin for hair and chin, and it stays hidden while the detector briefly loses
 * it. If the detector cannot run, no frame passes.
 *
 * It hides only what the detector finds. A cascade misses turned and partly covered faces, so for
 * footage that will be published set model, and watch the result.
 *
 * gst-launch-1.0 v4l2src ! clfaceblur ! videoconvert ! autovideosink
 */
#include "gstclhide.h"
#include "gstcllookout.h"

#include <gst/cl/cl.h>
#include <gst/ops/gstcldraw.h>
#include <math.h>

/* A lost face may stray from its path by this many times its size each second, up to a limit. */
#define STRAY_SPEED 1.0
#define MAX_STRAY 0.5

typedef enum {
  BLUR,
  PIXELATE,
  FILL,
} Method;

typedef struct {
  GstCLFaceSettings faces;
  Method method;
  gdouble cells, margin, max_gap, max_tilt;
  guint fill_color;
} Settings;

typedef struct {
  GstCLFaceFinder finder;
  GstCLTracker tracker;
} State;

GType gst_cl_face_blur_method_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLFaceBlurMethod, gst_cl_face_blur_method,
    G_DEFINE_ENUM_VALUE (BLUR, "blur"), G_DEFINE_ENUM_VALUE (PIXELATE, "pixelate"),
    G_DEFINE_ENUM_VALUE (FILL, "fill"))

static const GstCLProperty properties[] = {
  GST_CL_FACE_PROPERTIES (0),
  GST_CL_ENUM (Settings, method, "How faces are hidden", gst_cl_face_blur_method_get_type, BLUR),
  GST_CL_DOUBLE (Settings, cells,
      "Colours that blur and pixelate keep across a face: fewer hide more", 1, 16, 3),
  GST_CL_DOUBLE (Settings, margin,
      "What is also hidden on each side of a face, as a share of its size", 0, 4, 0.45),
  GST_CL_DOUBLE (
      Settings, max_gap, "Seconds for which a face stays hidden after it was last found", 0, 60, 1),
  GST_CL_DOUBLE (Settings, max_tilt,
      "Degrees by which a cascade also looks for heads that lean to either side (0 is quickest)", 0,
      180, 50),
  GST_CL_UINT (Settings, fill_color, "Colour of fill as 0xAARRGGBB, always drawn opaque", 0,
      G_MAXUINT, 0xff000000),
  { NULL },
};

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);

  gst_cl_face_finder_prepare (&state->finder, job, &settings->faces);
  if (settings->method == FILL)
    gst_cl_drawing_prepare (job);
  else
    gst_cl_hide_prepare (job);
}

/* Covers the face both where it was last seen and where it is expected. */
static GstCLHiddenArea
area_of (const GstCLTrack *track, const Settings *settings, const GstCLFormat *format)
{
  const GstCLBox *seen = &track->seen, *box = &track->box;
  gdouble size = MAX (MAX (box->width, box->height), MAX (seen->width, seen->height));
  gdouble reach = size * (0.5 + settings->margin + MIN (STRAY_SPEED * track->unseen, MAX_STRAY));
  gdouble x = CLAMP (box->x, 0, format->width), y = CLAMP (box->y, 0, format->height);
  gint left = (gint) floor (MIN (x, seen->x) - reach),
       top = (gint) floor (MIN (y, seen->y) - reach);

  return (GstCLHiddenArea){ { left, top, (gint) ceil (MAX (x, seen->x) + reach) - left,
                                (gint) ceil (MAX (y, seen->y) + reach) - top },
    MAX (size, 1) / settings->cells };
}

static void
fill (GstCLJob *job, const GArray *areas, guint32 color)
{
  GstCLDrawing *drawing = gst_cl_drawing_new (job);

  gst_cl_drawing_set_color (drawing, color);
  for (guint i = 0; i < areas->len; i++)
    gst_cl_drawing_add_filled_box (drawing, &g_array_index (areas, GstCLHiddenArea, i).box);
  gst_cl_drawing_finish (drawing);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  g_autoptr (GArray) areas = g_array_new (FALSE, FALSE, sizeof (GstCLHiddenArea));
  g_autoptr (GArray) sightings =
      gst_cl_look_out (&state->finder, job, &settings->faces, settings->max_tilt);
  const GstCLTrackerSettings following = { settings->max_gap, GST_CL_TRACKER_DISTANCE,
    GST_CL_TRACKER_SMOOTHING };

  gst_cl_tracker_update (
      &state->tracker, job, &following, (GstCLSighting *) sightings->data, sightings->len);
  for (guint i = 0; i < state->tracker.tracks->len; i++) {
    GstCLHiddenArea area = area_of (&g_array_index (state->tracker.tracks, GstCLTrack, i), settings,
        gst_cl_job_get_output_format (job));

    g_array_append_val (areas, area);
  }
  if (settings->method == FILL)
    fill (job, areas, settings->fill_color);
  else
    gst_cl_hide (job, areas, settings->method == BLUR);
}

static void
clear_state (gpointer data)
{
  State *state = data;

  gst_cl_face_finder_clear (&state->finder);
  gst_cl_tracker_clear (&state->tracker);
}

const GstCLElementInfo gst_cl_faceblur = {
  .name = "clfaceblur",
  .title = "Face hider",
  .klass = "Filter/Effect/Video",
  .description = "Finds faces and blurs, pixelates or fills them",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .prepare = prepare,
  .run = run,
};
