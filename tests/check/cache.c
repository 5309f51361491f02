/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The program cache on disk saves builds, and nothing that happens to it does harm. */
#include <glib/gstdio.h>

#include "common.h"

#define LINE SOURCE " ! clgaussian ! fakesink signal-handoffs=true"

static gchar *folder;

static void
make_folder (void)
{
  folder = g_dir_make_tmp ("clvision-XXXXXX", NULL);
  g_setenv ("GST_CL_CACHE_DIR", folder, TRUE);
}

static gchar *
get_entry (void)
{
  g_autoptr (GDir) entries = g_dir_open (folder, 0, NULL);
  const gchar *name = g_dir_read_name (entries);

  return name ? g_build_filename (folder, name, NULL) : NULL;
}

static void
remove_folder (void)
{
  for (gchar *entry; (entry = get_entry ()); g_free (entry))
    fail_unless_equals_int (g_remove (entry), 0);
  g_rmdir (folder);
  g_free (folder);
}

static void
check_start (guint builds, guint hits)
{
  g_auto (Outcome) outcome = play (LINE, NULL);

  fail_unless_equals_string (outcome.error, NULL);
  fail_unless_equals_int (get_count (outcome.context, "builds"), builds);
  fail_unless_equals_int (get_count (outcome.context, "cache-hits"), hits);
}

GST_START_TEST (a_damaged_entry_is_built_again)
{
  g_autofree gchar *contents = NULL;
  gsize size;

  check_start (1, 0);
  check_start (0, 1);
  g_autofree gchar *entry = get_entry ();
  fail_unless (g_file_get_contents (entry, &contents, &size, NULL));

  /* Empty, truncated, and of the full size but with other contents. */
  const gsize sizes[] = { 0, size / 2, size };
  contents[size - size / 4] ^= 1;
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    fail_unless (g_file_set_contents (entry, contents, (gssize) sizes[i], NULL));
    check_start (1, 0);
    check_start (0, 1);
  }
}
GST_END_TEST

GST_START_TEST (a_folder_that_cannot_be_written_only_costs_builds)
{
  /* Unlike permissions, this also stops root. */
  g_setenv ("GST_CL_CACHE_DIR", "/dev/null/cache", TRUE);
  check_start (1, 0);
  check_start (1, 0);
}
GST_END_TEST

static gpointer
start (gpointer unused)
{
  g_auto (Outcome) outcome = play (LINE, NULL);

  return g_steal_pointer (&outcome.error);
}

GST_START_TEST (two_cold_starts_at_once_make_a_missing_folder)
{
  g_rmdir (folder);
  GThread *other = g_thread_new ("other", start, NULL);

  fail_unless_equals_string (start (NULL), NULL);
  fail_unless_equals_string (g_thread_join (other), NULL);
  check_start (0, 1);
}
GST_END_TEST

static Suite *
cache_suite (void)
{
  TCase *tests;
  Suite *suite = new_suite ("cache", &tests);

  tcase_add_checked_fixture (tests, make_folder, remove_folder);
  tcase_add_test (tests, a_damaged_entry_is_built_again);
  tcase_add_test (tests, a_folder_that_cannot_be_written_only_costs_builds);
  tcase_add_test (tests, two_cold_starts_at_once_make_a_missing_folder);
  return suite;
}

GST_CHECK_MAIN (cache)
