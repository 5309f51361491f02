/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Following boxes from frame to frame, by their places and sizes. */
#pragma once

#include <gst/cl/gstcljob.h>

typedef struct {
  GstVideoRectangle box;
  GQuark type; /* a track keeps to one */
  gboolean is_repeat; /* of an earlier sighting, as this frame was not searched */
  gboolean is_doubtful; /* it may only keep up a track that is right there */
} GstCLSighting;

/* By its centre. */
typedef struct {
  gdouble x, y, width, height;
} GstCLBox;

typedef struct {
  gint id; /* from 1 on; 0 while it may be a second box around what another track follows */
  GQuark type;
  gint sighting; /* its index in this frame, or -1 */

  GstCLBox box; /* steadied, and moved on to this frame */
  GstCLBox seen; /* the last sighting as it came */
  gdouble x_speed, y_speed; /* pixels a second */

  guint n_sightings; /* in a row */
  guint unseen_frames;
  gdouble unseen; /* seconds since the last sighting, not counting repeats */
  gdouble missing; /* and counting them */

  GList *params; /* of GstStructure: the element's to set, and freed with the track */
} GstCLTrack;

typedef struct {
  gdouble max_gap; /* seconds */
  gdouble max_distance; /* from where a box is expected, in box sizes */
  gdouble smoothing; /* 0 to 1 */
} GstCLTrackerSettings;

#define GST_CL_TRACKER_DISTANCE 1.0
#define GST_CL_TRACKER_SMOOTHING 0.7

/* A part of an element's state, and like that zeroed at first. */
typedef struct {
  GArray *tracks; /* of GstCLTrack, the oldest first */
  gint last_id;
  GstCLFormat format;
  GstClockTime time;
} GstCLTracker;

/* Moves on to the job's frame, after which each sighting that is not doubtful has a track. */
void gst_cl_tracker_update (GstCLTracker *self, GstCLJob *job, const GstCLTrackerSettings *settings,
    const GstCLSighting *sightings, guint n_sightings);

void gst_cl_tracker_clear (GstCLTracker *self);

void gst_cl_track_clear_params (GstCLTrack *self);
