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

/* Copies up to @limit keypoints to @kept, from the strongest down, without those that were reached
 * twice. Returns their number. @kept has room for all. */
static guint
keep_strongest (const GstCLKeypoint *found, guint count, guint limit, GstCLKeypoint *kept)
{
  g_autofree guint64 *keys = g_new (guint64, count);
  guint n_kept = 0;

  for (guint i = 0; i < count; i++) {
    guint32 bits; /* positive floats sort as these do */

    memcpy (&bits, &found[i].response, sizeof bits);
    keys[i] = (guint64) ~bits << 32 | i;
  }
  gst_cl_sort (keys, count);

  for (guint start = 0, end = 0; start < count && n_kept < limit; start = end) {
    for (; end < count && keys[end] >> 32 == keys[start] >> 32; end++)
      kept[end] = found[(guint32) keys[end]];
    if (end - start > 1)
      qsort (kept + start, end - start, sizeof *kept, compare_places);
    for (guint i = start; i < end; i++) {
      if (i == start || compare_places (&kept[n_kept - 1], &kept[i]) != 0)
        kept[n_kept++] = kept[i];
    }
  }
  return MIN (n_kept, limit);
}

/* Returns @length floats from @func for each keypoint. The device gets them from the top of each
 * layer down, so that neighbours find their pixels in the cache. */
static gfloat *
compute (GstCLJob *job, GstCLKeypointFunc func, gpointer data, const GstCLKeypoint *keypoints,
    guint count, guint length)
{
  if (count == 0)
    return NULL;

  gsize size = sizeof (gfloat) * count * length;
  g_autofree guint64 *keys = g_new (guint64, count);
  g_autofree GstCLKeypoint *sorted = g_new (GstCLKeypoint, count);
  GstCLKeypointBatch batch = { sorted, count, gst_cl_job_scratch (job, count * sizeof *sorted),
    gst_cl_job_scratch (job, size) };
  gfloat *results = g_malloc (size);

  for (guint i = 0; i < count; i++) {
    guint32 level = GUINT16_SWAP_LE_BE (keypoints[i].octave & 0xffff);

    keys[i] = (guint64) (level << 16 | (guint) keypoints[i].y) << 32 | i;
  }
  gst_cl_sort (keys, count);
  for (guint i = 0; i < count; i++) {
    sorted[i] = keypoints[(guint32) keys[i]];
    sorted[i].descriptor.first = (guint32) keys[i];
  }
  gst_cl_job_write (job, batch.storage, 0, sorted, count * sizeof *sorted);
  func (job, &batch, data);
  gst_cl_job_read (job, batch.results, 0, results, size);
  return results;
}

static GArray *
orient (GstCLJob *job, const GstCLDescriber *describer, const GstCLKeypoint *places, guint count,
    guint limit)
{
  GArray *keypoints = g_array_sized_new (FALSE, FALSE, sizeof (GstCLKeypoint), count);
  guint max_angles = describer->max_angles, length = describer->descriptor_length;
  g_autofree gfloat *angles = describer->orient
      ? compute (job, describer->orient, describer->data, places, count, max_angles)
      : g_new0 (gfloat, (gsize) count * max_angles);

  for (guint i = 0; i < count && !gst_cl_job_has_failed (job); i++) {
    const gfloat *own = angles + (gsize) i * max_angles;
    GstCLKeypoint keypoint = places[i];

    for (guint k = 0; k < max_angles && own[k] >= 0 && keypoints->len < limit; k++) {
      keypoint.angle = own[k];
      keypoint.descriptor = (GstCLRange){ keypoints->len * length, length };
      g_array_append_val (keypoints, keypoint);
    }
  }
  return keypoints;
}

void
gst_cl_keypoints_publish (
    GstCLJob *job, GstCLList *found, guint max_features, const GstCLDescriber *describer)
{
  guint limit = max_features ? max_features : G_MAXUINT, length = describer->descriptor_length;
  g_autofree GstCLKeypoint *places = g_new (GstCLKeypoint, found->count);
  guint n_places = keep_strongest (found->items, found->count, limit, places);
  g_autoptr (GArray) oriented = orient (job, describer, places, n_places, limit);
  gsize count;
  GstCLKeypoint *keypoints = g_array_steal (oriented, &count);
  gfloat *descriptors =
      compute (job, describer->describe, describer->data, keypoints, count, length);

  gst_cl_job_publish (job, GST_CL_RESULT_KEYPOINTS,
      g_bytes_new_take (keypoints, count * sizeof *keypoints),
      g_bytes_new_take (descriptors, count * length * sizeof *descriptors));
}
