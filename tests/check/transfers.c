/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames stay on the device, as the context's counts show. */
#include <unistd.h>

#include "common.h"

#define N_FRAMES 20
#define FRAMES "videotestsrc num-buffers=" G_STRINGIFY (N_FRAMES) " ! " GREY_CAPS
#define FOREIGN_FRAMES FRAMES " ! identity drop-allocation=true"
#define READER "fakesink signal-handoffs=true"
#define FIVE_ELEMENTS \
  "clgaussian ! queue ! clgaussian ! tee name=t ! queue ! clgaussian ! " GREY_CAPS \
  " ! clgaussian ! " READER " t. ! queue ! clgaussian ! fakesink"

static void
check_counts (const gchar *line, guint uploads, guint downloads)
{
  g_auto (Outcome) outcome = play (line, NULL);

  fail_unless_equals_string (outcome.error, NULL);
  fail_unless_equals_int (outcome.n_contexts, 1);
  if (gst_cl_context_get_device (outcome.context)->shared_memory)
    uploads = downloads = 0;
  fail_unless_equals_int (get_count (outcome.context, "uploads"), uploads);
  fail_unless_equals_int (get_count (outcome.context, "downloads"), downloads);
  fail_unless_equals_int (get_count (outcome.context, "copies"), 0);
}

GST_START_TEST (a_chain_moves_each_frame_once_each_way)
{
  check_counts (FRAMES " ! " FIVE_ELEMENTS, N_FRAMES, N_FRAMES);
}
GST_END_TEST

GST_START_TEST (so_it_does_with_foreign_memory)
{
  check_counts (FOREIGN_FRAMES " ! " FIVE_ELEMENTS, N_FRAMES, N_FRAMES);
}
GST_END_TEST

GST_START_TEST (two_readers_share_one_download)
{
  check_counts (FRAMES " ! clgaussian ! tee name=t ! queue ! " READER " t. ! queue ! " READER,
      N_FRAMES, N_FRAMES);
}
GST_END_TEST

GST_START_TEST (a_frame_that_nobody_reads_is_not_downloaded)
{
  check_counts (FRAMES " ! clgaussian ! fakesink", N_FRAMES, 0);
}
GST_END_TEST

GST_START_TEST (a_needless_conversion_moves_nothing)
{
  check_counts (FOREIGN_FRAMES " ! clcvtcolor ! " READER, 0, 0);
}
GST_END_TEST

GST_START_TEST (a_repeated_frame_is_uploaded_once)
{
  check_counts (FOREIGN_FRAMES " ! clcombine name=c ! " READER
                               " videotestsrc num-buffers=1 ! " GREY_CAPS
                               " ! identity drop-allocation=true ! c.",
      N_FRAMES + 1, N_FRAMES);
}
GST_END_TEST

GST_START_TEST (a_long_stream_that_nobody_reads_needs_few_buffers)
{
  g_auto (Outcome) outcome =
      play ("videotestsrc num-buffers=500 ! " GREY_CAPS " ! clgaussian ! fakesink", NULL);

  fail_unless (get_count (outcome.context, "launches") >= 500);
  fail_unless (get_count (outcome.context, "allocations") < 30);
}
GST_END_TEST

/* Through stderr, since GStreamer leaks its list of log functions whenever that changes. */
GST_START_TEST (the_log_shows_counts_and_kernel_times)
{
  g_autofree gchar *path = NULL, *log = NULL;
  gint file = g_file_open_tmp (NULL, &path, NULL), usual = dup (STDERR_FILENO);

  dup2 (file, STDERR_FILENO);
  gst_debug_set_threshold_from_string ("clprofile:5", TRUE);
  check_counts (FRAMES " ! clgaussian ! " READER, N_FRAMES, N_FRAMES);
  dup2 (usual, STDERR_FILENO);
  close (usual);
  close (file);
  fail_unless (g_file_get_contents (path, &log, NULL, NULL));
  unlink (path);

  fail_unless (strstr (log, "uploads="), "%.500s", log);
  fail_unless (g_regex_match_simple ("[0-9] [mu]s\\b", log, 0, 0), "%.500s", log);
}
GST_END_TEST

static Suite *
transfers_suite (void)
{
  TCase *tests;
  Suite *suite = new_suite ("transfers", &tests);

  tcase_add_test (tests, a_chain_moves_each_frame_once_each_way);
  tcase_add_test (tests, so_it_does_with_foreign_memory);
  tcase_add_test (tests, two_readers_share_one_download);
  tcase_add_test (tests, a_frame_that_nobody_reads_is_not_downloaded);
  tcase_add_test (tests, a_needless_conversion_moves_nothing);
  tcase_add_test (tests, a_repeated_frame_is_uploaded_once);
  tcase_add_test (tests, a_long_stream_that_nobody_reads_needs_few_buffers);
  tcase_add_test (tests, the_log_shows_counts_and_kernel_times);
  return suite;
}

GST_CHECK_MAIN (transfers)
