/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host's side of kernels/features/field.h. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_APERTURE(Settings) \
  GST_CL_UINT (Settings, aperture, "Size of the Sobel filter: 3, 5 or 7", 3, 7, 3)

/* What the kernels' derivatives are divided by. Fails the job if there is no such aperture. */
gint gst_cl_field_get_divisor (GstCLJob *job, guint aperture);

/* Each pixel of the result needs @window x @window values of the field. */
typedef struct {
  gint gpu_lanes, cpu_lanes;
  gint window;
  gsize value_size;
} GstCLField;

/* Adds the field as the last argument, and covers @width x @height pixels with tiles. */
void gst_cl_kernel_run_fields (
    GstCLJob *job, GstCLKernel *kernel, GstCLField field, gint width, gint height);
