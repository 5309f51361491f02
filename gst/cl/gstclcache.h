/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Built programs on disk. A cache that cannot be read or written only costs time, so nothing here
 * fails. Private to the library. */
#pragma once

#include "gstcldevice.h"
#include "gstclsource.h"

/* The file for this build of @source, or NULL if the cache is off: GST_CL_CACHE_DIR is empty, or it
 * is unset and the driver keeps programs itself. */
gchar *gst_cl_cache_path (
    const GstCLDevice *device, const GstCLSource *source, const gchar *options);

/* Returns the binary at @path, or NULL if it is missing or damaged. */
GBytes *gst_cl_cache_load (const gchar *path);

void gst_cl_cache_store (const gchar *path, GBytes *binary);
