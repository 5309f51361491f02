/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllookout.h"

#include "gstclsweep.h"

#include <gst/face/gstclgroup.h>

/* A doubtful face needs more hits than this, or this share of score-threshold. */
#define DOUBTFUL_HITS 4
#define DOUBTFUL_SCORE 0.5

/* A sweep tries about this many windows on a face for each that detectMultiScale tries. */
#define HITS_PER_NEIGHBOR 4

/* YuNet knows faces of about 10 to 450 pixels, and gives a larger one too small a box or none. So
 * it also sees copies, each up to this many times smaller, down to one that no face can outgrow. */
#define CLOSE_UP_STEP 12
#define CLOSE_UP_SIZE 320

static void
add_sighting (GArray *sightings, const GstVideoRectangle *box, gboolean is_doubtful)
{
  GstCLSighting sighting = { .box = *box, .is_doubtful = is_doubtful };

  g_array_append_val (sightings, sighting);
}

/* Adds one sighting for each cluster of the @suspects with over @least and up to @most hits. */
static void
add_suspects (
    GArray *sightings, const GArray *suspects, guint64 least, guint64 most, gboolean is_doubtful)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));

  for (guint i = 0; i < suspects->len; i++) {
    const GstCLSuspect *suspect = &g_array_index (suspects, GstCLSuspect, i);

    if (suspect->hits > least && suspect->hits <= most)
      g_array_append_val (boxes, suspect->box);
  }

  g_autoptr (GArray) clusters = gst_cl_cluster_boxes (boxes, 0);
  for (guint i = 0; i < clusters->len; i++)
    add_sighting (sightings, &g_array_index (clusters, GstCLBoxCluster, i).mean, is_doubtful);
}

static void
search_by_cascade (GstCLCascadeSearch *search, GstCLJob *job, const GstCLFaceSettings *settings,
    gdouble max_tilt, GArray *sightings)
{
  guint64 enough = (guint64) settings->min_neighbors * HITS_PER_NEIGHBOR;
  g_autoptr (GArray) suspects = gst_cl_sweep (search, job, settings, max_tilt, enough);

  add_suspects (sightings, suspects, enough, G_MAXUINT64, FALSE);
  add_suspects (sightings, suspects, DOUBTFUL_HITS, enough, TRUE);
}

static void
search_by_model (
    GstCLFaceFinder *finder, GstCLJob *job, const GstCLFaceSettings *settings, GArray *sightings)
{
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);
  GstCLFaceSettings lenient = *settings;
  gint size = MAX (format->width, format->height);

  lenient.score_threshold *= DOUBTFUL_SCORE;
  size = settings->max_working_size ? MIN (size, settings->max_working_size) : size;
  do {
    lenient.max_working_size = size;

    g_autoptr (GArray) faces = gst_cl_face_finder_find (finder, job, &lenient);

    for (guint i = 0; i < faces->len; i++) {
      const GstCLFace *face = &g_array_index (faces, GstCLFace, i);

      add_sighting (sightings, &face->box, face->score < settings->score_threshold);
    }
    size = MAX (size / CLOSE_UP_STEP, CLOSE_UP_SIZE);
  } while (size < lenient.max_working_size);
}

GArray *
gst_cl_look_out (
    GstCLFaceFinder *finder, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt)
{
  GArray *sightings = g_array_new (FALSE, FALSE, sizeof (GstCLSighting));

  if (finder->yunet)
    search_by_model (finder, job, settings, sightings);
  else if (finder->search)
    search_by_cascade (finder->search, job, settings, max_tilt, sightings);
  return sightings;
}
