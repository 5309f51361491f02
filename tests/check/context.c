/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Choosing a device, and sharing it. */
#include "common.h"

static void
check_error (const gchar *line, const gchar *part)
{
  g_auto (Outcome) outcome = play (line, NULL);

  fail_unless (outcome.error && strstr (outcome.error, part), "the error is: %s", outcome.error);
}

GST_START_TEST (unlinked_chains_share_one_context)
{
  g_auto (Outcome) outcome =
      play (SOURCE " ! clgaussian ! fakesink " SOURCE " ! clgaussian ! fakesink", NULL);

  fail_unless_equals_int (outcome.n_contexts, 1);
  fail_unless_equals_int (
      get_count (outcome.context, "builds") + get_count (outcome.context, "cache-hits"), 1);
}
GST_END_TEST

GST_START_TEST (the_context_of_the_application_is_used)
{
  g_autoptr (GstCLContext) context = new_context ();
  g_auto (Outcome) outcome = play (SOURCE " ! clgaussian ! fakesink", context);

  fail_unless_equals_int (outcome.n_contexts, 0);
  fail_unless (get_count (context, "launches") > 0);
  ASSERT_OBJECT_REFCOUNT (context, "context", 1);
}
GST_END_TEST

GST_START_TEST (a_device_chosen_on_one_element_holds_for_the_chain)
{
  g_setenv ("GST_CL_DEVICE", "abacus", TRUE);
  g_auto (Outcome) outcome =
      play (SOURCE " ! clgaussian device=0 ! queue ! clgaussian ! fakesink", NULL);

  fail_unless_equals_string (outcome.error, NULL);
  fail_unless_equals_int (outcome.n_contexts, 1);
}
GST_END_TEST

GST_START_TEST (a_device_is_found_by_index_type_and_name)
{
  g_autoptr (GstCLDevice) one = gst_cl_device_select ("0", NULL);
  g_autofree gchar *part = g_ascii_strup (one->name + 1, -1);
  g_autoptr (GstCLDevice) named = gst_cl_device_select (part, NULL);
  g_autoptr (GstCLDevice) typed =
      gst_cl_device_select (one->type & CL_DEVICE_TYPE_GPU ? "gpu" : "cpu", NULL);

  fail_unless_equals_string (named->name, one->name);
  fail_unless (typed->type & one->type);
  fail_if (gst_cl_device_select ("63", NULL));
}
GST_END_TEST

GST_START_TEST (no_driver_is_an_error_that_says_what_to_install)
{
  g_setenv ("OCL_ICD_VENDORS", "/nonexistent", TRUE);
  g_unsetenv ("OCL_ICD_FILENAMES");
  check_error (SOURCE " ! clgaussian ! fakesink", "pocl-opencl-icd");
}
GST_END_TEST

GST_START_TEST (an_unknown_device_is_an_error_that_lists_the_devices)
{
  g_autoptr (GstCLDevice) one = gst_cl_device_select ("0", NULL);

  check_error (SOURCE " ! clgaussian device=abacus ! clgaussian ! fakesink", one->name);
  g_setenv ("GST_CL_DEVICE", "abacus", TRUE);
  check_error (SOURCE " ! clgaussian ! fakesink", "abacus");
}
GST_END_TEST

GST_START_TEST (an_unknown_tuning_is_an_error)
{
  g_setenv ("GST_CL_TUNING", "fast", TRUE);
  check_error (SOURCE " ! clgaussian ! fakesink", "GST_CL_TUNING");
}
GST_END_TEST

static Suite *
context_suite (void)
{
  TCase *tests;
  Suite *suite = new_suite ("context", &tests);

  tcase_add_test (tests, unlinked_chains_share_one_context);
  tcase_add_test (tests, the_context_of_the_application_is_used);
  tcase_add_test (tests, a_device_chosen_on_one_element_holds_for_the_chain);
  tcase_add_test (tests, a_device_is_found_by_index_type_and_name);
  tcase_add_test (tests, no_driver_is_an_error_that_says_what_to_install);
  tcase_add_test (tests, an_unknown_device_is_an_error_that_lists_the_devices);
  tcase_add_test (tests, an_unknown_tuning_is_an_error);
  return suite;
}

GST_CHECK_MAIN (context)
