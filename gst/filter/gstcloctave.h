/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One step between the levels of a Gaussian pyramid, on planar images of one format. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

/* @format at half its size, rounded up. */
GstCLFormat gst_cl_format_halve (const GstCLFormat *format);

/* Exactly OpenCV's pyrDown, and pyrUp. The small image is the large one's format, halved. */
void gst_cl_pyramid_down (GstCLJob *job, const GstCLImage *large, const GstCLImage *small);
void gst_cl_pyramid_up (GstCLJob *job, const GstCLImage *small, const GstCLImage *large);

G_END_DECLS
