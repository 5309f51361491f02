/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application's own queue, and frames that pass between it and the elements as cl_mem. */
#include "common.h"

#include <gst/cl/gstclbuffer.h>

#define SIZE (64 * 48)
#define MAX_DEVICES 64

/* Long enough for a command that wrongly waits for nothing to have run. */
#define PAUSE (G_USEC_PER_SEC / 10)

#define CHECK(call) fail_unless_equals_int (call, CL_SUCCESS)

static cl_context handle;
static cl_device_id device_id;
static cl_command_queue given_queue, other_queue;
static GstCLContext *context;
static GstHarness *blur;

typedef struct {
  gint count;
  cl_event marker; /* on other_queue, after the events that came with the release */
} Release;

static GstHarness *
new_harness (const gchar *name)
{
  g_autoptr (GstContext) wrapped = gst_cl_context_wrap (context, TRUE);
  g_autoptr (GstElement) element = gst_object_ref_sink (gst_element_factory_make (name, NULL));

  gst_element_set_context (element, wrapped);

  GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");

  gst_harness_set_src_caps_str (harness, GREY_CAPS);
  return harness;
}

static void
set_up (void)
{
  g_autoptr (GstCLDevice) device = gst_cl_device_select (g_getenv ("GST_CL_DEVICE"), NULL);
  cl_platform_id platform;
  cl_device_id all[MAX_DEVICES];
  cl_uint count;

  /* An application's context may hold more devices than the one that it hands in. */
  device_id = device->id;
  CHECK (clGetDeviceInfo (device_id, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  CHECK (clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, all, &count));
  handle = clCreateContext (NULL, count, all, NULL, NULL, NULL);
  given_queue = clCreateCommandQueue (handle, device_id, 0, NULL);
  other_queue = clCreateCommandQueue (handle, device_id, 0, NULL);
  context = gst_cl_context_new_from_queue (given_queue, NULL);
  fail_unless (context && gst_cl_context_get_handle (context) == handle);
  blur = new_harness ("clgaussian");
}

static void
tear_down (void)
{
  gst_harness_teardown (blur);
  gst_object_unref (context);
  CHECK (clReleaseCommandQueue (other_queue));
  CHECK (clReleaseCommandQueue (given_queue));
  CHECK (clReleaseContext (handle));
}

/* A flat picture stays flat under a blur. */
static GstBuffer *
new_flat (guint8 value)
{
  GstBuffer *flat = gst_buffer_new_allocate (NULL, SIZE, NULL);

  gst_buffer_memset (flat, 0, value, SIZE);
  return flat;
}

static void
check_flat (const guint8 *bytes, guint8 value)
{
  for (gint i = 0; i < SIZE; i++)
    fail_unless_equals_int (bytes[i], value);
}

static void
check_on_host (GstBuffer *buffer, guint8 value)
{
  guint8 bytes[SIZE];

  fail_unless_equals_int (gst_buffer_extract (buffer, 0, bytes, SIZE), SIZE);
  check_flat (bytes, value);
}

static void
check_on_device (GstBuffer *buffer, guint8 value)
{
  GstCLAccess access;
  guint8 bytes[SIZE];

  fail_unless (gst_cl_buffer_begin_access (buffer, context, GST_MAP_READ, &access, NULL));
  CHECK (clEnqueueReadBuffer (other_queue, access.mem, CL_TRUE, access.offset, access.size, bytes,
      access.n_events, access.events, NULL));
  gst_cl_access_end (&access, NULL);
  check_flat (bytes, value);
}

/* Holds up @queue until open_gate. */
static cl_event
close_gate (cl_command_queue queue)
{
  cl_event gate = clCreateUserEvent (handle, NULL);

  CHECK (clEnqueueBarrierWithWaitList (queue, 1, &gate, NULL));
  return gate;
}

static void
open_gate (cl_event gate)
{
  CHECK (clSetUserEventStatus (gate, CL_COMPLETE));
  CHECK (clReleaseEvent (gate));
}

static gboolean
stays_pending (cl_event event)
{
  cl_int state;

  g_usleep (PAUSE);
  CHECK (clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  return state > CL_COMPLETE;
}

static cl_event
fill (cl_mem mem, guint8 value, cl_uint n_events, const cl_event *events)
{
  cl_event done;

  CHECK (clEnqueueFillBuffer (other_queue, mem, &value, 1, 0, SIZE, n_events, events, &done));
  return done;
}

static void
note_release (cl_mem mem, cl_uint n_events, const cl_event *events, gpointer data)
{
  Release *release = data;

  release->count++;
  release->marker = fill (mem, 0, n_events, events);
}

static void
check_refusal (gboolean result, GError **error, const gchar *words)
{
  fail_unless (!result && strstr ((*error)->message, words));
  g_clear_error (error);
}

GST_START_TEST (kernels_run_on_the_given_queue)
{
  gst_buffer_unref (gst_harness_push_and_pull (blur, new_flat (1)));

  cl_event gate = close_gate (given_queue);
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (blur, new_flat (7));
  GstCLAccess access;

  fail_unless (gst_cl_buffer_begin_access (frame, context, GST_MAP_READ, &access, NULL));
  fail_unless (access.n_events == 1 && stays_pending (access.events[0]));
  gst_cl_access_end (&access, NULL);
  open_gate (gate);
  check_on_device (frame, 7);
  fail_unless_equals_int (get_count (context, "downloads"), 0);
}
GST_END_TEST

static gint is_open;

static gpointer
open_gate_later (gpointer gate)
{
  g_usleep (PAUSE);
  g_atomic_int_set (&is_open, TRUE);
  open_gate (gate);
  return NULL;
}

GST_START_TEST (a_slow_device_gets_no_backlog)
{
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (blur, new_flat (7));
  GstHarness *second = new_harness ("clgaussian");
  gint ahead = 0;

  gst_buffer_unref (gst_harness_push_and_pull (second, gst_buffer_ref (frame)));

  GThread *opener = g_thread_new (NULL, open_gate_later, close_gate (given_queue));

  for (; !g_atomic_int_get (&is_open); ahead++)
    gst_buffer_unref (gst_harness_push_and_pull (second, gst_buffer_ref (frame)));
  g_thread_join (opener);
  gst_harness_teardown (second);
  fail_unless (ahead <= 8, "%d frames were queued", ahead);
}
GST_END_TEST

GST_START_TEST (a_cl_mem_goes_in_and_out_with_no_copy)
{
  cl_mem mem = clCreateBuffer (handle, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
  Release release = { 0 };

  gst_buffer_unref (gst_harness_push_and_pull (blur, new_flat (1)));

  guint64 uploads = get_count (context, "uploads");
  cl_event gate = close_gate (other_queue), ready = fill (mem, 9, 0, NULL);
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (
      blur, gst_cl_buffer_new_wrapped (context, 0, mem, ready, note_release, &release, NULL));

  /* The release has queued a fill with zeros, which must not overtake the blur. */
  fail_unless (release.count == 1 && stays_pending (release.marker));
  open_gate (gate);
  check_on_device (frame, 9);
  fail_unless_equals_int (get_count (context, "uploads"), uploads);
  fail_unless_equals_int (get_count (context, "downloads") + get_count (context, "copies"), 0);
  clReleaseEvent (ready);
  clReleaseEvent (release.marker);
  clReleaseMemObject (mem);
}
GST_END_TEST

GST_START_TEST (a_wrapped_cl_mem_maps_and_copies_and_is_never_recycled)
{
  cl_mem mem = clCreateBuffer (handle, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
  cl_event ready = fill (mem, 5, 0, NULL);
  Release release = { 0 };
  GstBuffer *frame =
      gst_cl_buffer_new_wrapped (context, 0, mem, ready, note_release, &release, NULL);
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (frame);

  clReleaseMemObject (mem);
  check_on_host (frame, 5);
  gst_buffer_unref (frame);
  fail_unless_equals_int (release.count, 1);
  CHECK (clWaitForEvents (1, &release.marker));
  check_on_host (copy, 5);
  clReleaseEvent (ready);
  clReleaseEvent (release.marker);
}
GST_END_TEST

GST_START_TEST (the_host_and_elements_see_what_the_application_wrote)
{
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (blur, new_flat (7));
  GstCLAccess access;

  check_on_host (frame, 7);
  fail_unless (gst_cl_buffer_begin_access (frame, context, GST_MAP_WRITE, &access, NULL));

  cl_event gate = close_gate (other_queue);
  cl_event done = fill (access.mem, 3, access.n_events, access.events);

  gst_cl_access_end (&access, done);

  g_autoptr (GstBuffer) blurred = gst_harness_push_and_pull (blur, gst_buffer_ref (frame));

  g_usleep (PAUSE);
  open_gate (gate);
  check_on_host (blurred, 3);
  check_on_host (frame, 3);
  clReleaseEvent (done);
}
GST_END_TEST

GST_START_TEST (the_application_fills_a_frame_of_the_allocator)
{
  g_autoptr (GstAllocator) allocator = gst_cl_allocator_new (context, NULL);

  /* From the second on, the memory is that of a frame which the blur may still be reading. */
  for (guint8 value = 1; value <= 5; value++) {
    GstBuffer *frame = gst_buffer_new_allocate (allocator, SIZE, NULL);
    GstCLAccess access;

    fail_unless (gst_cl_buffer_begin_access (frame, context, GST_MAP_WRITE, &access, NULL));

    cl_event done = fill (access.mem, value, access.n_events, access.events);

    gst_cl_access_end (&access, done);
    clReleaseEvent (done);
    gst_harness_push (blur, frame);
  }
  for (guint8 value = 1; value <= 5; value++) {
    g_autoptr (GstBuffer) blurred = gst_harness_pull (blur);

    check_on_device (blurred, value);
  }
  fail_unless_equals_int (get_count (context, "uploads"), 0);
}
GST_END_TEST

GST_START_TEST (nothing_is_drawn_into_a_read_only_cl_mem)
{
  GstHarness *overlay = new_harness ("cloverlay");
  cl_mem mem = clCreateBuffer (handle, CL_MEM_READ_WRITE, SIZE, NULL, NULL);
  cl_event ready = fill (mem, 5, 0, NULL);
  GstBuffer *frame =
      gst_cl_buffer_new_wrapped (context, GST_MEMORY_FLAG_READONLY, mem, ready, NULL, NULL, NULL);
  guint8 bytes[SIZE];

  gst_buffer_add_video_region_of_interest_meta (frame, "face", 0, 0, 20, 20);

  g_autoptr (GstBuffer) drawn = gst_harness_push_and_pull (overlay, frame);

  fail_unless (gst_buffer_extract (drawn, 0, bytes, 1) == 1 && bytes[0] != 5);
  CHECK (clEnqueueReadBuffer (other_queue, mem, CL_TRUE, 0, SIZE, bytes, 0, NULL, NULL));
  check_flat (bytes, 5);
  clReleaseEvent (ready);
  clReleaseMemObject (mem);
  gst_harness_teardown (overlay);
}
GST_END_TEST

GST_START_TEST (a_write_waits_for_every_read)
{
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (blur, new_flat (7));
  cl_event reads[] = { clCreateUserEvent (handle, NULL), clCreateUserEvent (handle, NULL) };
  GstCLAccess access;

  for (gint i = 0; i < 2; i++) {
    fail_unless (gst_cl_buffer_begin_access (frame, context, GST_MAP_READ, &access, NULL));
    gst_cl_access_end (&access, reads[i]);
  }
  fail_unless (gst_cl_buffer_begin_access (frame, context, GST_MAP_WRITE, &access, NULL));

  cl_event done = fill (access.mem, 3, access.n_events, access.events);

  gst_cl_access_end (&access, done);
  open_gate (reads[1]);
  fail_unless (stays_pending (done));
  open_gate (reads[0]);
  check_on_host (frame, 3);
  clReleaseEvent (done);
}
GST_END_TEST

GST_START_TEST (other_memory_can_be_read_but_not_written)
{
  g_autoptr (GstBuffer) flat = new_flat (4);
  GError *error = NULL;
  GstCLAccess access;

  check_on_device (flat, 4);
  check_refusal (gst_cl_buffer_begin_access (flat, context, GST_MAP_WRITE, &access, &error), &error,
      "of this context");
}
GST_END_TEST

GST_START_TEST (a_frame_that_others_use_cannot_be_written)
{
  g_autoptr (GstBuffer) frame = gst_harness_push_and_pull (blur, new_flat (7));
  GstBuffer *copy = gst_buffer_copy (frame);
  GError *error = NULL;
  GstCLAccess access;
  GstMapInfo map;

  check_refusal (gst_cl_buffer_begin_access (frame, context, GST_MAP_WRITE, &access, &error),
      &error, "not writable");
  gst_buffer_unref (copy);
  fail_unless (gst_buffer_map (frame, &map, GST_MAP_READ));
  check_refusal (gst_cl_buffer_begin_access (frame, context, GST_MAP_WRITE, &access, &error),
      &error, "mapped");
  gst_buffer_unmap (frame, &map);
}
GST_END_TEST

GST_START_TEST (unsuitable_queues_and_buffers_are_refused)
{
  g_autoptr (GstCLContext) stranger = new_context ();
  cl_command_queue unordered =
      clCreateCommandQueue (handle, device_id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_mem mem = clCreateBuffer (handle, CL_MEM_WRITE_ONLY, SIZE, NULL, NULL);
  GError *error = NULL;

  check_refusal (!!gst_cl_context_new_from_queue (NULL, &error), &error, "INVALID_COMMAND_QUEUE");
  if (unordered) {
    check_refusal (!!gst_cl_context_new_from_queue (unordered, &error), &error, "in-order");
    clReleaseCommandQueue (unordered);
  }
  check_refusal (!!gst_cl_buffer_new_wrapped (stranger, 0, mem, NULL, NULL, NULL, &error), &error,
      "another cl_context");
  check_refusal (
      !!gst_cl_buffer_new_wrapped (context, 0, mem, NULL, NULL, NULL, &error), &error, "can read");
  clReleaseMemObject (mem);
}
GST_END_TEST

static Suite *
application_suite (void)
{
  TCase *tests;
  Suite *suite = new_suite ("application", &tests);

  tcase_add_checked_fixture (tests, set_up, tear_down);
  tcase_add_test (tests, kernels_run_on_the_given_queue);
  tcase_add_test (tests, a_slow_device_gets_no_backlog);
  tcase_add_test (tests, a_cl_mem_goes_in_and_out_with_no_copy);
  tcase_add_test (tests, a_wrapped_cl_mem_maps_and_copies_and_is_never_recycled);
  tcase_add_test (tests, the_host_and_elements_see_what_the_application_wrote);
  tcase_add_test (tests, the_application_fills_a_frame_of_the_allocator);
  tcase_add_test (tests, nothing_is_drawn_into_a_read_only_cl_mem);
  tcase_add_test (tests, a_write_waits_for_every_read);
  tcase_add_test (tests, other_memory_can_be_read_but_not_written);
  tcase_add_test (tests, a_frame_that_others_use_cannot_be_written);
  tcase_add_test (tests, unsuitable_queues_and_buffers_are_refused);
  return suite;
}

GST_CHECK_MAIN (application)
