/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Arrays of numbers as NumPy's save and OpenCV's FileStorage write them. */
#pragma once

#include <gst/gst.h>

/* Rows of columns of interleaved channels. */
typedef struct {
  gchar *name; /* "" if it has none */
  gint rows, columns, channels;
  gboolean is_whole; /* saved as integers */
  gfloat *values;
} GstCLArray;

/* An empty list of GstCLArray, which owns them. */
GPtrArray *gst_cl_arrays_new (void);

/* Adds those of a .npy file, or of a FileStorage file in YAML, XML or JSON. A NUL follows the @size
 * bytes of @data. */
gboolean gst_cl_arrays_parse (GPtrArray *arrays, const gchar *data, gsize size, GError **error);
