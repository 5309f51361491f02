/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclranking.h"

static void
sink (const GstCLRanking *self, gsize at, guint64 key)
{
  guint64 *keys = self->keys;

  for (gsize child; (child = 2 * at + 1) < self->count; at = child) {
    child += child + 1 < self->count && keys[child + 1] > keys[child];
    if (keys[child] <= key)
      break;
    keys[at] = keys[child];
  }
  keys[at] = key;
}

GstCLRanking
gst_cl_ranking_start (guint64 *keys, gsize count)
{
  GstCLRanking self = { keys, count };

  for (gsize i = count / 2; i-- > 0;)
    sink (&self, i, keys[i]);
  return self;
}

guint64
gst_cl_ranking_take (GstCLRanking *self)
{
  guint64 greatest = self->keys[0];

  self->count--;
  sink (self, 0, self->keys[self->count]);
  self->keys[self->count] = greatest;
  return greatest;
}
