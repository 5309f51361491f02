/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclkeypoints.h"

#include <gst/ops/gstclranking.h>
#include <string.h>

/* Both have planes of 16 bytes for each pixel, and a buffer holds 2 GiB. */
#define MAX_PIXELS 130000000

gboolean
gst_cl_keypoints_check_size (GstCLJob *job)
{
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);

  if (format->width * format->height > MAX_PIXELS)
    gst_cl_job_fail (job, "A frame of %dx%d is over the limit of %d pixels", format->width,
        format->height, MAX_PIXELS);
  return !gst_cl_job_has_failed (job);
}

static guint32
pixel_of (const GstCLKeypoint *keypoint)
{
  return (guint32) keypoint->y << 16 | (guint32) keypoint->x;
}

/* In the reading order of their pixels, and within a pixel by whatever differs. */
static gint
compare_places (const GstCLKeypoint *a, const GstCLKeypoint *b)
{
  const gfloat lead[] = { a->y - b->y, a->x - b->x, a->size - b->size };

  if (pixel_of (a) != pixel_of (b))
    return pixel_of (a) < pixel_of (b) ? -1 : 1;
  for (guint i = 0; i < G_N_ELEMENTS (lead); i++) {
    if (lead[i] != 0)
      return lead[i] < 0 ? -1 : 1;
  }
  return a->octave - b->octave;
}

/* Copies the keypoints whose indexes end @keys to @kept, by their places, and without those that
 * were reached twice. Returns their number. */
static guint
keep_by_place (const GstCLKeypoint *all, guint64 *keys, guint count, GstCLKeypoint *kept)
{
  guint n_kept = 0;

  for (guint i = 0; i < count; i++)
    keys[i] = (guint64) pixel_of (&all[(guint32) keys[i]]) << 32 | (guint32) keys[i];
  gst_cl_sort (keys, count);

  for (guint i = 0; i < count; i++) {
    const GstCLKeypoint *next = &all[(guint32) keys[i]];
    guint at = n_kept;
    gint order = -1;

    while (at > 0 && (order = compare_places (&kept[at - 1], next)) > 0)
      at--;
    if (order == 0)
      continue;
    for (guint k = n_kept++; k > at; k--)
      kept[k] = kept[k - 1];
    kept[at] = *next;
  }
  return n_kept;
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

  for (guint start = 0, end = 0; start < count && n_kept < limit; start = end) {
    while (end < count && keys[end] >> 32 == keys[start] >> 32)
      end++;
    n_kept += keep_by_place (all, keys + start, end - start, kept + n_kept);
  }
  return g_array_set_size (chosen, MIN (n_kept, limit));
}

/* Keypoints go to the device by octave, layer and tile, so that neighbours find their
 * pixels in the cache. */
#define LAYERS 4
#define TILES_ALONG 16
#define TILES (TILES_ALONG * TILES_ALONG)

static guint
group_of (const GstCLKeypoint *keypoint, GstCLPoint tiles_per_pixel)
{
  guint layer = (guint8) (keypoint->octave + 1) * LAYERS + (keypoint->octave >> 8) % LAYERS;
  guint row = (guint) (keypoint->y * tiles_per_pixel.y);
  guint column = (guint) (keypoint->x * tiles_per_pixel.x);

  return layer * TILES + (row * TILES_ALONG + column) % TILES;
}

void
gst_cl_keypoints_send (GstCLJob *job, const GArray *keypoints, GstCLKeypointBatch *batch)
{
  const GstCLKeypoint *all = (const GstCLKeypoint *) keypoints->data;
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);
  GstCLPoint tiles_per_pixel = { (gfloat) TILES_ALONG / format->width,
    (gfloat) TILES_ALONG / format->height };
  guint count = keypoints->len, starts[GST_CL_MAX_OCTAVES * LAYERS * TILES + 1] = { 0 };
  g_autofree GstCLKeypoint *sorted = g_new (GstCLKeypoint, count);

  batch->storage = gst_cl_keypoints_new_values (job, count, sizeof *all / sizeof (gfloat));
  batch->count = count;
  for (guint i = 0; i < count; i++)
    starts[group_of (&all[i], tiles_per_pixel) + 1]++;
  for (gsize i = 1; i < G_N_ELEMENTS (starts); i++)
    starts[i] += starts[i - 1];
  for (gsize i = 0; i <= GST_CL_MAX_OCTAVES; i++)
    batch->starts[i] = starts[i * LAYERS * TILES];
  for (guint i = 0; i < count; i++) {
    GstCLKeypoint *copy = &sorted[starts[group_of (&all[i], tiles_per_pixel)]++];

    *copy = all[i];
    copy->descriptor.first = i;
  }
  gst_cl_job_write (job, batch->storage, 0, sorted, count * sizeof *sorted);
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
}

/* The room goes up in steps, so that a count that creeps up does not allocate for every frame. */
GstCLStorage *
gst_cl_keypoints_new_values (GstCLJob *job, guint count, guint length)
{
  return gst_cl_job_scratch (job, sizeof (gfloat) * length * GST_ROUND_UP_N (count + 1, 1024));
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
