/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An entry is a seal, then the binary. Drivers crash on damaged binaries, so the seal, a digest of
 * the entry's name and the binary, is checked before a driver sees one. */
#include "gstclcache.h"

#include <string.h>

#include "gstcldebug.h"

#define SEAL_LENGTH 64

gchar *
gst_cl_cache_path (const GstCLDevice *device, const GstCLSource *source, const gchar *options)
{
  const gchar *folder = g_getenv ("GST_CL_CACHE_DIR");
  g_autofree gchar *key =
      g_strjoin ("\n", source->digest, options, device->name, device->driver, NULL);
  g_autofree gchar *name = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);

  if (folder)
    return *folder ? g_build_filename (folder, name, NULL) : NULL;
  /* PoCL would compile each program a second time to export it. */
  if (device->keeps_programs)
    return NULL;
  return g_build_filename (g_get_user_cache_dir (), "gst-clvision", name, NULL);
}

static gchar *
make_seal (const gchar *path, GBytes *binary)
{
  g_autofree gchar *name = g_path_get_basename (path);
  gsize size;
  const guchar *data = g_bytes_get_data (binary, &size);

  return g_compute_hmac_for_data (G_CHECKSUM_SHA256, (guchar *) name, strlen (name), data, size);
}

GBytes *
gst_cl_cache_load (const gchar *path)
{
  g_autofree gchar *entry = NULL;
  gsize size;

  if (!g_file_get_contents (path, &entry, &size, NULL) || size <= SEAL_LENGTH)
    return NULL;

  g_autoptr (GBytes) binary = g_bytes_new (entry + SEAL_LENGTH, size - SEAL_LENGTH);
  g_autofree gchar *seal = make_seal (path, binary);
  if (memcmp (seal, entry, SEAL_LENGTH) != 0) {
    GST_INFO ("%s is damaged", path);
    return NULL;
  }
  return g_steal_pointer (&binary);
}

void
gst_cl_cache_store (const gchar *path, GBytes *binary)
{
  g_autofree gchar *folder = g_path_get_dirname (path);
  g_autofree gchar *seal = make_seal (path, binary);
  g_autoptr (GString) entry = g_string_new (seal);
  g_autoptr (GError) error = NULL;

  g_string_append_len (entry, g_bytes_get_data (binary, NULL), (gssize) g_bytes_get_size (binary));
  g_mkdir_with_parents (folder, 0700);
  if (!g_file_set_contents_full (
          path, entry->str, (gssize) entry->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
    GST_INFO ("program not cached: %s", error->message);
}
