/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding faces where a miss is worse than a false alarm. Beside the finder's faces it reports
 * tilted ones and close-ups, and as doubtful sightings those that fall short of its thresholds. */
#pragma once

#include "gstcltracker.h"

#include <gst/face/gstclfacefinder.h>

/* A part of an element's state, and like that zeroed at first. */
typedef struct {
  GstCLFaceFinder finder;
  GstCLFaceFinder for_tilts; /* loaded only with a cascade */
} GstCLLookout;

/* @max_tilt is in degrees, and applies only to a cascade. */
void gst_cl_lookout_prepare (
    GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt);

/* Returns a GArray of GstCLSighting. */
GArray *gst_cl_lookout_search (
    GstCLLookout *self, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt);

void gst_cl_lookout_clear (GstCLLookout *self);
