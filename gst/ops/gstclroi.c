/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclroi.h"

GstVideoRegionOfInterestMeta *
gst_cl_roi_iterate (GstBuffer *buffer, const gchar *type, gpointer *state)
{
  GstVideoRegionOfInterestMeta *roi;

  do {
    roi = (GstVideoRegionOfInterestMeta *) gst_buffer_iterate_meta_filtered (
        buffer, state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
  } while (roi && type && *type && g_strcmp0 (g_quark_to_string (roi->roi_type), type) != 0);
  return roi;
}

guint
gst_cl_roi_get_carried (GstVideoRegionOfInterestMeta *roi)
{
  const GstStructure *carried = gst_video_region_of_interest_meta_get_param (roi, "carried");
  guint frames = 0;

  if (carried)
    gst_structure_get_uint (carried, "frames", &frames);
  return frames;
}

void
gst_cl_roi_set_carried (GstVideoRegionOfInterestMeta *roi, guint frames)
{
  GstStructure *carried = gst_video_region_of_interest_meta_get_param (roi, "carried");

  if (!carried) {
    carried = gst_structure_new_empty ("carried");
    gst_video_region_of_interest_meta_add_param (roi, carried);
  }
  gst_structure_set (carried, "frames", G_TYPE_UINT, frames, NULL);
}
