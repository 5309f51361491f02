/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* k-means on the colours of a plane. The centres are fitted to an even sample of its pixels. */
#pragma once

#include <gst/cl/gstcljob.h>

#define GST_CL_MAX_CLUSTERS 256

typedef struct {
  gfloat color[3]; /* in the order of the plane's bytes; grey has only the first */
  guint count; /* of samples */
  gdouble error; /* the sum of their squared distances */
} GstCLCentre;

typedef struct {
  GstCLCentre centres[GST_CL_MAX_CLUSTERS];
  gdouble error; /* the mean squared distance of a sample */
  gdouble first_error; /* the same before the centres moved */
} GstCLClusters;

/* The work on one frame. The caller sets the first five fields. */
typedef struct {
  GstCLJob *job;
  const GstCLPlane *source; /* with 1 or 4 channels */
  const GstCLPlane *target; /* with as many, or 1 */
  gint first_color; /* the channel of @source at which its colours start */
  gint n_clusters;

  GstCLStorage *samples;
  gint n_samples;
} GstCLClustering;

/* Comes first. */
void gst_cl_clustering_sample (GstCLClustering *self);

/* Chooses starting centres for each of @attempts, the same ones for the same picture. */
void gst_cl_clustering_seed (const GstCLClustering *self, GstCLClusters *attempts, gint n_attempts);

/* Moves the centres up to @iterations times, as long as a move takes away at least the share
 * @least_gain of the error, and measures the clusters. */
void gst_cl_clustering_fit (const GstCLClustering *self, GstCLClusters *attempts, gint n_attempts,
    gint iterations, gdouble least_gain);

/* Fills the target with each pixel's label, or else with its centre's colour and its own alpha. */
void gst_cl_clustering_paint (
    const GstCLClustering *self, const GstCLClusters *clusters, gboolean labels);
