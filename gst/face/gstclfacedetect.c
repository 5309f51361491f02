/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clfacedetect
 *
 * Finds faces, in place of facedetect: it posts the same "facedetect" message, attaches ROI meta of
 * type "face", and draws an ellipse around each unless display is false.
 *
 * It reads OpenCV's Haar and LBP cascades, with windows of up to 256 pixels a side, and gives the
 * boxes of detectMultiScale. With model, it runs the YuNet network instead, which also finds turned
 * and shaded faces, and gives each a score and five landmarks. YuNet misses faces over about 450
 * pixels high, so set max-working-size for close-ups. docs/faces.md says more.
 *
 * gst-launch-1.0 v4l2src ! clfacedetect ! videoconvert ! autovideosink
 */
#include "gstclfacefinder.h"

#include <gst/cl/cl.h>
#include <gst/ops/gstcldraw.h>
#include <gst/ops/gstclroi.h>

/* A part is looked for from this fraction of the face's least size on. */
#define PART_SIZE_DIVISOR 8

/* The outline of a face, as facedetect draws it. */
#define FACE_STRETCH 1.25
#define FACE_THICKNESS 5

typedef enum {
  EVERY_FRAME,
  ON_CHANGE,
  ON_FACE,
  NEVER
} Updates;

enum {
  NOSE,
  MOUTH,
  EYES,
  N_PARTS
};

typedef struct {
  GstCLFaceSettings faces;
  const gchar *nose_profile, *mouth_profile, *eyes_profile;
  gboolean display;
  Updates updates;
  guint interval;
} Settings;

/* The parts of one face. One that was not found has no width. */
typedef struct {
  GstVideoRectangle boxes[N_PARTS];
} Parts;

typedef struct {
  GstCLFaceFinder finder;
  GstCLCascadeSearch *parts[N_PARTS];
  gboolean had_faces;

  /* What the last search found, and the frames since. */
  GArray *faces;
  Parts *face_parts;
  guint age;
} State;

#define NOSE_PROFILE GST_CL_STOCK_CASCADE ("mcs_nose")
#define MOUTH_PROFILE GST_CL_STOCK_CASCADE ("mcs_mouth")
#define EYES_PROFILE GST_CL_STOCK_CASCADE ("mcs_eyepair_small")

static const struct {
  const gchar *profile;
  const gchar *fields[4];
  GstVideoRectangle quarters; /* where in the face it is looked for */
  gdouble x_stretch, y_stretch; /* of its outline */
} part_kinds[N_PARTS] = {
  { NOSE_PROFILE, { "nose->x", "nose->y", "nose->width", "nose->height" }, { 1, 1, 2, 2 }, 1,
      1.25 },
  { MOUTH_PROFILE, { "mouth->x", "mouth->y", "mouth->width", "mouth->height" }, { 0, 2, 4, 2 }, 1.5,
      0.75 },
  { EYES_PROFILE, { "eyes->x", "eyes->y", "eyes->width", "eyes->height" }, { 0, 0, 4, 2 }, 1.5, 1 },
};

GType gst_cl_face_updates_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLFaceUpdates, gst_cl_face_updates,
    G_DEFINE_ENUM_VALUE (EVERY_FRAME, "every_frame"), G_DEFINE_ENUM_VALUE (ON_CHANGE, "on_change"),
    G_DEFINE_ENUM_VALUE (ON_FACE, "on_face"), G_DEFINE_ENUM_VALUE (NEVER, "none"))

static const GstCLProperty properties[] = {
  GST_CL_FACE_PROPERTIES (30),
  GST_CL_STRING (
      Settings, nose_profile, "Cascade file that finds the nose in a face", NOSE_PROFILE),
  GST_CL_STRING (
      Settings, mouth_profile, "Cascade file that finds the mouth in a face", MOUTH_PROFILE),
  GST_CL_STRING (
      Settings, eyes_profile, "Cascade file that finds the eyes in a face", EYES_PROFILE),
  GST_CL_BOOLEAN (Settings, display, "Draw the faces into the frame", TRUE),
  GST_CL_ENUM (Settings, updates,
      "When to post a message: always, when the first face comes or the last one goes, while there are faces, or never",
      gst_cl_face_updates_get_type, EVERY_FRAME),
  GST_CL_UINT (Settings, interval,
      "Search every this many frames, and repeat the faces in between (cltrack moves them along)",
      1, 1000, 1),
  { NULL },
};

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  const gchar *profiles[] = { settings->nose_profile, settings->mouth_profile,
    settings->eyes_profile };

  gst_cl_face_finder_prepare (&state->finder, job, &settings->faces);
  if (settings->display)
    gst_cl_drawing_prepare (job);
  for (guint part = 0; part < N_PARTS; part++) {
    const gchar *profile = profiles[part];
    g_autofree gchar *path = NULL;

    /* OpenCV no longer ships the default files, so their absence is no error. */
    if (profile && *profile)
      path = g_str_equal (profile, part_kinds[part].profile) ? gst_cl_cascade_locate (profile)
                                                             : g_strdup (profile);
    gst_cl_cascade_search_load (&state->parts[part], job, path);
  }
}

static void
find_part (GstCLJob *job, const GstCLPlane *luma, const GArray *faces, guint part, Parts *parts)
{
  const GstCLFaceSettings *settings = gst_cl_job_get_settings (job);
  const State *state = gst_cl_job_get_state (job);
  const GstVideoRectangle *quarters = &part_kinds[part].quarters;
  g_autofree GstCLCascadeRegion *regions = g_new (GstCLCascadeRegion, faces->len);
  GstCLCascadeOptions options = gst_cl_face_settings_get_options (settings);

  for (guint i = 0; i < faces->len; i++) {
    const GstVideoRectangle *face = &g_array_index (faces, GstCLFace, i).box;

    regions[i] = (GstCLCascadeRegion){
      .area = { face->x + face->w * quarters->x / 4, face->y + face->h * quarters->y / 4,
          face->w * quarters->w / 4, face->h * quarters->h / 4 },
      .min_width = settings->min_size_width / PART_SIZE_DIVISOR,
      .min_height = settings->min_size_height / PART_SIZE_DIVISOR,
    };
  }

  g_autoptr (GPtrArray) found =
      gst_cl_cascade_search_run (state->parts[part], job, luma, regions, faces->len, &options);
  for (guint i = 0; i < faces->len; i++) {
    const GArray *boxes = g_ptr_array_index (found, i);
    if (boxes->len > 0)
      parts[i].boxes[part] = g_array_index (boxes, GstVideoRectangle, 0);
  }
}

/* Returns the Parts of each face. */
static Parts *
find_parts (GstCLJob *job, const GArray *faces)
{
  const State *state = gst_cl_job_get_state (job);
  Parts *parts = g_new0 (Parts, faces->len);
  const GstCLPlane *luma = NULL;

  for (guint part = 0; part < N_PARTS && faces->len > 0; part++) {
    if (!state->parts[part])
      continue;
    if (!luma)
      luma = gst_cl_job_luma (job, gst_cl_job_input (job));
    find_part (job, luma, faces, part, parts);
  }
  return parts;
}

static void
set_box (GstStructure *structure, const gchar *const fields[4], const GstVideoRectangle *box)
{
  gst_structure_set (structure, fields[0], G_TYPE_UINT, box->x, fields[1], G_TYPE_UINT, box->y,
      fields[2], G_TYPE_UINT, box->w, fields[3], G_TYPE_UINT, box->h, NULL);
}

static void
post_faces (GstCLJob *job, const GArray *faces, const Parts *parts)
{
  static const gchar *const times[] = { "timestamp", "stream-time", "running-time", "duration" };
  GstStructure *message = gst_structure_new_empty ("facedetect");
  GValue list = G_VALUE_INIT;

  /* Scripts read the message as text, so the job's fields keep their places before the faces. */
  for (guint i = 0; i < G_N_ELEMENTS (times); i++)
    gst_structure_set (message, times[i], G_TYPE_UINT64, GST_CLOCK_TIME_NONE, NULL);

  gst_value_list_init (&list, faces->len);
  for (guint i = 0; i < faces->len; i++) {
    GstStructure *face = gst_cl_face_to_structure (&g_array_index (faces, GstCLFace, i));
    GValue value = G_VALUE_INIT;

    for (guint part = 0; part < N_PARTS; part++) {
      if (parts[i].boxes[part].w > 0)
        set_box (face, part_kinds[part].fields, &parts[i].boxes[part]);
    }
    g_value_take_boxed (g_value_init (&value, GST_TYPE_STRUCTURE), face);
    gst_value_list_append_and_take_value (&list, &value);
  }
  gst_structure_take_value (message, "faces", &list);
  gst_cl_job_post (job, message);
}

static void
add_outline (
    GstCLDrawing *drawing, const GstVideoRectangle *box, gdouble x_stretch, gdouble y_stretch)
{
  gdouble x_radius = box->w / 2.0, y_radius = box->h / 2.0;

  gst_cl_drawing_add_ellipse (
      drawing, box->x + x_radius, box->y + y_radius, x_radius * x_stretch, y_radius * y_stretch);
}

/* White first, then ever less blue, green and red. */
static guint32
color_of (guint index)
{
  static const guint32 levels[] = { 0xff, 0x7f, 0x3f, 0 };

  return levels[index / 16 % 4] << 16 | levels[index / 4 % 4] << 8 | levels[index % 4];
}

static void
draw_faces (GstCLJob *job, const GArray *faces, const Parts *parts)
{
  GstCLDrawing *drawing = gst_cl_drawing_new (job);

  for (guint i = 0; i < faces->len; i++) {
    const GstCLFace *face = &g_array_index (faces, GstCLFace, i);

    gst_cl_drawing_set_color (drawing, color_of (i));
    gst_cl_drawing_set_thickness (drawing, FACE_THICKNESS);
    /* A cascade's box is a square, and a model's has the face's own shape. */
    add_outline (drawing, &face->box, 1, face->is_scored ? 1 : FACE_STRETCH);
    for (guint k = 0; face->is_scored && k < GST_CL_FACE_LANDMARKS; k++)
      gst_cl_drawing_add_dot (drawing, face->landmarks[k].x, face->landmarks[k].y, FACE_THICKNESS);

    gst_cl_drawing_set_thickness (drawing, 1);
    for (guint part = 0; part < N_PARTS; part++) {
      if (parts[i].boxes[part].w > 0)
        add_outline (
            drawing, &parts[i].boxes[part], part_kinds[part].x_stretch, part_kinds[part].y_stretch);
    }
  }
  gst_cl_drawing_finish (drawing);
}

static void
attach_faces (GstCLJob *job, const GArray *faces, guint age)
{
  GstBuffer *buffer = gst_cl_job_get_output_buffer (job);

  for (guint i = 0; i < faces->len; i++) {
    GstVideoRegionOfInterestMeta *roi =
        gst_cl_face_attach (&g_array_index (faces, GstCLFace, i), buffer);

    if (age > 0)
      gst_cl_roi_set_carried (roi, age);
  }
}

static void
forget_faces (State *state)
{
  g_clear_pointer (&state->faces, g_array_unref);
  g_clear_pointer (&state->face_parts, g_free);
  state->age = 0;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);

  if (gst_cl_job_is_first (job) || ++state->age >= settings->interval) {
    forget_faces (state);
    state->faces = gst_cl_face_finder_find (&state->finder, job, &settings->faces);
    state->face_parts = find_parts (job, state->faces);
  }

  const GArray *faces = state->faces;
  const Parts *parts = state->face_parts;
  gboolean has_faces = faces->len > 0;

  if (has_faces && settings->display)
    draw_faces (job, faces, parts);
  if (has_faces)
    attach_faces (job, faces, state->age);

  if (settings->updates == EVERY_FRAME || (settings->updates == ON_FACE && has_faces) ||
      (settings->updates == ON_CHANGE && has_faces != state->had_faces))
    post_faces (job, faces, parts);
  state->had_faces = has_faces;
}

static void
clear_state (gpointer data)
{
  State *state = data;

  forget_faces (state);
  gst_cl_face_finder_clear (&state->finder);
  for (guint part = 0; part < N_PARTS; part++)
    g_clear_pointer (&state->parts[part], gst_cl_cascade_search_free);
}

const GstCLElementInfo gst_cl_facedetect = {
  .name = "clfacedetect",
  .title = "Face detector",
  .klass = "Filter/Analyzer/Effect/Video",
  .description = "Finds faces, reports them as messages and meta, and draws them",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .prepare = prepare,
  .run = run,
};
