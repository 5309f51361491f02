/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclkeypoints.h"

#include "gstclranking.h"

#include <stdlib.h>
#include <string.h>

static gint
compare_places (gconstpointer first, gconstpointer second)
{
  const GstCLKeypoint *a = first, *b = second;
  const gfloat lead[] = { a->y - b->y, a->x - b->x, a->size - b->size };

  for (guint i = 0; i < G_N_ELEMENTS (lead); i++) {
    if (lead[i] != 0)
      return lead[i] < 0 ? -1 : 1;
  }
  return a->octave - b->octave;
}

GArray *
gst_cl_keypoints_choose (const GstCLList *found, guint max_features)
{
  const GstCLKeypoint *all = found->items;
  guint count = found->count, limit = max_features ? max_features : count, n_kept = 0;
  GArray *chosen = g_array_set_size (g_array_new (FALSE, FALSE, sizeof *all), count);
  GstCLKeypoint *kept = (GstCLKeypoint *) chosen->data;
  g_autofree guint64 *keys = g_new (guint64, count);

  for (guint i = 0; i < count; i++) {
    guint32 bits; /* positive floats sort as these do */

    memcpy (&bits, &all[i].response, sizeof bits);
    keys[i] = (guint64) ~bits << 32 | i;
  }
  gst_cl_sort (keys, count);

  /* Among equal responses the place decides. A keypoint may have been reached twice. */
  for (guint start = 0, end = 0; start < count && n_kept < limit; start = end) {
    for (; end < count && keys[end] >> 32 == keys[start] >> 32; end++)
      kept[end] = all[(guint32) keys[end]];
    if (end - start > 1)
      qsort (kept + start, end - start, sizeof *kept, compare_places);
    for (guint i = start; i < end; i++) {
      if (i == start || compare_places (&kept[n_kept - 1], &kept[i]) != 0)
        kept[n_kept++] = kept[i];
    }
  }
  return g_array_set_size (chosen, MIN (n_kept, limit));
}

/* Each layer goes from the top down, so that neighbours find their pixels in the cache. */
void
gst_cl_keypoints_send (GstCLJob *job, const GArray *keypoints, GstCLKeypointBatch *batch)
{
  const GstCLKeypoint *all = (const GstCLKeypoint *) keypoints->data;
  guint count = keypoints->len;
  g_autofree guint64 *keys = g_new (guint64, count);
  g_autofree GstCLKeypoint *sorted = g_new (GstCLKeypoint, count);

  *batch = (GstCLKeypointBatch){
    gst_cl_keypoints_new_values (job, keypoints, sizeof *all / sizeof (gfloat)), count
  };
  for (guint i = 0; i < count; i++) {
    guint32 level = GUINT16_SWAP_LE_BE (all[i].octave & 0xffff);

    keys[i] = (guint64) (level << 16 | (guint) all[i].y) << 32 | i;
    batch->per_octave[all[i].octave & 0xff]++;
  }
  gst_cl_sort (keys, count);
  for (guint i = 0; i < count; i++) {
    sorted[i] = all[(guint32) keys[i]];
    sorted[i].descriptor.first = (guint32) keys[i];
  }
  gst_cl_job_write (job, batch->storage, 0, sorted, count * sizeof *sorted);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
}

/* The room goes up in steps, so that a count that creeps up does not allocate for every frame. */
GstCLStorage *
gst_cl_keypoints_new_values (GstCLJob *job, const GArray *keypoints, guint length)
{
  return gst_cl_job_scratch (
      job, sizeof (gfloat) * length * GST_ROUND_UP_N (keypoints->len + 1, 1024));
}

gfloat *
gst_cl_keypoints_read_values (
    GstCLJob *job, const GArray *keypoints, GstCLStorage *values, guint length)
{
  gsize size = sizeof (gfloat) * length * keypoints->len;
  gfloat *floats = g_malloc (size);

  gst_cl_job_read (job, values, 0, floats, size);
  return floats;
}

void
gst_cl_keypoints_publish (GstCLJob *job, GArray *keypoints, GstCLStorage *descriptors, guint length)
{
  /* Descriptors that the device had no room for would be too many for the host as well. */
  if (gst_cl_job_has_failed (job))
    return;

  gfloat *values = gst_cl_keypoints_read_values (job, keypoints, descriptors, length);
  gsize count;
  GstCLKeypoint *items = g_array_steal (keypoints, &count);

  for (guint i = 0; i < count; i++)
    items[i].descriptor = (GstCLRange){ i * length, length };
  gst_cl_job_publish (job, GST_CL_RESULT_KEYPOINTS, g_bytes_new_take (items, count * sizeof *items),
      g_bytes_new_take (values, count * length * sizeof *values));
}
