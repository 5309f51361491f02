/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes the minima and maxima that find medians, as OpenCL C. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

/* kernels/filter/median-network.cl, for @rows windows of @size by @size below one another. */
GstCLSource *gst_cl_write_median_network (gint size, gint rows);

G_END_DECLS
