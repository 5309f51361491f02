/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cltrack
 *
 * Gives each ROI a lasting id, from 1 on, and a steadied box. A region that goes missing is carried
 * on along its path for up to max-gap, and so is one in the frames that clfacedetect's interval
 * skips. It goes by places and sizes and never reads the picture, so things that stay hidden for
 * longer get new ids. The "cltrack" message lists each frame's regions.
 *
 * gst-launch-1.0 v4l2src ! clfacedetect display=false interval=3 ! cltrack ! cloverlay !
 * videoconvert ! autovideosink
 */
#include "gstcltracker.h"

#include <gst/cl/cl.h>
#include <gst/ops/gstclroi.h>
#include <math.h>

typedef struct {
  GstCLTrackerSettings tracker;
  const gchar *roi_type;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (GstCLTrackerSettings, max_gap,
      "Seconds for which a missing region is carried on and keeps its id", 0, 60, 0.5),
  GST_CL_DOUBLE (GstCLTrackerSettings, max_distance,
      "How far a region may be from where it is expected, as a multiple of its size", 0, 100,
      GST_CL_TRACKER_DISTANCE),
  GST_CL_DOUBLE (GstCLTrackerSettings, smoothing,
      "How strongly boxes are steadied (0 leaves them as they come)", 0, 0.99,
      GST_CL_TRACKER_SMOOTHING),
  GST_CL_STRING (Settings, roi_type, "Track only regions of this type", NULL),
  { NULL },
};

static GList *
copy_params (GList *params)
{
  GList *copies = NULL;

  for (GList *item = params; item; item = item->next)
    copies = g_list_append (copies, gst_structure_copy (item->data));
  return copies;
}

static gboolean
follow_track (gconstpointer data, gdouble *x, gdouble *y)
{
  const GstCLTrack *track = data;

  *x += track->box.x - track->seen.x;
  *y += track->box.y - track->seen.y;
  return TRUE;
}

/* Returns FALSE if the track has left the frame. */
static gboolean
get_box (const GstCLTrack *track, const GstCLFormat *format, GstVideoRectangle *box)
{
  /* The size is rounded on its own, or it would flicker as the box moves. */
  gdouble width = round (track->box.width), height = round (track->box.height);
  gdouble left = round (track->box.x - width / 2), top = round (track->box.y - height / 2);

  box->x = (gint) CLAMP (left, 0, format->width);
  box->y = (gint) CLAMP (top, 0, format->height);
  box->w = (gint) CLAMP (left + width, 0, format->width) - box->x;
  box->h = (gint) CLAMP (top + height, 0, format->height) - box->y;
  return box->w > 0 && box->h > 0;
}

/* Changes the track's ROI among @rois, or adds one to @buffer. Returns it, or NULL for none. */
static GstVideoRegionOfInterestMeta *
apply_track (GstCLTrack *track, const GstCLFormat *format, GstBuffer *buffer, GPtrArray *rois)
{
  GstVideoRegionOfInterestMeta *roi;
  GstVideoRectangle box;
  gboolean is_in_frame = get_box (track, format, &box);

  if (track->sighting >= 0) {
    roi = g_ptr_array_index (rois, track->sighting);
    gst_cl_track_clear_params (track);
    track->params = copy_params (roi->params);
  } else if (is_in_frame && track->id) {
    roi = gst_buffer_add_video_region_of_interest_meta_id (buffer, track->type, 0, 0, 0, 0);
    roi->params = copy_params (track->params);
  } else {
    return NULL;
  }

  roi->id = track->id;
  if (!is_in_frame)
    return roi;
  roi->x = box.x;
  roi->y = box.y;
  roi->w = box.w;
  roi->h = box.h;
  if (track->unseen_frames > 0) {
    GList *as_seen = g_steal_pointer (&roi->params);

    for (GList *item = as_seen; item; item = item->next) {
      gst_video_region_of_interest_meta_add_param (
          roi, gst_cl_move_parameters (&(GstCLMove){ follow_track, track }, item->data));
    }
    g_list_free_full (as_seen, (GDestroyNotify) gst_structure_free);
    gst_cl_roi_set_carried (roi, track->unseen_frames);
  }
  return roi;
}

static void
list_roi (GValue *list, GstVideoRegionOfInterestMeta *roi)
{
  GValue value = G_VALUE_INIT;

  g_value_take_boxed (g_value_init (&value, GST_TYPE_STRUCTURE),
      gst_structure_new ("region", "id", G_TYPE_INT, roi->id, "type", G_TYPE_STRING,
          g_quark_to_string (roi->roi_type), "x", G_TYPE_UINT, roi->x, "y", G_TYPE_UINT, roi->y,
          "width", G_TYPE_UINT, roi->w, "height", G_TYPE_UINT, roi->h, "carried", G_TYPE_UINT,
          gst_cl_roi_get_carried (roi), NULL));
  gst_value_list_append_and_take_value (list, &value);
}

/* Keeps parts, such as a face's eyes, tied to a region whose id has changed. */
static void
follow_parents (GstBuffer *buffer, GHashTable *new_ids)
{
  GstVideoRegionOfInterestMeta *roi;
  gpointer state = NULL, id;

  while ((roi = gst_cl_roi_iterate (buffer, NULL, &state))) {
    if (g_hash_table_lookup_extended (new_ids, GINT_TO_POINTER (roi->parent_id), NULL, &id))
      roi->parent_id = GPOINTER_TO_INT (id);
  }
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLTracker *tracker = gst_cl_job_get_state (job);
  GstBuffer *buffer = gst_cl_job_get_output_buffer (job);
  g_autoptr (GPtrArray) rois = g_ptr_array_new ();
  g_autoptr (GArray) sightings = g_array_new (FALSE, FALSE, sizeof (GstCLSighting));
  GstVideoRegionOfInterestMeta *roi;
  gpointer state = NULL;

  while ((roi = gst_cl_roi_iterate (buffer, settings->roi_type, &state))) {
    GstCLSighting sighting = { gst_cl_roi_get_box (roi), roi->roi_type,
      gst_cl_roi_get_carried (roi) > 0 };

    g_ptr_array_add (rois, roi);
    g_array_append_val (sightings, sighting);
  }
  gst_cl_tracker_update (
      tracker, job, &settings->tracker, (GstCLSighting *) sightings->data, sightings->len);

  g_autoptr (GHashTable) new_ids = g_hash_table_new (NULL, NULL);
  GstStructure *message = gst_structure_new_empty ("cltrack");
  GValue list = G_VALUE_INIT;

  gst_value_list_init (&list, tracker->tracks->len);
  for (guint i = 0; i < tracker->tracks->len; i++) {
    GstCLTrack *track = &g_array_index (tracker->tracks, GstCLTrack, i);

    roi = track->sighting >= 0 ? g_ptr_array_index (rois, track->sighting) : NULL;
    if (roi && roi->id > 0)
      g_hash_table_insert (new_ids, GINT_TO_POINTER (roi->id), GINT_TO_POINTER (track->id));
    roi = apply_track (track, gst_cl_job_get_output_format (job), buffer, rois);
    if (roi && roi->id)
      list_roi (&list, roi);
  }
  follow_parents (buffer, new_ids);
  gst_structure_take_value (message, "regions", &list);
  gst_cl_job_post (job, message);
}

const GstCLElementInfo gst_cl_track = {
  .name = "cltrack",
  .title = "Region tracker",
  .klass = "Filter/Analyzer/Video",
  .description = "Gives regions lasting ids and steady boxes, and carries them through short gaps",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLTracker),
  .clear_state = (GDestroyNotify) gst_cl_tracker_clear,
  .run = run,
};
