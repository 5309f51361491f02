/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Working memory whose rows kernels may overrun, which spares them a case for the last vector. */
#pragma once

#include <gst/cl/cl.h>

/* Two vectors of 16 lanes. */
#define GST_CL_SPARE_COLUMNS 32

static inline GstCLPlane
gst_cl_job_roomy_plane (GstCLJob *job, gint width, gint height, GstCLType type)
{
  GstCLPlane plane = *gst_cl_job_scratch_plane (job, width + GST_CL_SPARE_COLUMNS, height, 1, type);

  plane.width = width;
  return plane;
}
