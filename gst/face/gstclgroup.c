/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclgroup.h"

#include <gst/ops/gstclranking.h>
#include <math.h>

/* Edges may differ by a box's size over this. */
#define TOLERANCE_DIVISOR 5

/* A cluster of fewer boxes gives way to any cluster around it. */
#define FIRM_CLUSTER 3

#define INDEX_BITS 32

typedef struct {
  GstVideoRectangle box;
  guint index;
} Entry;

typedef struct {
  gint64 x, y, w, h;
  guint count;
} Sums;

static gint
slack (const GstVideoRectangle *a, const GstVideoRectangle *b)
{
  return (MIN (a->w, b->w) + MIN (a->h, b->h)) / (2 * TOLERANCE_DIVISOR);
}

static gboolean
similar (const GstVideoRectangle *a, const GstVideoRectangle *b)
{
  gint near_edges = MAX (ABS (a->x - b->x), ABS (a->y - b->y));
  gint far_edges = MAX (ABS (a->x + a->w - b->x - b->w), ABS (a->y + a->h - b->y - b->h));

  return MAX (near_edges, far_edges) <= slack (a, b);
}

static guint
find_root (guint *parents, guint index)
{
  while (parents[index] != index) {
    parents[index] = parents[parents[index]];
    index = parents[index];
  }
  return index;
}

/* The boxes from left to right, each with its place among @boxes. */
static Entry *
sort_by_left (const GArray *boxes)
{
  g_autofree guint64 *keys = g_new (guint64, boxes->len);
  Entry *entries = g_new (Entry, boxes->len);

  for (guint i = 0; i < boxes->len; i++) {
    guint32 left = (guint32) g_array_index (boxes, GstVideoRectangle, i).x - (guint32) G_MININT32;

    keys[i] = (guint64) left << INDEX_BITS | i;
  }
  gst_cl_sort (keys, boxes->len);
  for (guint i = 0; i < boxes->len; i++) {
    guint index = (guint32) keys[i];

    entries[i] = (Entry){ g_array_index (boxes, GstVideoRectangle, index), index };
  }
  return entries;
}

/* Returns a forest in which each box leads to the first box of its cluster. */
static guint *
link_similar (const GArray *boxes)
{
  guint *parents = g_new0 (guint, boxes->len);
  g_autofree guint *strangers = g_new0 (guint, boxes->len);
  g_autofree Entry *entries = sort_by_left (boxes);

  for (guint i = 0; i < boxes->len; i++)
    parents[i] = i;

  for (guint i = 0; i < boxes->len; i++) {
    const GstVideoRectangle *box = &entries[i].box;
    gint reach = slack (box, box);
    guint root = find_root (parents, entries[i].index), n_strangers = 0;

    /* Most boxes nearby have joined this cluster already. Listing the others first spares a branch
     * that could not be predicted. */
    for (guint j = i + 1; j < boxes->len && entries[j].box.x <= box->x + reach; j++) {
      strangers[n_strangers] = j;
      n_strangers +=
          (parents[parents[entries[j].index]] != root) & (ABS (entries[j].box.y - box->y) <= reach);
    }
    for (guint j = 0; j < n_strangers; j++) {
      const Entry *stranger = &entries[strangers[j]];

      if (similar (box, &stranger->box)) {
        guint other = find_root (parents, stranger->index);

        parents[MAX (root, other)] = MIN (root, other);
        root = MIN (root, other);
      }
    }
  }
  return parents;
}

/* In single precision, so that halves round as they do in OpenCV. */
static gint
mean (gint64 sum, guint count)
{
  return (gint) lrintf ((gfloat) sum * (1.0f / (gfloat) count));
}

GArray *
gst_cl_cluster_boxes (const GArray *boxes, guint min_neighbors)
{
  g_autofree guint *parents = link_similar (boxes);
  g_autofree Sums *all = g_new0 (Sums, boxes->len);
  GArray *clusters = g_array_new (FALSE, FALSE, sizeof (GstCLBoxCluster));

  for (guint i = 0; i < boxes->len; i++) {
    const GstVideoRectangle *box = &g_array_index (boxes, GstVideoRectangle, i);
    Sums *cluster = &all[find_root (parents, i)];

    cluster->x += box->x;
    cluster->y += box->y;
    cluster->w += box->w;
    cluster->h += box->h;
    cluster->count++;
  }
  for (guint i = 0; i < boxes->len; i++) {
    const Sums *s = &all[i];

    if (s->count <= min_neighbors)
      continue;

    GstCLBoxCluster cluster = { { mean (s->x, s->count), mean (s->y, s->count),
                                    mean (s->w, s->count), mean (s->h, s->count) },
      s->count };
    g_array_append_val (clusters, cluster);
  }
  return clusters;
}

static gboolean
swallows (const GstCLBoxCluster *outer, const GstCLBoxCluster *inner)
{
  const GstVideoRectangle *a = &outer->mean, *b = &inner->mean;

  if (inner->count >= FIRM_CLUSTER && outer->count <= inner->count)
    return FALSE;

  gint dx = (a->w + TOLERANCE_DIVISOR / 2) / TOLERANCE_DIVISOR;
  gint dy = (a->h + TOLERANCE_DIVISOR / 2) / TOLERANCE_DIVISOR;
  return b->x >= a->x - dx && b->y >= a->y - dy && b->x + b->w <= a->x + a->w + dx &&
      b->y + b->h <= a->y + a->h + dy;
}

GArray *
gst_cl_group_boxes (GArray *boxes, guint min_neighbors)
{
  if (min_neighbors == 0 || boxes->len == 0)
    return g_array_ref (boxes);

  g_autoptr (GArray) found = gst_cl_cluster_boxes (boxes, min_neighbors);
  const GstCLBoxCluster *clusters = (const GstCLBoxCluster *) found->data;
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));

  for (guint i = 0; i < found->len; i++) {
    guint j = 0;

    while (j < found->len && (j == i || !swallows (&clusters[j], &clusters[i])))
      j++;
    if (j == found->len)
      g_array_append_val (groups, clusters[i].mean);
  }
  return groups;
}
