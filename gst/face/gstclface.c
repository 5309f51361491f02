/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclface.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

/* Right and left are the person's own. */
static const gchar *const landmark_fields[GST_CL_FACE_LANDMARKS][2] = {
  { "right-eye-x", "right-eye-y" },
  { "left-eye-x", "left-eye-y" },
  { "nose-x", "nose-y" },
  { "right-mouth-x", "right-mouth-y" },
  { "left-mouth-x", "left-mouth-y" },
};

static GstStructure *
add_score (const GstCLFace *self, GstStructure *structure)
{
  gst_structure_set (structure, "confidence", G_TYPE_DOUBLE, self->score, NULL);
  return structure;
}

static GstStructure *
add_landmarks (const GstCLFace *self, GstStructure *structure)
{
  for (gint i = 0; i < GST_CL_FACE_LANDMARKS; i++) {
    gst_structure_set (structure, landmark_fields[i][0], G_TYPE_DOUBLE, self->landmarks[i].x,
        landmark_fields[i][1], G_TYPE_DOUBLE, self->landmarks[i].y, NULL);
  }
  return structure;
}

void
gst_cl_face_describe (const GstCLFace *self, GstStructure *structure)
{
  if (self->is_scored)
    add_landmarks (self, add_score (self, structure));
}

static void
attach_analytics (const GstCLFace *self, GstBuffer *buffer)
{
#ifdef HAVE_ANALYTICS
  GstAnalyticsRelationMeta *meta = gst_buffer_get_analytics_relation_meta (buffer);

  gst_analytics_relation_meta_add_od_mtd (
      meta ? meta : gst_buffer_add_analytics_relation_meta (buffer),
      g_quark_from_static_string ("face"), self->box.x, self->box.y, self->box.w, self->box.h,
      self->is_scored ? (gfloat) self->score : 1, NULL);
#endif
}

GstVideoRegionOfInterestMeta *
gst_cl_face_attach (const GstCLFace *self, GstBuffer *buffer)
{
  GstVideoRegionOfInterestMeta *roi = gst_buffer_add_video_region_of_interest_meta (
      buffer, "face", self->box.x, self->box.y, self->box.w, self->box.h);

  if (self->is_scored) {
    gst_video_region_of_interest_meta_add_param (
        roi, add_score (self, gst_structure_new_empty ("detection")));
    gst_video_region_of_interest_meta_add_param (
        roi, add_landmarks (self, gst_structure_new_empty ("landmarks")));
  }
  attach_analytics (self, buffer);
  return roi;
}
