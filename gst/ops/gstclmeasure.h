/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mean, deviation and extremes of a plane. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_MAX_MEASURED 4

/* Measures each channel of each plane, of bytes or f32, and waits. Names are left as they are. */
void gst_cl_measure_image (
    GstCLJob *job, const GstCLImage *image, GstCLStatistics statistics[][GST_CL_MAX_MEASURED]);

/* The same for one plane. */
void gst_cl_measure (GstCLJob *job, const GstCLPlane *plane, GstCLStatistics *statistics);
