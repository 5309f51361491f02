/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's model of a camera's lens. */
#pragma once

#include "gstclwarp.h"

/* Makes @warp undistort, given clremap's properties. Fails @job if they are wrong. */
void gst_cl_lens_describe (GstCLJob *job, GstCLNumbers camera, GstCLNumbers distortion,
    GstCLNumbers new_camera, GstCLWarp *warp);

/* A GstCLMoveFunc from output to input, for such a GstCLWarp. */
gboolean gst_cl_lens_look_up (gconstpointer data, gdouble *x, gdouble *y);
