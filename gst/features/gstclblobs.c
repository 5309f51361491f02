/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clblobs
 *
 * Finds the connected regions of a mask, as OpenCV's connectedComponentsWithStats does, and passes
 * the frame on. Each becomes ROI meta with a parameter "blob" that holds "area", "centroid-x" and
 * "centroid-y". They come in the reading order of their first pixels. Of more than max-blobs the
 * largest are kept, and the message's "found" says how many there were.
 *
 * gst-launch-1.0 -m v4l2src ! clthreshold threshold=200 ! clblobs min-area=50 ! cloverlay ! videoconvert ! autovideosink
 */
#include "gstclmask.h"
#include "gstclranking.h"

#define KERNELS "features/blobs.cl"

typedef struct {
  guint threshold;
  gint connectivity;
  guint min_area, max_area, max_blobs;
  const gchar *label;
} Settings;

G_GNUC_INTERNAL GType gst_cl_connectivity_get_type (void);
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
  guint32 area, not_left, right, bottom;
  guint64 x_sum, y_sum;
} Moments;

/* Returns the moments of each region, and lists their first pixels in the same order. */
static Moments *
measure_regions (GstCLJob *job, const Settings *settings, GstCLList *firsts)
{
  GstCLStorage *parents;
  const GstCLPlane *mask = gst_cl_mask_from_input (job, settings->threshold, &parents);
  const GstCLPlane *roots = gst_cl_mask_new (job, mask->width * GST_CL_WORD, mask->height);

  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, "link");
  gst_cl_kernel_add_input (kernel, mask);
  gst_cl_kernel_add_write (kernel, parents);
  gst_cl_kernel_add_int (kernel, settings->connectivity == 8);
  gst_cl_kernel_run_cells (kernel, mask->width, mask->height);

  kernel = gst_cl_kernel_new (job, KERNELS, "mark_roots");
  gst_cl_kernel_add_input (kernel, mask);
  gst_cl_kernel_add_read (kernel, parents);
  gst_cl_kernel_add_output (kernel, roots);
  gst_cl_kernel_run_cells (kernel, mask->width, mask->height);

  const GstCLPlane *ranks = gst_cl_mask_compact (job, roots, firsts);
  gsize size = MAX (firsts->count, 1) * sizeof (Moments);
  GstCLStorage *sums = gst_cl_job_scratch (job, firsts->capacity * sizeof (Moments));
  Moments *moments = g_malloc (size);

  gst_cl_job_fill (job, sums, 0, 0, size);
  kernel = gst_cl_kernel_new (job, KERNELS, "add_up");
  gst_cl_kernel_add_input (kernel, mask);
  gst_cl_kernel_add_write (kernel, parents);
  gst_cl_kernel_add_input (kernel, roots);
  gst_cl_kernel_add_input (kernel, ranks);
  gst_cl_kernel_add_write (kernel, sums);
  gst_cl_kernel_run_cells (kernel, mask->width, mask->height);
  gst_cl_job_read (job, sums, 0, moments, size);
  return moments;
}

/* Sets the low half of each key to the index of a blob to report, in order. Returns their number. */
static guint
choose (const Settings *settings, const Moments *moments, const guint32 *places, guint count,
    guint64 *keys, guint *found)
{
  guint64 least = 0;
  guint kept = 0;

  *found = 0;
  for (guint i = 0; i < count; i++) {
    guint area = moments[i].area;

    if (area >= settings->min_area && (!settings->max_area || area <= settings->max_area))
      keys[(*found)++] = (guint64) area << 32 | ~places[i];
  }
  if (*found == 0)
    return 0;

  GstCLRanking by_area = gst_cl_ranking_start (keys, *found);
  guint64 greatest = keys[0];

  while (by_area.count > 0 && (!settings->max_blobs || kept++ < settings->max_blobs))
    least = gst_cl_ranking_take (&by_area);

  kept = 0;
  for (guint i = 0; i < count; i++) {
    guint64 key = (guint64) moments[i].area << 32 | ~places[i];

    if (key >= least && key <= greatest)
      keys[kept++] = (guint64) places[i] << 32 | i;
  }
  for (GstCLRanking by_place = gst_cl_ranking_start (keys, kept); by_place.count > 0;)
    gst_cl_ranking_take (&by_place);
  return kept;
}

static void
add_blob (GstBuffer *buffer, GQuark type, const Moments *blob, gint top, GValue *list)
{
  guint left = ~blob->not_left, width = blob->right - left + 1, height = blob->bottom - top + 1;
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
  GstCLList *firsts = gst_cl_job_get_state (job);
  g_autofree Moments *moments = measure_regions (job, settings, firsts);
  g_autofree guint32 *places = gst_cl_list_read (job, firsts);
  g_autofree guint64 *keys = g_new (guint64, firsts->count);
  guint found, count = choose (settings, moments, places, firsts->count, keys, &found);
  GQuark type = g_quark_from_string (settings->label ? settings->label : "blob");
  GstBuffer *buffer = gst_cl_job_get_output_buffer (job);
  GstStructure *message = gst_structure_new (
      "clblobs", "count", G_TYPE_UINT, count, "found", G_TYPE_UINT, found, NULL);
  GValue list = G_VALUE_INIT;

  g_value_init (&list, GST_TYPE_ARRAY);
  for (guint i = 0; i < count; i++)
    add_blob (buffer, type, &moments[(guint32) keys[i]], GST_CL_PLACE_Y (keys[i] >> 32), &list);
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
