/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clgoodfeatures
 *
 * Finds corners, as OpenCV's goodFeaturesToTrack does, and passes the frame on. They come as
 * keypoints in result meta, the strongest first.
 *
 * gst-launch-1.0 -m v4l2src ! clgoodfeatures max-corners=200 ! cloverlay ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstclranking.h>
#include <math.h>

#include "gstclcorners.h"
#include "gstcllist.h"
#include "gstclroomy.h"

typedef struct {
  GstCLCornerSettings response; /* first, as its properties take it for the settings */
  guint max_corners;
  gdouble quality, min_distance;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_CORNER_PROPERTIES (3),
  GST_CL_BOOLEAN (
      GstCLCornerSettings, use_harris, "Use Harris's measure, not the lesser eigenvalue", FALSE),
  GST_CL_UINT (
      Settings, max_corners, "Keep this many of the strongest (0: all)", 0, G_MAXINT, 1000),
  GST_CL_DOUBLE (Settings, quality, "Share of the greatest response to exceed", 0, 1, 0.01),
  GST_CL_DOUBLE (Settings, min_distance, "Least distance between corners", 0, 1e5, 10),
  { NULL },
};

/* The corners so far, chained by square cells that are no smaller than the least distance. */
typedef struct {
  GstCLKeypoint *corners;
  gint count;
  gint cell_size, columns;
  gint *heads, *next; /* an index + 1, or 0 at the end of a chain */
} Chosen;

#define MIN_CELL_SIZE 16

/* The cells have a ring of empty ones around them. */
static gint *
head_at (const Chosen *chosen, gint x, gint y)
{
  return &chosen->heads[(y / chosen->cell_size + 1) * chosen->columns + x / chosen->cell_size + 1];
}

static gboolean
is_crowded (const Chosen *chosen, const gint *middle, gint x, gint y, gdouble distance)
{
  for (gint cell = 0; cell < 9; cell++) {
    gint link = middle[(cell / 3 - 1) * chosen->columns + cell % 3 - 1];

    for (; link; link = chosen->next[link - 1]) {
      gdouble dx = chosen->corners[link - 1].x - x, dy = chosen->corners[link - 1].y - y;

      if (dx * dx + dy * dy < distance * distance)
        return TRUE;
    }
  }
  return FALSE;
}

static GBytes *
choose (const Settings *settings, const GstCLFormat *format, guint64 *keys, gint count)
{
  gint limit = settings->max_corners ? MIN (count, (gint) settings->max_corners) : count;
  gint cell_size = MAX (ceil (settings->min_distance), MIN_CELL_SIZE);
  gint columns = format->width / cell_size + 3, rows = format->height / cell_size + 3;
  g_autofree gint *heads = g_new0 (gint, columns * rows);
  g_autofree gint *next = g_new (gint, limit);
  Chosen chosen = { g_new0 (GstCLKeypoint, limit), 0, cell_size, columns, heads, next };

  for (GstCLRanking rest = gst_cl_ranking_start (keys, count);
       rest.count > 0 && chosen.count < limit;) {
    guint64 key = gst_cl_ranking_take (&rest);
    gint x = GST_CL_PLACE_X (key), y = GST_CL_PLACE_Y (key);
    gint *head = head_at (&chosen, x, y);
    union {
      guint32 bits;
      gfloat value;
    } response = { key >> 32 };

    if (settings->min_distance > 1 && is_crowded (&chosen, head, x, y, settings->min_distance))
      continue;
    chosen.corners[chosen.count] =
        (GstCLKeypoint){ x, y, settings->response.block_size, -1, response.value };
    next[chosen.count] = *head;
    *head = ++chosen.count;
  }
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
  return g_bytes_new_take (chosen.corners, chosen.count * sizeof (GstCLKeypoint));
}

static void
run (GstCLJob *job)
{
  Settings settings = *(const Settings *) gst_cl_job_get_settings (job);
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);
  GstCLList *peaks = gst_cl_job_get_state (job);
  GstCLPlane responses = gst_cl_job_roomy_plane (job, format->width, format->height, GST_CL_F32);
  GstCLStorage *strongest = gst_cl_job_scratch (job, sizeof (gfloat));

  settings.response.scale = 1;
  gst_cl_job_fill (job, strongest, 0, 0, sizeof (gfloat));
  gst_cl_corner_response (job, &settings.response, &responses, strongest);
  do {
    gst_cl_list_begin (job, peaks, sizeof (guint64));

    GstCLKernel *kernel = gst_cl_kernel_new (job, "features/peaks.cl", "find_peaks");
    gst_cl_kernel_set_lanes (kernel, 8, 16);
    gst_cl_kernel_add_input (kernel, &responses);
    gst_cl_kernel_add_read (kernel, strongest);
    gst_cl_kernel_add_float (kernel, settings.quality);
    gst_cl_kernel_add_list (kernel, peaks);
    gst_cl_kernel_run_spans (kernel, &responses);
  } while (!gst_cl_list_end (job, peaks));

  gst_cl_job_publish (
      job, GST_CL_RESULT_KEYPOINTS, choose (&settings, format, peaks->items, peaks->count), NULL);
}

const GstCLElementInfo gst_cl_goodfeatures = {
  .name = "clgoodfeatures",
  .title = "Good features to track",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds the strongest corners",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLList),
  .clear_state = (GDestroyNotify) gst_cl_list_clear,
  .run = run,
};
