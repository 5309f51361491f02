/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfile.h"

#include <errno.h>
#include <glib/gstdio.h>

static const gchar *
find_fault (const GStatBuf *status)
{
  if (!S_ISREG (status->st_mode))
    return "it is not a regular file";
  if (status->st_size > GST_CL_MAX_FILE_SIZE)
    return "it is larger than the limit of 64 MiB";
  return status->st_size == 0 ? "it is empty" : NULL;
}

GBytes *
gst_cl_read_file (const gchar *path, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (path);
  g_autoptr (GError) failure = NULL;
  GStatBuf status;
  gchar *data;
  gsize size;

  if (g_stat (path, &status) != 0) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, "Could not read %s: %s",
        name, g_strerror (errno));
    return NULL;
  }

  const gchar *fault = find_fault (&status);
  if (!fault && g_file_get_contents (path, &data, &size, &failure))
    return g_bytes_new_take (data, size);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "Could not read %s: %s", name,
      fault ? fault : failure->message);
  return NULL;
}
