/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Device memory behaves as any GstMemory. */
#include "common.h"

#define SIZE (64 * 48)

/* A flat picture stays flat under a blur, so each of its bytes is known. */
static GstHarness *
new_blur (void)
{
  GstHarness *harness = gst_harness_new ("clgaussian");

  gst_harness_set_src_caps_str (harness, GREY_CAPS);
  return harness;
}

static GstBuffer *
blur (GstHarness *harness, guint8 value)
{
  GstBuffer *flat = gst_buffer_new_allocate (NULL, SIZE, NULL);

  gst_buffer_memset (flat, 0, value, SIZE);
  return gst_harness_push_and_pull (harness, flat);
}

static void
check_flat (GstBuffer *buffer, guint8 value)
{
  guint8 expected[SIZE];

  memset (expected, value, SIZE);
  fail_unless_equals_int (gst_buffer_memcmp (buffer, 0, expected, gst_buffer_get_size (buffer)), 0);
}

GST_START_TEST (a_frame_outlives_its_element)
{
  GstHarness *harness = new_blur ();
  g_autoptr (GstBuffer) frame = blur (harness, 7);

  gst_harness_teardown (harness);
  fail_unless (gst_memory_is_type (gst_buffer_peek_memory (frame, 0), GST_CL_MEMORY_TYPE));
  check_flat (frame, 7);
}
GST_END_TEST

GST_START_TEST (shares_and_copies_hold_the_same_bytes)
{
  GstHarness *harness = new_blur ();
  GstBuffer *frame = blur (harness, 7);
  g_autoptr (GstBuffer) part = gst_buffer_copy_region (frame, GST_BUFFER_COPY_MEMORY, 100, 50);
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (frame);

  gst_buffer_unref (frame);
  for (gint i = 0; i < 8; i++)
    gst_buffer_unref (blur (harness, 9));
  fail_unless_equals_int (gst_buffer_get_size (part), 50);
  check_flat (part, 7);
  check_flat (copy, 7);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (the_device_sees_what_the_host_wrote_since)
{
  GstHarness *harness = new_blur ();
  GstBuffer *frame = gst_buffer_make_writable (blur (harness, 7));

  gst_buffer_memset (frame, 0, 9, SIZE);
  frame = gst_harness_push_and_pull (harness, frame);
  check_flat (frame, 9);
  gst_buffer_unref (frame);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Decoders push reference frames that they still have mapped. */
GST_START_TEST (a_frame_that_is_still_mapped_can_be_read)
{
  GstHarness *harness = new_blur ();
  g_autoptr (GstBuffer) frame = gst_buffer_make_writable (blur (harness, 7));
  GstMapInfo map;

  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READWRITE));
  memset (map.data, 9, SIZE);
  g_autoptr (GstBuffer) out = gst_harness_push_and_pull (harness, gst_buffer_ref (frame));
  check_flat (out, 9);
  gst_buffer_unmap (frame, &map);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (waiting_for_a_frame_does_not_move_it)
{
  GstHarness *harness = new_blur ();
  g_autoptr (GstBuffer) frame = blur (harness, 7);
  GstMemory *memory = gst_buffer_peek_memory (frame, 0);

  fail_unless (gst_cl_memory_wait (memory, NULL));
  fail_unless_equals_int (get_count (gst_cl_memory_get_context (memory), "downloads"), 0);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (a_pool_of_device_memory_is_offered_upstream)
{
  GstHarness *harness = new_blur ();
  g_autoptr (GstCaps) caps = gst_caps_from_string (GREY_CAPS);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  GstBuffer *frame;

  gst_buffer_unref (blur (harness, 7));
  fail_unless (gst_pad_peer_query (harness->srcpad, query));
  fail_unless (gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  fail_unless_equals_int (gst_buffer_pool_acquire_buffer (pool, &frame, NULL), GST_FLOW_OK);
  fail_unless (gst_cl_memory_get_context (gst_buffer_peek_memory (frame, 0)));
  gst_buffer_unref (frame);
  gst_buffer_pool_set_active (pool, FALSE);
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (a_short_buffer_is_an_error)
{
  GstHarness *harness = new_blur ();

  fail_unless_equals_int (
      gst_harness_push (harness, gst_buffer_new_allocate (NULL, SIZE / 2, NULL)), GST_FLOW_ERROR);
  gst_harness_teardown (harness);
}
GST_END_TEST

static Suite *
memory_suite (void)
{
  TCase *tests;
  Suite *suite = new_suite ("memory", &tests);

  tcase_add_test (tests, a_frame_outlives_its_element);
  tcase_add_test (tests, shares_and_copies_hold_the_same_bytes);
  tcase_add_test (tests, the_device_sees_what_the_host_wrote_since);
  tcase_add_test (tests, a_frame_that_is_still_mapped_can_be_read);
  tcase_add_test (tests, waiting_for_a_frame_does_not_move_it);
  tcase_add_test (tests, a_pool_of_device_memory_is_offered_upstream);
  tcase_add_test (tests, a_short_buffer_is_an_error);
  return suite;
}

GST_CHECK_MAIN (memory)
