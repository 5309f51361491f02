/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCL C source text. */
#pragma once

#include <gst/cl/gstclprelude.h>

GST_CL_BEGIN_API

/* Kernel files are GResources under this path, where "filter/x.cl" is kernels/filter/x.cl. */
#define GST_CL_KERNEL_RESOURCES "/org/freedesktop/gstreamer/clvision/kernels/"

/* Source that is made or read at run time. Immutable. */
typedef struct {
  gchar *name; /* for the compiler's log and for errors */
  gchar *text; /* with the kernel files that it includes written out */
  gchar *digest; /* of the text */
  gboolean is_users, has_includes;
} GstCLSource;

/* A line `#include "file"` in @text that names a kernel file brings in that file, once. */
GstCLSource *gst_cl_source_new (const gchar *name, const gchar *text);
GstCLSource *gst_cl_source_new_from_kernel_file (const gchar *file);

/* A user's program. It is built so that its kernels' arguments can be queried, which rules out the
 * cache on disk, and gets the constants of kernels/vector.h only if it includes a kernel file. */
GstCLSource *gst_cl_source_new_from_user (const gchar *name, const gchar *text);

/* Returns a compiler's @log with files and their lines for its places. NVIDIA's ignores #line
 * there, and gives "<kernel>" and the line of the whole text. */
gchar *gst_cl_source_name_places (const GstCLSource *source, const gchar *log);

void gst_cl_source_free (GstCLSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLSource, gst_cl_source_free)

GST_CL_END_API
