/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a filter has to know about the meaning of channels. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

/* What to add to each channel of plane @index, after a filter whose weights add up
 * to @gain. In a picture only brightness and colours get @delta: chroma is filtered as its distance
 * from grey, and alpha as its distance from opaque. */
void gst_cl_job_get_deltas (
    GstCLJob *job, gint index, gdouble gain, gdouble delta, gfloat deltas[4]);

/* @format itself if it is RGB of four bytes, else the one of those to convert it to. */
GstCLFormat gst_cl_format_with_four_bytes (const GstCLFormat *format);

G_END_DECLS
