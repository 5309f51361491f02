/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clkmeans
 *
 * Splits a picture into clusters of like colour, in RGB or in grey, and shows each pixel as its
 * cluster's colour or label. Each frame starts from the last one's centres, so labels last. After a
 * change of scene it looks for new centres, and gives each the label of the nearest old one.
 *
 * The centres are fitted to an even sample of at least 16384 pixels, so the shares and variances in
 * the result are estimates, and a colour on fewer than 1 in 1000 pixels may get no cluster.
 *
 * gst-launch-1.0 v4l2src ! clkmeans clusters=6 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>
#include <math.h>

#include "gstclclusters.h"

/* The scene has changed once the old centres fit this much better or worse than they did. */
#define SCENE_CHANGE 1.25

/* Within a scene, centres stay put unless a move takes away this share of the error. Otherwise they
 * would follow the noise. */
#define WORTH_MOVING 0.002

/* New centres replace the old ones only if they leave at most this share of the error. */
#define WORTH_CHANGING 0.98

typedef enum {
  COLORS,
  LABELS,
} Output;

typedef struct {
  gint clusters, iterations, attempts;
  Output output;
} Settings;

typedef struct {
  GstCLClusters clusters;
  gint n_clusters;
  gdouble usual_error; /* when new centres were last looked for */
} State;

static GType gst_cl_kmeans_output_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLKmeansOutput, gst_cl_kmeans_output, G_DEFINE_ENUM_VALUE (COLORS, "colors"),
    G_DEFINE_ENUM_VALUE (LABELS, "labels"))

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, clusters, "Number of clusters", 1, GST_CL_MAX_CLUSTERS, 8),
  GST_CL_INT (Settings, iterations, "Most times that the centres move in a frame", 1, 1000, 10),
  GST_CL_INT (Settings, attempts, "Sets of starting centres to try for a new scene", 1, 64, 8),
  GST_CL_ENUM (Settings, output, "Each pixel's cluster as its colour, or as its label in GRAY8",
      gst_cl_kmeans_output_get_type, COLORS),
  { NULL },
};

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  if (((const Settings *) settings)->output == LABELS)
    *output = gst_cl_format_as_grey (inputs);
  return TRUE;
}

static gint
darkest_first (gconstpointer a, gconstpointer b, gpointer unused)
{
  const gfloat *first = ((const GstCLCentre *) a)->color,
               *second = ((const GstCLCentre *) b)->color;
  gfloat difference = first[0] + first[1] + first[2] - second[0] - second[1] - second[2];

  return (difference > 0) - (difference < 0);
}

static gfloat
distance (const GstCLCentre *a, const GstCLCentre *b)
{
  gfloat sum = 0;

  for (gint c = 0; c < 3; c++)
    sum += (a->color[c] - b->color[c]) * (a->color[c] - b->color[c]);
  return sum;
}

/* Puts each centre of @found in the place of an old one, the closest pair first. */
static void
take_over_labels (GstCLClusters *old, const GstCLClusters *found, gint count)
{
  gboolean is_replaced[GST_CL_MAX_CLUSTERS] = { 0 }, is_placed[GST_CL_MAX_CLUSTERS] = { 0 };

  for (gint pair = 0; pair < count; pair++) {
    gfloat least = INFINITY;
    gint label = 0, chosen = 0;

    for (gint i = 0; i < count; i++) {
      for (gint j = 0; j < count && !is_replaced[i]; j++) {
        if (!is_placed[j] && distance (&old->centres[i], &found->centres[j]) < least) {
          least = distance (&old->centres[i], &found->centres[j]);
          label = i;
          chosen = j;
        }
      }
    }
    old->centres[label] = found->centres[chosen];
    is_replaced[label] = is_placed[chosen] = TRUE;
  }
  old->error = found->error;
}

static GstCLClusters
search (const GstCLClustering *clustering, const Settings *settings)
{
  g_autofree GstCLClusters *attempts = g_new0 (GstCLClusters, settings->attempts);
  const GstCLClusters *best = attempts;

  gst_cl_clustering_seed (clustering, attempts, settings->attempts);
  gst_cl_clustering_fit (clustering, attempts, settings->attempts, settings->iterations, 0);
  for (gint i = 1; i < settings->attempts; i++)
    best = attempts[i].error < best->error ? &attempts[i] : best;
  return *best;
}

static gint
count_empty (const GstCLClusters *clusters, gint n_clusters)
{
  gint count = 0;

  for (gint k = 0; k < n_clusters; k++)
    count += clusters->centres[k].count == 0;
  return count;
}

static void
update (State *state, const GstCLClustering *clustering, const Settings *settings)
{
  GstCLClusters *clusters = &state->clusters;

  if (gst_cl_job_is_first (clustering->job) || state->n_clusters != settings->clusters) {
    *clusters = search (clustering, settings);
    g_qsort_with_data (
        clusters->centres, settings->clusters, sizeof (GstCLCentre), darkest_first, NULL);
    state->n_clusters = settings->clusters;
  } else {
    GstCLClusters before = *clusters;

    gst_cl_clustering_fit (clustering, clusters, 1, settings->iterations, WORTH_MOVING);

    /* The 1 keeps a flat picture's noise from counting. */
    gdouble change = (clusters->first_error + 1) / (state->usual_error + 1);

    if (change < SCENE_CHANGE && change > 1 / SCENE_CHANGE &&
        count_empty (clusters, settings->clusters) <= count_empty (&before, settings->clusters))
      return;

    GstCLClusters found = search (clustering, settings);

    if (found.error < WORTH_CHANGING * clusters->error) {
      take_over_labels (&before, &found, settings->clusters);
      *clusters = before;
    }
  }
  state->usual_error = clusters->error;
}

static void
publish (const GstCLClustering *clustering, const GstCLClusters *clusters,
    const GstVideoFormatInfo *info)
{
  GstCLCluster *items = g_new (GstCLCluster, clustering->n_clusters);
  gint place[3] = { 0 };

  for (gint c = 0; c < 3 && info->n_components > 1; c++)
    place[c] = (gint) info->poffset[c] - clustering->first_color;
  for (gint k = 0; k < clustering->n_clusters; k++) {
    const GstCLCentre *centre = &clusters->centres[k];

    items[k] = (GstCLCluster){ centre->color[place[0]], centre->color[place[1]],
      centre->color[place[2]], (gfloat) centre->count / (gfloat) clustering->n_samples,
      (gfloat) (centre->error / MAX (centre->count, 1)) };
  }
  gst_cl_job_publish (clustering->job, GST_CL_RESULT_CLUSTERS,
      g_bytes_new_take (items, clustering->n_clusters * sizeof *items), NULL);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  const GstCLImage *input = gst_cl_job_input (job);
  GstCLFormat format = input->format;

  if (gst_cl_format_is_yuv (&format) || input->planes[0].channels == 3)
    format = gst_cl_format_with_video (&format, GST_VIDEO_FORMAT_RGBx);

  const GstVideoFormatInfo *info = gst_video_format_get_info (format.video);
  const GstCLImage *source = gst_cl_job_image_as (job, input, &format);
  const GstCLImage *target =
      settings->output == LABELS ? gst_cl_job_output (job) : gst_cl_job_output_as (job, &format);
  GstCLClustering clustering = { job, source->planes, target->planes,
    (gint) MIN (info->poffset[GST_VIDEO_COMP_R], info->poffset[GST_VIDEO_COMP_B]),
    settings->clusters };

  gst_cl_clustering_sample (&clustering);
  update (state, &clustering, settings);
  gst_cl_clustering_paint (&clustering, &state->clusters, settings->output == LABELS);
  publish (&clustering, &state->clusters, info);
}

const GstCLElementInfo gst_cl_kmeans = {
  .name = "clkmeans",
  .title = "k-means segmentation",
  .klass = "Filter/Effect/Video",
  .description = "Splits a picture into clusters of like colour",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .flags = GST_CL_SETS_FORMAT,
  .describe_output = describe_output,
  .run = run,
};
