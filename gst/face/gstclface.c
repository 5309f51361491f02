/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclface.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

enum {
  FACE,
  DETECTION,
  LANDMARKS,
  X,
  Y,
  WIDTH,
  HEIGHT,
  CONFIDENCE,
  FIRST_LANDMARK,
  N_NAMES = FIRST_LANDMARK + 2 * GST_CL_FACE_LANDMARKS
};

/* Looking these up for each face of a crowd would take a tenth as long as a GPU's whole search. */
static GQuark
quark_of (guint name)
{
  /* Right and left are the person's own. */
  static const gchar *const names[N_NAMES] = { "face", "detection", "landmarks", "x", "y", "width",
    "height", "confidence", "right-eye-x", "right-eye-y", "left-eye-x", "left-eye-y", "nose-x",
    "nose-y", "right-mouth-x", "right-mouth-y", "left-mouth-x", "left-mouth-y" };
  static gsize quarks[N_NAMES];

  if (g_once_init_enter (&quarks[name]))
    g_once_init_leave (&quarks[name], g_quark_from_static_string (names[name]));
  return (GQuark) quarks[name];
}

static void
add_double (GstStructure *structure, guint name, gdouble value)
{
  gst_structure_id_set (structure, quark_of (name), G_TYPE_DOUBLE, value, NULL);
}

static GstStructure *
add_score (const GstCLFace *self, GstStructure *structure)
{
  add_double (structure, CONFIDENCE, self->score);
  return structure;
}

static GstStructure *
add_landmarks (const GstCLFace *self, GstStructure *structure)
{
  for (guint i = 0; i < GST_CL_FACE_LANDMARKS; i++) {
    add_double (structure, FIRST_LANDMARK + 2 * i, self->landmarks[i].x);
    add_double (structure, FIRST_LANDMARK + 2 * i + 1, self->landmarks[i].y);
  }
  return structure;
}

GstStructure *
gst_cl_face_to_structure (const GstCLFace *self)
{
  GstStructure *structure = gst_structure_new_id (quark_of (FACE), quark_of (X), G_TYPE_UINT,
      self->box.x, quark_of (Y), G_TYPE_UINT, self->box.y, quark_of (WIDTH), G_TYPE_UINT,
      self->box.w, quark_of (HEIGHT), G_TYPE_UINT, self->box.h, 0);

  return self->is_scored ? add_landmarks (self, add_score (self, structure)) : structure;
}

static void
attach_analytics (const GstCLFace *self, GstBuffer *buffer)
{
#ifdef HAVE_ANALYTICS
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);

  gst_analytics_relation_meta_add_od_mtd (
      meta ? meta : gst_buffer_add_analytics_relation_meta (buffer), quark_of (FACE), self->box.x,
      self->box.y, self->box.w, self->box.h, self->is_scored ? (gfloat) self->score : 1, NULL);
#endif
}

GstVideoRegionOfInterestMeta *
gst_cl_face_attach (const GstCLFace *self, GstBuffer *buffer)
{
  GstVideoRegionOfInterestMeta *roi = gst_buffer_add_video_region_of_interest_meta_id (
      buffer, quark_of (FACE), self->box.x, self->box.y, self->box.w, self->box.h);

  if (self->is_scored) {
    gst_video_region_of_interest_meta_add_param (
        roi, add_score (self, gst_structure_new_id_empty (quark_of (DETECTION))));
    gst_video_region_of_interest_meta_add_param (
        roi, add_landmarks (self, gst_structure_new_id_empty (quark_of (LANDMARKS))));
  }
  attach_analytics (self, buffer);
  return roi;
}
