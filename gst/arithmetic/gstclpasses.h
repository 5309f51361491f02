/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launches that cover pictures of one format, for work that treats each byte on its own. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_MAX_PASS_IMAGES 3

/* Alpha, padding and chroma are not levels of light, and so are called "special" here. */
typedef struct {
  GstCLPlane planes[GST_CL_MAX_PASS_IMAGES]; /* one of each image */
  guint32 special_bytes; /* byte n is 0xff if byte n of every four in a row is special */
  gint special_row; /* from here on all bytes are special */
} GstCLPass;

/* Returns the number of passes. Planes that follow each other in memory share one, since a launch
 * costs a GPU as much as the work. */
gint gst_cl_plan_passes (
    const GstCLImage *const *images, gint n_images, GstCLPass passes[GST_CL_MAX_PLANES]);

/* The special bytes of the first plane. */
guint32 gst_cl_get_special_bytes (const GstCLFormat *format);
