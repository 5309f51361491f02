/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sorting numbers by their digits, which for thousands is several times faster than comparing. */
#pragma once

#include <glib.h>

/* Into ascending order. */
void gst_cl_sort (guint64 *keys, gsize count);

/* Takes numbers from the greatest down, and sorts little more than is taken. */
typedef struct {
  guint64 *keys;
  gsize count; /* that are left */
  gsize n_unsorted;
  guint64 least;
  guint shift;
} GstCLRanking;

/* Rearranges the caller's @keys, and goes on using them. */
GstCLRanking gst_cl_ranking_start (guint64 *keys, gsize count);

/* Removes the greatest key; there must be one. */
guint64 gst_cl_ranking_take (GstCLRanking *self);
