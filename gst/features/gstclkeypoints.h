/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What SIFT and SURF do alike once they have found their keypoints. */
#pragma once

#include "gstcllist.h"

#define GST_CL_MAX_FEATURES(Settings) \
  GST_CL_UINT (Settings, max_features, "Keep this many of the strongest (0: all)", 0, G_MAXINT, 0)

/* Fails the job if its input is too large to search. */
gboolean gst_cl_keypoints_check_size (GstCLJob *job);

/* The strongest @max_features (0: all) of @found, from the strongest down, as GstCLKeypoint. */
GArray *gst_cl_keypoints_choose (const GstCLList *found, guint max_features);

/* From the enlarged picture's, which keypoints number -1, down to a few pixels. */
#define GST_CL_MAX_OCTAVES 13

/* Keypoints on the device, as kernels/features/keypoint.h has them. They are sorted by octave, and
 * each one's slot is its index before that. */
typedef struct {
  GstCLStorage *storage;
  guint count;
  guint starts[GST_CL_MAX_OCTAVES + 1]; /* of each octave, from -1 on */
} GstCLKeypointBatch;

void gst_cl_keypoints_send (GstCLJob *job, const GArray *keypoints, GstCLKeypointBatch *batch);

/* Working memory for @length floats for each of @count keypoints. */
GstCLStorage *gst_cl_keypoints_new_values (GstCLJob *job, guint count, guint length);

/* Waits for those. Free them with g_free. */
gfloat *gst_cl_keypoints_read_values (
    GstCLJob *job, const GArray *keypoints, GstCLStorage *values, guint length);

/* Publishes @keypoints with their @descriptors, and leaves the array empty. */
void gst_cl_keypoints_publish (
    GstCLJob *job, GArray *keypoints, GstCLStorage *descriptors, guint length);
