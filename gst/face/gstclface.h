/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A face that was found, and the forms in which it is reported. */
#pragma once

#include <gst/video/video.h>

#define GST_CL_FACE_LANDMARKS 5

typedef struct {
  GstVideoRectangle box; /* within the frame */

  /* Only a model gives the rest. */
  gboolean is_scored;
  gdouble score;
  struct {
    gdouble x, y;
  } landmarks[GST_CL_FACE_LANDMARKS];
} GstCLFace;

/* For a message: the box, and the score and the landmarks if it has them. */
GstStructure *gst_cl_face_to_structure (const GstCLFace *self);

/* Attaches ROI meta, and from GStreamer 1.24 on analytics meta too. */
GstVideoRegionOfInterestMeta *gst_cl_face_attach (const GstCLFace *self, GstBuffer *buffer);
