/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding the faces in a job's frame: what the face elements share. */
#pragma once

#include "gstclcascadesearch.h"
#include "gstclface.h"

#include <gst/cl/gstclproperty.h>
#include <gst/cnn/gstclyunet.h>

#define GST_CL_FACE_PROFILE GST_CL_STOCK_CASCADE ("frontalface_default")

/* It must be the first member of an element's settings. */
typedef struct {
  const gchar *profile;
  guint flags;
  gdouble scale_factor;
  gint min_neighbors;
  gint min_size_width, min_size_height;
  gint max_size_width, max_size_height;
  gint min_stddev;

  const gchar *model;
  gdouble score_threshold, iou_threshold;
  gint max_candidates, max_working_size;
} GstCLFaceSettings;

GType gst_cl_face_flags_get_type (void);

/* The settings as a cascade takes them. The region is all of @luma. */
GstCLCascadeRegion gst_cl_face_settings_get_region (
    const GstCLFaceSettings *self, const GstCLPlane *luma);
GstCLCascadeOptions gst_cl_face_settings_get_options (const GstCLFaceSettings *self);

/* Whether min-stddev rules out the job's frame, whose luma is @luma. */
gboolean gst_cl_face_settings_skip (
    const GstCLFaceSettings *self, GstCLJob *job, const GstCLPlane *luma);

/* The entries for GstCLFaceSettings in an element's table of properties. */
/* clang-format off */
#define GST_CL_FACE_PROPERTIES(min_size) \
  GST_CL_STRING (GstCLFaceSettings, profile, \
      "OpenCV cascade file (Haar or LBP) that finds faces", GST_CL_FACE_PROFILE), \
  GST_CL_ENUM (GstCLFaceSettings, flags, \
      "Has no effect, as in OpenCV 4", gst_cl_face_flags_get_type, 1), \
  GST_CL_DOUBLE (GstCLFaceSettings, scale_factor, \
      "Ratio of each face size that is tried to the one before", 1.1, 10, 1.25), \
  GST_CL_INT (GstCLFaceSettings, min_neighbors, \
      "A face needs more than this many overlapping hits (0 reports each hit)", 0, G_MAXINT, 3), \
  GST_CL_INT (GstCLFaceSettings, min_size_width, \
      "Width of the smallest face to look for", 0, G_MAXINT, min_size), \
  GST_CL_INT (GstCLFaceSettings, min_size_height, \
      "Height of the smallest face to look for", 0, G_MAXINT, min_size), \
  GST_CL_INT (GstCLFaceSettings, max_size_width, \
      "Width of the largest face to look for (0 for any)", 0, G_MAXINT, 0), \
  GST_CL_INT (GstCLFaceSettings, max_size_height, \
      "Height of the largest face to look for (0 for any)", 0, G_MAXINT, 0), \
  GST_CL_INT (GstCLFaceSettings, min_stddev, \
      "Frames whose brightness has a lower standard deviation are not searched", 0, 255, 0), \
  GST_CL_STRING (GstCLFaceSettings, model, \
      "YuNet ONNX file that finds faces, in place of the cascade and its sizes", NULL), \
  GST_CL_DOUBLE (GstCLFaceSettings, score_threshold, \
      "Least score that the model must give a face", 0, 1, 0.6), \
  GST_CL_DOUBLE (GstCLFaceSettings, iou_threshold, \
      "Of two boxes from the model that overlap by more than this, the weaker goes", 0, 1, 0.3), \
  GST_CL_INT (GstCLFaceSettings, max_candidates, \
      "How many of the model's best boxes are compared for overlap", 1, G_MAXINT, 5000), \
  GST_CL_INT (GstCLFaceSettings, max_working_size, \
      "The model sees the frame shrunk to this longer side (0 for any)", 0, GST_CL_MAX_SIZE, 0)
/* clang-format on */

/* A part of an element's state, and like that zeroed at first. */
typedef struct {
  GstCLCascadeSearch *search;
  GstCLYunet *yunet;
} GstCLFaceFinder;

/* Loads what @settings name, or makes the job fail. Call it from the element's prepare. */
void gst_cl_face_finder_prepare (
    GstCLFaceFinder *self, GstCLJob *job, const GstCLFaceSettings *settings);

/* Returns a GArray of the GstCLFace in the job's input. It is empty if the job has failed. */
GArray *gst_cl_face_finder_find (
    GstCLFaceFinder *self, GstCLJob *job, const GstCLFaceSettings *settings);

void gst_cl_face_finder_clear (GstCLFaceFinder *self);
