/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclstream.h"

#include "gstcldebug.h"

/* Where the driver spins, threads wait in it only while they are this few. More of them nap, and
 * poll at the same rate between them however many they are. */
#define MAX_SPINNERS 2
#define POLL_MICROSECONDS 20

static void
clear_stream (gpointer data)
{
  GstCLStream *stream = data;

  g_clear_pointer (&stream->upload, clReleaseCommandQueue);
  g_clear_pointer (&stream->compute, clReleaseCommandQueue);
  g_clear_pointer (&stream->download, clReleaseCommandQueue);
  g_mutex_clear (&stream->enqueueing);
}

GstCLStream *
gst_cl_stream_new (
    cl_context context, cl_device_id device, cl_command_queue compute, GError **error)
{
  GstCLStream *stream = g_atomic_rc_box_new0 (GstCLStream);
  cl_command_queue *queues[] = { &stream->upload, &stream->compute, &stream->download };

  g_mutex_init (&stream->enqueueing);
  if (compute)
    clRetainCommandQueue (compute);
  stream->compute = compute;
  stream->profiled =
      !compute && gst_debug_category_get_threshold (gst_cl_profile_category ()) >= GST_LEVEL_DEBUG;
  for (gsize i = 0; i < G_N_ELEMENTS (queues); i++) {
    cl_int status;

    if (*queues[i])
      continue;
    *queues[i] = clCreateCommandQueue (
        context, device, stream->profiled ? CL_QUEUE_PROFILING_ENABLE : 0, &status);
    if (!gst_cl_check (status, "clCreateCommandQueue", error)) {
      gst_cl_stream_unref (stream);
      return NULL;
    }
  }
  return stream;
}

GstCLStream *
gst_cl_stream_ref (GstCLStream *stream)
{
  return g_atomic_rc_box_acquire (stream);
}

void
gst_cl_stream_unref (GstCLStream *stream)
{
  g_atomic_rc_box_release_full (stream, clear_stream);
}

gboolean
gst_cl_event_is_over (cl_event event)
{
  cl_int state = CL_QUEUED;

  return clGetEventInfo (event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL) !=
      CL_SUCCESS ||
      state <= CL_COMPLETE;
}

gboolean
gst_cl_event_wait (const GstCLDevice *device, cl_event event, GError **error)
{
  static gint waiters;
  gint count = g_atomic_int_add (&waiters, 1) + 1;

  while (device->spins && count > MAX_SPINNERS && !gst_cl_event_is_over (event)) {
    g_usleep ((gulong) count * POLL_MICROSECONDS);
    count = g_atomic_int_get (&waiters);
  }

  gboolean complete = GST_CL_CALL (error, clWaitForEvents, 1, &event);
  g_atomic_int_add (&waiters, -1);
  return complete;
}

void
gst_cl_event_replace (cl_event *slot, cl_event event)
{
  if (event)
    clRetainEvent (event);
  if (*slot)
    clReleaseEvent (*slot);
  *slot = event;
}

static void
release_event (gpointer event)
{
  clReleaseEvent (event);
}

GPtrArray *
gst_cl_event_list_new (void)
{
  return g_ptr_array_new_with_free_func (release_event);
}

const cl_event *
gst_cl_event_list_get (const GPtrArray *list)
{
  return list->len ? (const cl_event *) list->pdata : NULL;
}
