/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures with whole pixels in one plane, which is how the colour elements work on them. */
#pragma once

#include <gst/cl/cl.h>

/* @format itself if it is RGB, else an RGB format that has all that it holds. */
GstCLFormat gst_cl_format_as_rgb (const GstCLFormat *format);

/* GRAY8 over the full range. */
GstCLFormat gst_cl_format_as_grey (const GstCLFormat *format);

/* The output as that, whichever format downstream has asked for. */
const GstCLPlane *gst_cl_job_grey_output (GstCLJob *job);

/* PIXEL_SIZE, and the OFFSETS of red, green and blue in a pixel. */
void gst_cl_kernel_define_rgb (GstCLKernel *kernel, const GstCLFormat *format);

/* Runs a kernel that has FOR_EACH_PAIR (x, y, target). @pixel_size is the largest that it reads or
 * writes. */
void gst_cl_kernel_run_pairs (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint pixel_size);
