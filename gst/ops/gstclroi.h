/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parameters of ROI meta that elements agree on: see docs/faces.md. */
#pragma once

#include <gst/video/video.h>

/* The next ROI on @buffer whose type is @type, or NULL. NULL and "" stand for any type. *@state
 * starts as NULL. */
GstVideoRegionOfInterestMeta *gst_cl_roi_iterate (
    GstBuffer *buffer, const gchar *type, gpointer *state);

/* The number of frames since the region was last seen: 0 if that was in this frame. */
guint gst_cl_roi_get_carried (GstVideoRegionOfInterestMeta *roi);
void gst_cl_roi_set_carried (GstVideoRegionOfInterestMeta *roi, guint frames);
