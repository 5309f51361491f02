/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfacefinder.h"

#include <gst/ops/gstclmeasure.h>

enum {
  CANNY_PRUNING = 1
};

G_DEFINE_FLAGS_TYPE (
    GstCLFaceFlags, gst_cl_face_flags, G_DEFINE_ENUM_VALUE (CANNY_PRUNING, "do-canny-pruning"))

GstCLCascadeRegion
gst_cl_face_settings_get_region (const GstCLFaceSettings *self, const GstCLPlane *luma)
{
  return (GstCLCascadeRegion){ { 0, 0, luma->width, luma->height }, self->min_size_width,
    self->min_size_height, self->max_size_width, self->max_size_height };
}

GstCLCascadeOptions
gst_cl_face_settings_get_options (const GstCLFaceSettings *self)
{
  return (
      GstCLCascadeOptions){ self->scale_factor, self->min_neighbors, GST_CL_CASCADE_MIN_DEVIATION };
}

gboolean
gst_cl_face_settings_skip (const GstCLFaceSettings *self, GstCLJob *job, const GstCLPlane *luma)
{
  GstCLStatistics statistics;

  if (self->min_stddev == 0)
    return FALSE;
  gst_cl_measure (job, luma, &statistics);
  return statistics.stddev < self->min_stddev * gst_cl_get_luma_unit (job);
}

void
gst_cl_face_finder_prepare (GstCLFaceFinder *self, GstCLJob *job, const GstCLFaceSettings *settings)
{
  const gchar *profile = settings->profile;
  const gchar *model = settings->model && *settings->model ? settings->model : NULL;

  gst_cl_yunet_load (&self->yunet, job, model);
  if (model) {
    gst_cl_cascade_search_load (&self->search, job, NULL);
    return;
  }
  if (!profile || !*profile) {
    gst_cl_job_fail (job, "profile names no cascade file");
    return;
  }

  g_autofree gchar *path = g_str_equal (profile, GST_CL_FACE_PROFILE)
      ? gst_cl_cascade_locate (profile)
      : g_strdup (profile);
  if (!path) {
    gst_cl_job_take_error (job,
        g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
            "The cascade \"%s\" is not installed. Install OpenCV's data (opencv-data on Debian and Ubuntu), or set profile.",
            profile));
  }
  gst_cl_cascade_search_load (&self->search, job, path);
}

static void
find_by_cascade (GstCLFaceFinder *self, GstCLJob *job, const GstCLPlane *luma,
    const GstCLFaceSettings *settings, GArray *faces)
{
  GstCLCascadeRegion frame = gst_cl_face_settings_get_region (settings, luma);
  GstCLCascadeOptions options = gst_cl_face_settings_get_options (settings);
  g_autoptr (GPtrArray) found =
      gst_cl_cascade_search_run (self->search, job, luma, &frame, 1, &options);
  const GArray *boxes = g_ptr_array_index (found, 0);

  for (guint i = 0; i < boxes->len; i++) {
    GstCLFace face = { .box = g_array_index (boxes, GstVideoRectangle, i) };
    g_array_append_val (faces, face);
  }
}

GArray *
gst_cl_face_finder_find (GstCLFaceFinder *self, GstCLJob *job, const GstCLFaceSettings *settings)
{
  GArray *faces = g_array_new (FALSE, FALSE, sizeof (GstCLFace));
  const GstCLImage *image = gst_cl_job_input (job);
  const GstCLPlane *luma =
      !self->yunet || settings->min_stddev > 0 ? gst_cl_job_luma (job, image) : NULL;

  if (gst_cl_job_has_failed (job) || gst_cl_face_settings_skip (settings, job, luma))
    return faces;

  if (self->yunet) {
    GstCLYunetOptions options = { settings->score_threshold, settings->iou_threshold,
      settings->max_candidates, settings->max_working_size };

    gst_cl_yunet_find (self->yunet, job, image, &options, faces);
  } else {
    find_by_cascade (self, job, luma, settings, faces);
  }
  return faces;
}

void
gst_cl_face_finder_clear (GstCLFaceFinder *self)
{
  g_clear_pointer (&self->search, gst_cl_cascade_search_free);
  g_clear_pointer (&self->yunet, gst_cl_yunet_free);
}
