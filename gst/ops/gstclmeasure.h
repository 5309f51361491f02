/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The mean, deviation and extremes of a plane. */
#pragma once

#include <gst/cl/cl.h>
#include <gst/cl/gstclresultmeta.h>

/* Fills in all but the name of one entry of @statistics for each channel of @plane, which holds u8
 * or f32. A place is the first in reading order. Waits for the device. */
void gst_cl_measure (GstCLJob *job, const GstCLPlane *plane, GstCLStatistics *statistics);
