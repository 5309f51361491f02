/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Merging the many windows that a cascade accepts around each object. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  GstVideoRectangle mean;
  guint count;
} GstCLBoxCluster;

/* Returns a GstCLBoxCluster for each set of more than @min_neighbors similar @boxes. */
GArray *gst_cl_cluster_boxes (const GArray *boxes, guint min_neighbors);

/* Returns the mean box of each cluster of more than @min_neighbors similar @boxes, as OpenCV's
 * groupRectangles does, in the order of the clusters' first boxes. With @min_neighbors 0 it returns
 * all boxes. Both arrays hold GstVideoRectangle. */
GArray *gst_cl_group_boxes (GArray *boxes, guint min_neighbors);
