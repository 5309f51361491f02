/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding faces where a miss is worse than a false alarm. Beside the finder's faces it reports
 * small and tilted ones and close-ups, and as doubtful those that fall short of its thresholds. */
#pragma once

#include "gstcltracker.h"

#include <gst/face/gstclfacefinder.h>

/* Returns a GArray of GstCLSighting. @max_tilt is in degrees, and applies only to a cascade. */
GArray *gst_cl_look_out (
    GstCLFaceFinder *finder, GstCLJob *job, const GstCLFaceSettings *settings, gdouble max_tilt);
