/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Includes are written out here, not left to the compiler: the files exist only as resources, and
 * the cache key must cover them. */
#include "gstclsource.h"

#include <gio/gio.h>

typedef struct {
  GString *text;
  GHashTable *included;
  GRegex *directive;
} Expansion;

static GBytes *
look_up_include (const Expansion *expansion, const gchar *line, gchar **file)
{
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (expansion->directive, line, 0, &match))
    return NULL;
  *file = g_match_info_fetch (match, 1);

  g_autofree gchar *path = g_strconcat (GST_CL_KERNEL_RESOURCES, *file, NULL);
  return g_resources_lookup_data (path, 0, NULL);
}

static void
expand (Expansion *expansion, const gchar *name, const gchar *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autofree gchar *quoted = g_strescape (name, NULL);

  g_string_append_printf (expansion->text, "#line 1 \"%s\"\n", quoted);
  for (guint i = 0; lines[i]; i++) {
    g_autofree gchar *file = NULL;
    g_autoptr (GBytes) included = look_up_include (expansion, lines[i], &file);

    if (!included) {
      g_string_append (expansion->text, lines[i]);
    } else if (g_hash_table_add (expansion->included, g_strdup (file))) {
      /* Resources end in a NUL that their size leaves out. */
      expand (expansion, file, g_bytes_get_data (included, NULL));
      g_string_append_printf (expansion->text, "#line %u \"%s\"", i + 2, quoted);
    }
    g_string_append_c (expansion->text, '\n');
  }
}

GstCLSource *
gst_cl_source_new (const gchar *name, const gchar *text)
{
  g_autoptr (GHashTable) included = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GRegex) directive =
      g_regex_new ("^\\s*#\\s*include\\s*\"([^\"]+)\"", G_REGEX_RAW, 0, NULL);
  Expansion expansion = { g_string_new (NULL), included, directive };
  GstCLSource *source = g_new0 (GstCLSource, 1);

  expand (&expansion, name, text);
  source->name = g_strdup (name);
  source->text = g_string_free (expansion.text, FALSE);
  source->digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, source->text, -1);
  source->has_includes = g_hash_table_size (included) > 0;
  return source;
}

GstCLSource *
gst_cl_source_new_from_user (const gchar *name, const gchar *text)
{
  GstCLSource *source = gst_cl_source_new (name, text);

  source->is_users = TRUE;
  return source;
}

GstCLSource *
gst_cl_source_new_from_kernel_file (const gchar *file)
{
  g_autofree gchar *text = g_strdup_printf ("#include \"%s\"", file);

  return gst_cl_source_new (file, text);
}

static gboolean
append_place (const GMatchInfo *match, GString *log, gpointer lines)
{
  g_autofree gchar *digits = g_match_info_fetch (match, 1);
  guint64 wanted = MIN (g_ascii_strtoull (digits, NULL, 10), g_strv_length (lines));

  for (guint64 after = 0; after + 1 < wanted; after++) {
    const gchar *line = ((GStrv) lines)[wanted - after - 2];

    if (!g_str_has_prefix (line, "#line "))
      continue;

    g_auto (GStrv) parts = g_regex_split_simple ("^#line (\\d+) \"(.*)\"$", line, G_REGEX_RAW, 0);
    if (g_strv_length (parts) > 2) {
      g_autofree gchar *name = g_strcompress (parts[2]);

      g_string_append_printf (
          log, "%s:%" G_GUINT64_FORMAT, name, g_ascii_strtoull (parts[1], NULL, 10) + after);
      return FALSE;
    }
  }
  g_string_append_printf (log, "<kernel>:%s", digits);
  return FALSE;
}

gchar *
gst_cl_source_name_places (const GstCLSource *source, const gchar *log)
{
  g_autoptr (GRegex) place = g_regex_new ("^<kernel>:(\\d+)", G_REGEX_MULTILINE, 0, NULL);
  g_auto (GStrv) lines = g_strsplit (source->text, "\n", -1);

  return g_regex_replace_eval (place, log, -1, 0, 0, append_place, lines, NULL);
}

void
gst_cl_source_free (GstCLSource *source)
{
  if (!source)
    return;
  g_free (source->name);
  g_free (source->text);
  g_free (source->digest);
  g_free (source);
}
