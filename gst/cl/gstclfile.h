/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Files that users name: cascades, models, maps and kernels. */
#pragma once

#include <gst/cl/gstclprelude.h>

GST_CL_BEGIN_API

#define GST_CL_MAX_FILE_SIZE (64 << 20)

/* Returns the bytes, followed by a NUL that the size leaves out. A file that is missing, empty,
 * not a regular file or too large gives an error that names it. */
GBytes *gst_cl_read_file (const gchar *path, GError **error);

GST_CL_END_API
