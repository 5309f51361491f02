/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllookout.h"

#include "gstcltilt.h"

#include <gst/face/gstclgroup.h>
#include <string.h>

/* What a doubtful face needs: in place of min-neighbors, and as a share of score-threshold. */
#define DOUBTFUL_NEIGHBORS 1
#define DOUBTFUL_SCORE 0.5

#define FACES_IN_A_GROUP 2

/* YuNet knows faces of about 10 to 450 pixels, and gives a larger one too small a box or none. So
 * it also sees copies, each up to this many times smaller, down to one that no face can outgrow. */
#define CLOSE_UP_STEP 12
#define CLOSE_UP_SIZE 320

void
gst_cl_lookout_prepare (
    GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt)
{
  gst_cl_face_finder_prepare (&self->finder, job, settings);
  if (self->finder.search && max_tilt > 0)
    gst_cl_face_finder_prepare (&self->for_tilts, job, settings);
  else
    gst_cl_face_finder_clear (&self->for_tilts);
}

static void
add_sighting (GArray *sightings, const GstVideoRectangle *box, gboolean is_doubtful)
{
  GstCLSighting sighting = { .box = *box, .is_doubtful = is_doubtful };

  g_array_append_val (sightings, sighting);
}

static gboolean
holds (const GArray *boxes, const GstVideoRectangle *box)
{
  for (guint i = 0; i < boxes->len; i++) {
    if (memcmp (&g_array_index (boxes, GstVideoRectangle, i), box, sizeof *box) == 0)
      return TRUE;
  }
  return FALSE;
}

/* Grouping keeps a box inside another only if it has as many hits or more. With several such, the
 * outer one is a group of people that happens to look like a face. */
static gboolean
is_around_faces (const GArray *boxes, const GstVideoRectangle *outer)
{
  guint count = 0;

  for (guint i = 0; i < boxes->len; i++) {
    const GstVideoRectangle *box = &g_array_index (boxes, GstVideoRectangle, i);

    count += box != outer && box->x >= outer->x && box->y >= outer->y &&
        box->x + box->w <= outer->x + outer->w && box->y + box->h <= outer->y + outer->h;
  }
  return count >= FACES_IN_A_GROUP;
}

/* The hits from all angles are grouped together, so a face between two of them counts on both. */
static void
group_hits (const GArray *hits, guint min_neighbors, GArray *sightings)
{
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));

  for (guint i = 0; i < hits->len; i++)
    g_array_append_val (boxes, g_array_index (hits, GstCLFace, i).box);

  g_autoptr (GArray) sure = gst_cl_group_boxes (boxes, min_neighbors);

  for (guint i = 0; i < sure->len; i++) {
    const GstVideoRectangle *box = &g_array_index (sure, GstVideoRectangle, i);

    add_sighting (
        sightings, box, min_neighbors > DOUBTFUL_NEIGHBORS && is_around_faces (sure, box));
  }
  if (min_neighbors <= DOUBTFUL_NEIGHBORS)
    return;

  g_autoptr (GArray) all = gst_cl_group_boxes (boxes, DOUBTFUL_NEIGHBORS);

  for (guint i = 0; i < all->len; i++) {
    const GstVideoRectangle *box = &g_array_index (all, GstVideoRectangle, i);

    if (!holds (sure, box))
      add_sighting (sightings, box, TRUE);
  }
}

static void
search_by_cascade (GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings,
    gdouble max_tilt, GArray *sightings)
{
  GstCLFaceSettings lenient = *settings;

  lenient.min_neighbors = 0;

  g_autoptr (GArray) hits = gst_cl_face_finder_find (&self->finder, job, &lenient);

  if (self->for_tilts.search)
    gst_cl_find_tilted_faces (self->for_tilts.search, job, &lenient, max_tilt, hits);
  group_hits (hits, settings->min_neighbors, sightings);
}

static void
search_by_model (
    GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings, GArray *sightings)
{
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);
  GstCLFaceSettings lenient = *settings;
  gint size = MAX (format->width, format->height);

  lenient.score_threshold *= DOUBTFUL_SCORE;
  size = settings->max_working_size ? MIN (size, settings->max_working_size) : size;
  do {
    lenient.max_working_size = size;

    g_autoptr (GArray) faces = gst_cl_face_finder_find (&self->finder, job, &lenient);

    for (guint i = 0; i < faces->len; i++) {
      const GstCLFace *face = &g_array_index (faces, GstCLFace, i);

      add_sighting (sightings, &face->box, face->score < settings->score_threshold);
    }
    size = MAX (size / CLOSE_UP_STEP, CLOSE_UP_SIZE);
  } while (size < lenient.max_working_size);
}

GArray *
gst_cl_lookout_search (
    GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt)
{
  GArray *sightings = g_array_new (FALSE, FALSE, sizeof (GstCLSighting));

  if (self->finder.yunet)
    search_by_model (self, job, settings, sightings);
  else
    search_by_cascade (self, job, settings, max_tilt, sightings);
  return sightings;
}

void
gst_cl_lookout_clear (GstCLLookout *self)
{
  gst_cl_face_finder_clear (&self->finder);
  gst_cl_face_finder_clear (&self->for_tilts);
}
