/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A boosted cascade, read from one of OpenCV's XML files.
 *
 * A window passes a stage if the leaves that it reaches in the stage's trees add up to the stage's
 * threshold, and holds an object if it passes all stages. */
#pragma once

#include <gst/gst.h>

/* Above this, a window's sum of squared pixels would not fit in 32 bits. */
#define GST_CL_CASCADE_MAX_WINDOW 256
#define GST_CL_CASCADE_MAX_RECTS 3
#define GST_CL_CASCADE_SUBSET_WORDS 8

typedef struct {
  gint x, y, width, height;
  gfloat weight;
} GstCLCascadeRect;

/* Haar: a weighted sum of rectangles. LBP: 3x3 cells, of which the only rectangle is the first.
 * It always lies within the window. */
typedef struct {
  GstCLCascadeRect rects[GST_CL_CASCADE_MAX_RECTS];
  guint n_rects;
  gboolean tilted; /* the rectangles hang from (x, y), turned by 45 degrees */
} GstCLCascadeFeature;

/* Branch 0 is taken if the feature is below the threshold (Haar) or in the subset (LBP). */
typedef struct {
  GstCLCascadeFeature feature;
  gfloat threshold;
  guint32 subset[GST_CL_CASCADE_SUBSET_WORDS];
  guint next[2]; /* a later node of the tree, counted from its root; 0 for a leaf */
  gfloat leaf[2]; /* 0 where the branch is no leaf */
} GstCLCascadeNode;

typedef struct {
  guint first_node, n_nodes;
} GstCLCascadeTree;

typedef struct {
  guint first_tree, n_trees;
  gfloat threshold;
} GstCLCascadeStage;

/* Immutable. There is at least one stage, each has a tree, and each tree a node. */
typedef struct {
  gint width, height; /* of the window */
  gboolean lbp;
  gboolean tilted; /* some feature is */
  GArray *stages, *trees, *nodes;
} GstCLCascade;

/* An error names the line that is damaged and, from the second function, the file. */
GstCLCascade *gst_cl_cascade_parse (GBytes *bytes, GError **error);
GstCLCascade *gst_cl_cascade_read (const gchar *path, GError **error);

void gst_cl_cascade_free (GstCLCascade *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLCascade, gst_cl_cascade_free)
