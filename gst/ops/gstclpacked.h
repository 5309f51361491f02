/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures with whole pixels in one plane: grey, or packed RGB. */
#pragma once

#include <gst/cl/cl.h>

/* @format itself if it is RGB, else an RGB format that has all that it holds. */
GstCLFormat gst_cl_format_as_rgb (const GstCLFormat *format);

/* GRAY8 over the full range. */
GstCLFormat gst_cl_format_as_grey (const GstCLFormat *format);

/* The .describe_output of an element that gives that. */
gboolean gst_cl_describe_grey (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error);

/* The output as that, whichever format downstream has asked for. */
const GstCLPlane *gst_cl_job_grey_output (GstCLJob *job);

/* PIXEL_SIZE, and the OFFSETS of red, green and blue in a pixel. In grey all three are 0. */
void gst_cl_kernel_define_rgb (GstCLKernel *kernel, const GstCLFormat *format);

/* Runs a kernel that has FOR_EACH_PAIR (x, y, target). @pixel_size is the largest that it reads or
 * writes. */
void gst_cl_kernel_run_pairs (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint pixel_size);
