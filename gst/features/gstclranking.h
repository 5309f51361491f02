/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes numbers from the greatest down. It is a heap, so those that are never taken cost little. */
#pragma once

#include <glib.h>

typedef struct {
  guint64 *keys; /* the caller's array, which gets rearranged */
  gsize count;
} GstCLRanking;

GstCLRanking gst_cl_ranking_start (guint64 *keys, gsize count);

/* Removes the greatest key; there must be one. The keys taken stay at the array's end, ascending. */
guint64 gst_cl_ranking_take (GstCLRanking *self);
