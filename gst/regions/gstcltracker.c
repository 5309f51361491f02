/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each track is an alpha-beta filter whose gain rises with the surprise, so that a box at rest
 * stands still and a moving one does not lag. The closest pairs of track and sighting join first.
 */
#include "gstcltracker.h"

#include <math.h>
#include <stdlib.h>

/* The rate at which the settings' smoothing applies, and that of frames without times. */
#define USUAL_RATE 30.0

/* Detectors jitter by about this share of a box's size. */
#define JITTER 0.15

/* No single jump may set the speed, as it may be the detector's and not the object's. */
#define MAX_SPEED_GAIN 0.6

/* The reach of a track grows by this much for each second without a sighting, up to a limit. */
#define REACH_GROWTH 2.0
#define MAX_REACH 2.0

/* A track takes no box that is more than this many times larger or smaller. */
#define MAX_GROWTH 3.0

/* The same for a doubtful sighting, and its reach in box sizes. */
#define DOUBTFUL_GROWTH 1.6
#define DOUBTFUL_REACH 0.5

/* A new box that shares this much of itself or of a tracked one must last before it gets an id. */
#define DOUBLE_OVERLAP 0.6
#define DOUBLE_SIGHTINGS 3

typedef struct {
  gdouble cost;
  guint track, sighting;
} Pair;

/* A track in the order of x, which keeps thousands of blobs from taking quadratic time. */
typedef struct {
  gdouble x;
  guint track;
} Place;

static GstCLTrack *
nth_track (const GstCLTracker *self, guint index)
{
  return &g_array_index (self->tracks, GstCLTrack, index);
}

static GstCLBox
to_box (const GstVideoRectangle *box)
{
  return (GstCLBox){ box->x + box->w / 2.0, box->y + box->h / 2.0, box->w, box->h };
}

static gdouble
size_of (const GstCLBox *box)
{
  return MAX ((box->width + box->height) / 2, 1);
}

/* In sizes of the boxes. */
static gdouble
distance (const GstCLBox *a, const GstCLBox *b)
{
  gdouble across = a->x - b->x, down = a->y - b->y;

  return sqrt (across * across + down * down) / MAX (size_of (a), size_of (b));
}

static gdouble
growth (const GstCLBox *a, const GstCLBox *b)
{
  return MAX (size_of (a), size_of (b)) / MIN (size_of (a), size_of (b));
}

static gdouble
shared_length (gdouble apart, gdouble a, gdouble b)
{
  return CLAMP ((a + b) / 2 - fabs (apart), 0, MIN (a, b));
}

static gboolean
is_double (const GstCLBox *a, const GstCLBox *b)
{
  return shared_length (a->x - b->x, a->width, b->width) *
      shared_length (a->y - b->y, a->height, b->height) >
      DOUBLE_OVERLAP * MIN (a->width * a->height, b->width * b->height);
}

void
gst_cl_track_clear_params (GstCLTrack *self)
{
  g_clear_list (&self->params, (GDestroyNotify) gst_structure_free);
}

void
gst_cl_tracker_clear (GstCLTracker *self)
{
  for (guint i = 0; self->tracks && i < self->tracks->len; i++)
    gst_cl_track_clear_params (nth_track (self, i));
  g_clear_pointer (&self->tracks, g_array_unref);
}

static void
scale_box (GstCLBox *box, gdouble across, gdouble down)
{
  *box = (GstCLBox){ box->x * across, box->y * down, box->width * across, box->height * down };
}

/* Tracks last through a change of format, which is how streams adapt, but not through a seek. */
static void
restart (GstCLTracker *self, const GstCLFormat *format)
{
  if (gst_cl_format_is_equal (format, &self->format))
    gst_cl_tracker_clear (self);
  if (!self->tracks)
    self->tracks = g_array_new (FALSE, FALSE, sizeof (GstCLTrack));

  for (guint i = 0; i < self->tracks->len; i++) {
    GstCLTrack *track = nth_track (self, i);
    gdouble across = (gdouble) format->width / self->format.width;
    gdouble down = (gdouble) format->height / self->format.height;

    scale_box (&track->box, across, down);
    scale_box (&track->seen, across, down);
    track->x_speed *= across;
    track->y_speed *= down;
    gst_cl_track_clear_params (track);
  }
  self->format = *format;
}

static void
advance (GstCLTracker *self, GstClockTime time)
{
  gdouble seconds = 1 / USUAL_RATE;

  if (GST_CLOCK_TIME_IS_VALID (time) && GST_CLOCK_TIME_IS_VALID (self->time) && time != self->time)
    seconds = fabs ((gdouble) GST_CLOCK_DIFF (self->time, time)) / GST_SECOND;
  self->time = time;

  for (guint i = 0; i < self->tracks->len; i++) {
    GstCLTrack *track = nth_track (self, i);

    track->sighting = -1;
    track->box.x += track->x_speed * seconds;
    track->box.y += track->y_speed * seconds;
    track->unseen += seconds;
    track->missing += seconds;
    track->unseen_frames++;
  }
}

/* Compares Pairs or Places. GLib's sort is stable. */
static gint
compare_first_doubles (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

/* Each track is listed where it is expected, and where it was last seen. */
static GArray *
list_places (const GstCLTracker *self)
{
  GArray *places = g_array_sized_new (FALSE, FALSE, sizeof (Place), 2 * self->tracks->len);

  for (guint i = 0; i < self->tracks->len; i++) {
    Place both[] = { { nth_track (self, i)->box.x, i }, { nth_track (self, i)->seen.x, i } };

    g_array_append_vals (places, both, both[0].x == both[1].x ? 1 : 2);
  }
  g_array_sort (places, compare_first_doubles);
  return places;
}

static guint
first_place_from (const GArray *places, gdouble x)
{
  guint low = 0, high = places->len;

  while (low < high) {
    guint middle = (low + high) / 2;

    if (g_array_index (places, Place, middle).x < x)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* A quick test that rules out most pairs. */
static gboolean
is_far (const GstCLBox *a, const GstCLBox *b, gdouble max_distance)
{
  gdouble reach = MAX_REACH * max_distance * MAX (size_of (a), size_of (b));

  return MAX (fabs (a->x - b->x), fabs (a->y - b->y)) > reach;
}

/* Negative if they cannot be the same thing. */
static gdouble
cost_of (const GstCLTrack *track, const GstCLSighting *sighting, gdouble max_distance)
{
  GstCLBox box = to_box (&sighting->box);
  gdouble ratio = growth (&track->box, &box);

  if (track->type != sighting->type ||
      ratio > (sighting->is_doubtful ? DOUBTFUL_GROWTH : MAX_GROWTH))
    return -1;

  gdouble reach = max_distance * MIN (1 + REACH_GROWTH * track->unseen, MAX_REACH);
  gdouble from_seen = distance (&track->seen, &box);
  gdouble from_expected = sighting->is_repeat ? from_seen : distance (&track->box, &box);

  if (MIN (from_seen, from_expected) > (sighting->is_doubtful ? DOUBTFUL_REACH : reach))
    return -1;
  /* Where two are equally near, the one that was there just now is the likelier. */
  return from_expected + log (ratio) + MIN (track->missing, 1) + (track->id ? 0 : JITTER);
}

/* Sets the sighting of each track that has one, and marks those in @is_taken. */
static void
match (GstCLTracker *self, const GArray *places, const GstCLSighting *sightings, guint n_sightings,
    gdouble max_distance, gboolean *is_taken)
{
  g_autoptr (GArray) pairs = g_array_new (FALSE, FALSE, sizeof (Pair));

  for (guint i = 0; i < n_sightings; i++) {
    GstCLBox box = to_box (&sightings[i].box);
    gdouble reach = MAX_REACH * max_distance * MAX_GROWTH * size_of (&box);
    guint end = first_place_from (places, box.x + reach + 1);

    for (guint place = first_place_from (places, box.x - reach); place < end; place++) {
      Pair pair = { .track = g_array_index (places, Place, place).track, .sighting = i };
      const GstCLTrack *track = nth_track (self, pair.track);

      if (is_far (&track->box, &box, max_distance) && is_far (&track->seen, &box, max_distance))
        continue;
      pair.cost = cost_of (track, &sightings[i], max_distance);
      if (pair.cost >= 0)
        g_array_append_val (pairs, pair);
    }
  }

  g_array_sort (pairs, compare_first_doubles);
  for (guint i = 0; i < pairs->len; i++) {
    const Pair *pair = &g_array_index (pairs, Pair, i);
    GstCLTrack *track = nth_track (self, pair->track);

    if (track->sighting < 0 && !is_taken[pair->sighting]) {
      track->sighting = (gint) pair->sighting;
      is_taken[pair->sighting] = TRUE;
    }
  }
}

/* The share of a @surprise, in box sizes, that a track accepts. */
static gdouble
gain_for (gdouble surprise, gdouble smoothing)
{
  return 1 - smoothing * exp (-(surprise / JITTER) * (surprise / JITTER));
}

static void
correct (GstCLTrack *track, const GstCLBox *seen, gdouble smoothing)
{
  GstCLBox *box = &track->box;
  gdouble kept = pow (smoothing, track->unseen * USUAL_RATE);
  gdouble gain = gain_for (distance (box, seen), kept);
  gdouble size_gain = gain_for ((growth (box, seen) - 1) / 2, kept);
  gdouble speed_gain = MIN (gain * gain / (2 - gain), MAX_SPEED_GAIN);
  gdouble seconds = MAX (track->unseen, 1 / (8 * USUAL_RATE));

  track->x_speed += speed_gain * (seen->x - box->x) / seconds;
  track->y_speed += speed_gain * (seen->y - box->y) / seconds;
  box->x += gain * (seen->x - box->x);
  box->y += gain * (seen->y - box->y);
  box->width += size_gain * (seen->width - box->width);
  box->height += size_gain * (seen->height - box->height);

  track->seen = *seen;
  track->n_sightings++;
  track->unseen = 0;
  track->unseen_frames = 0;
}

static gint
next_id (GstCLTracker *self)
{
  self->last_id = self->last_id % G_MAXINT + 1;
  return self->last_id;
}

static gboolean
doubles_a_track (const GstCLTracker *self, const GArray *places, const GstCLTrack *added)
{
  gdouble reach = MAX_GROWTH * size_of (&added->box);
  guint end = first_place_from (places, added->box.x + reach);

  for (guint place = first_place_from (places, added->box.x - reach); place < end; place++) {
    const GstCLTrack *track = nth_track (self, g_array_index (places, Place, place).track);

    if (track->sighting >= 0 && track->type == added->type && is_double (&track->box, &added->box))
      return TRUE;
  }
  return FALSE;
}

static void
drop_lost (GstCLTracker *self, gdouble max_gap)
{
  /* Times are rounded to nanoseconds, and in containers to milliseconds. */
  const gdouble slack = 0.001;
  guint kept = 0;

  for (guint i = 0; i < self->tracks->len; i++) {
    GstCLTrack *track = nth_track (self, i);

    if (track->sighting >= 0 || (max_gap > 0 && track->missing <= max_gap + slack))
      *nth_track (self, kept++) = *track;
    else
      gst_cl_track_clear_params (track);
  }
  g_array_set_size (self->tracks, kept);
}

void
gst_cl_tracker_update (GstCLTracker *self, GstCLJob *job, const GstCLTrackerSettings *settings,
    const GstCLSighting *sightings, guint n_sightings)
{
  if (gst_cl_job_is_first (job) || !self->tracks)
    restart (self, gst_cl_job_get_input_format (job, 0));
  advance (self, GST_BUFFER_PTS (gst_cl_job_get_input_buffer (job)));

  g_autoptr (GArray) places = list_places (self);
  g_autofree gboolean *is_taken = g_new0 (gboolean, n_sightings);

  match (self, places, sightings, n_sightings, settings->max_distance, is_taken);
  for (guint i = 0; i < self->tracks->len; i++) {
    GstCLTrack *track = nth_track (self, i);

    if (track->sighting < 0) {
      track->n_sightings = 0;
      continue;
    }

    GstCLBox box = to_box (&sightings[track->sighting].box);

    track->missing = 0;
    if (!sightings[track->sighting].is_repeat)
      correct (track, &box, settings->smoothing);
    if (!track->id && track->n_sightings >= DOUBLE_SIGHTINGS)
      track->id = next_id (self);
  }

  for (guint i = 0; i < n_sightings; i++) {
    if (is_taken[i] || sightings[i].is_doubtful)
      continue;

    GstCLBox box = to_box (&sightings[i].box);
    GstCLTrack added = {
      .type = sightings[i].type, .sighting = (gint) i, .box = box, .seen = box, .n_sightings = 1
    };

    added.id = doubles_a_track (self, places, &added) ? 0 : next_id (self);
    g_array_append_val (self->tracks, added);
  }
  drop_lost (self, settings->max_gap);
}
