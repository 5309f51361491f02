/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clblobs
 *
 * Finds the connected regions of a mask, as OpenCV's connectedComponentsWithStats does, and passes
 * the frame on. Each becomes ROI meta with a parameter "blob" that holds "area", "centroid-x" and
 * "centroid-y". They come in the reading order of their first pixels. Of more than max-blobs the
 * largest are kept, and the message's "found" says how many there were.
 *
 * gst-launch-1.0 -m v4l2src ! clthreshold threshold=200 ! clblobs min-area=50 ! cloverlay !
 * videoconvert ! autovideosink
 */
#include <gst/ops/gstclranking.h>

#include "gstclmask.h"

#define KERNELS "features/blobs.cl"

typedef struct {
  guint threshold;
  gint connectivity;
  guint min_area, max_area, max_blobs;
  const gchar *label;
} Settings;

static GType gst_cl_connectivity_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLConnectivity, gst_cl_connectivity, G_DEFINE_ENUM_VALUE (4, "4"),
    G_DEFINE_ENUM_VALUE (8, "8"))

static const GstCLProperty properties[] = {
  GST_CL_MASK_THRESHOLD (Settings, threshold),
  GST_CL_ENUM (Settings, connectivity, "Neighbours that a pixel is joined to",
      gst_cl_connectivity_get_type, 8),
  GST_CL_UINT (Settings, min_area, "Fewest pixels in a blob", 0, G_MAXINT, 0),
  GST_CL_UINT (Settings, max_area, "Most pixels in a blob (0: no limit)", 0, G_MAXINT, 0),
  GST_CL_UINT (Settings, max_blobs, "Keep this many of the largest (0: all)", 0, G_MAXINT, 1000),
  GST_CL_STRING (Settings, label, "Type of the ROI meta", "blob"),
  { NULL },
};

/* As in the kernels. */
typedef struct {
  guint32 place;
  guint32 area, left, right, bottom, unused;
  guint64 x_sum, y_sum;
} Blob;

static void
fill_blobs (GstCLJob *job, const gchar *name, const GstCLMask *mask, const GstCLList *blobs)
{
  GstCLKernel *kernel = gst_cl_kernel_new_on_mask (job, KERNELS, name, mask);

  gst_cl_kernel_add_list (kernel, blobs);
  gst_cl_kernel_run_mask_spans (kernel, mask);
}

static void
find_blobs (GstCLJob *job, const Settings *settings, GstCLList *blobs)
{
  GstCLMask mask = gst_cl_mask_new (job, TRUE);

  do {
    gst_cl_list_begin (job, blobs, sizeof (Blob));
    gst_cl_mask_fill (job, &mask, settings->threshold);

    GstCLKernel *kernel = gst_cl_kernel_new_on_mask (job, KERNELS, "link", &mask);
    gst_cl_kernel_add_int (kernel, settings->connectivity == 8);
    gst_cl_kernel_run_mask_spans (kernel, &mask);

    fill_blobs (job, "label", &mask, blobs);
    fill_blobs (job, "add_up", &mask, blobs);
  } while (!gst_cl_list_end (job, blobs));
}

/* Among equal areas the first blob ranks highest. */
static guint64
rank_by_area (const Blob *blob)
{
  return (guint64) blob->area << 32 | ~blob->place;
}

/* Returns the number of blobs to report, whose indexes end @keys in that order. */
static guint
choose (const Settings *settings, const Blob *blobs, guint count, guint64 *keys, guint *found)
{
  guint max_area = settings->max_area ? settings->max_area : G_MAXUINT, kept = 0;
  guint64 least = (guint64) settings->min_area << 32;

  *found = 0;
  for (guint i = 0; i < count; i++) {
    if (blobs[i].area >= settings->min_area && blobs[i].area <= max_area)
      keys[(*found)++] = rank_by_area (&blobs[i]);
  }
  if (settings->max_blobs && *found > settings->max_blobs) {
    GstCLRanking by_area = gst_cl_ranking_start (keys, *found);

    for (guint i = 0; i < settings->max_blobs; i++)
      least = gst_cl_ranking_take (&by_area);
  }
  for (guint i = 0; i < count; i++) {
    if (rank_by_area (&blobs[i]) >= least && blobs[i].area <= max_area)
      keys[kept++] = (guint64) blobs[i].place << 32 | i;
  }
  gst_cl_sort (keys, kept);
  return kept;
}

static void
add_blob (GstBuffer *buffer, GQuark type, const Blob *blob, GValue *list)
{
  guint left = blob->left, top = GST_CL_PLACE_Y (blob->place);
  guint width = blob->right - left + 1, height = blob->bottom - top + 1;
  GstStructure *fields = gst_structure_new ("blob", "area", G_TYPE_UINT, blob->area, "centroid-x",
      G_TYPE_DOUBLE, (gdouble) blob->x_sum / blob->area, "centroid-y", G_TYPE_DOUBLE,
      (gdouble) blob->y_sum / blob->area, NULL);

  gst_video_region_of_interest_meta_add_param (
      gst_buffer_add_video_region_of_interest_meta_id (buffer, type, left, top, width, height),
      fields);
  if (gst_value_array_get_size (list) < GST_CL_MAX_LISTED) {
    GValue item = G_VALUE_INIT;

    fields = gst_structure_copy (fields);
    gst_structure_set (fields, "x", G_TYPE_UINT, left, "y", G_TYPE_UINT, top, "width", G_TYPE_UINT,
        width, "height", G_TYPE_UINT, height, NULL);
    g_value_init (&item, GST_TYPE_STRUCTURE);
    g_value_take_boxed (&item, fields);
    gst_value_array_append_and_take_value (list, &item);
  }
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLList *found_blobs = gst_cl_job_get_state (job);

  find_blobs (job, settings, found_blobs);

  const Blob *blobs = found_blobs->items;
  g_autofree guint64 *keys = g_new (guint64, found_blobs->count);
  guint found, count = choose (settings, blobs, found_blobs->count, keys, &found);
  GQuark type = g_quark_from_string (settings->label ? settings->label : "blob");
  GstBuffer *buffer = gst_cl_job_get_output_buffer (job);
  GstStructure *message =
      gst_structure_new ("clblobs", "count", G_TYPE_UINT, count, "found", G_TYPE_UINT, found, NULL);
  GValue list = G_VALUE_INIT;

  g_value_init (&list, GST_TYPE_ARRAY);
  for (guint i = 0; i < count; i++)
    add_blob (buffer, type, &blobs[(guint32) keys[i]], &list);
  gst_structure_take_value (message, "blobs", &list);
  gst_cl_job_post (job, message);
}

const GstCLElementInfo gst_cl_blobs = {
  .name = "clblobs",
  .title = "Blobs",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds connected regions, with their area and centroid",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLList),
  .clear_state = (GDestroyNotify) gst_cl_list_clear,
  .run = run,
};
