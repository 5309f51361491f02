/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host's side of kernels/features/gradient.h. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_APERTURE(Settings) \
  GST_CL_UINT (Settings, aperture, "Size of the Sobel filter: 3, 5 or 7", 3, 7, 3)

/* Planes that strips fill have a width that is a multiple of this, so that no vector is cut. */
#define GST_CL_STRIP_ALIGNMENT 32

/* What the kernels' derivatives are divided by. Fails the job if there is no such aperture. */
gint gst_cl_gradient_get_divisor (GstCLJob *job, guint aperture);

/* Runs a kernel in which a cell is LANES x ROWS values of @target. */
void gst_cl_kernel_run_strips (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint gpu_lanes, gint cpu_lanes);

/* For elements whose output is grey, or a matrix of one channel. */
gboolean gst_cl_describe_grey (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error);
