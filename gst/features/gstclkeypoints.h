/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What SIFT and SURF do alike once they have found their keypoints. */
#pragma once

#include "gstcllist.h"

#define GST_CL_MAX_FEATURES(Settings) \
  GST_CL_UINT (Settings, max_features, "Keep this many of the strongest (0: all)", 0, G_MAXINT, 0)

/* Keypoints as kernels/features/keypoint.h has them, sorted by the low byte of their octave. */
typedef struct {
  const GstCLKeypoint *keypoints;
  guint count; /* at least 1 */
  GstCLStorage *storage; /* the same keypoints */
  GstCLStorage *results; /* to be filled with the floats for each, at its slot */
} GstCLKeypointBatch;

typedef void (*GstCLKeypointFunc) (GstCLJob *job, const GstCLKeypointBatch *batch, gpointer data);

typedef struct {
  GstCLKeypointFunc orient; /* gives angles, then -1; NULL makes each angle 0 */
  guint max_angles;
  GstCLKeypointFunc describe;
  guint descriptor_length;
  gpointer data;
} GstCLDescriber;

/* Gives each keypoint of @found once for each of its angles, and publishes the strongest
 * @max_features (0: all) with their descriptors. */
void gst_cl_keypoints_publish (
    GstCLJob *job, GstCLList *found, guint max_features, const GstCLDescriber *describer);
