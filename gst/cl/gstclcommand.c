/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A job's commands: their order, their number in flight, and the plain transfers. */
#include "gstcldebug.h"
#include "gstcljob-private.h"

/* Marking the end of a flight costs about as much as a launch, so quick frames share one. */
#define FLIGHT_TIME (2 * G_TIME_SPAN_MILLISECOND)
#define MAX_FLIGHT_LENGTH 128

typedef struct {
  const gchar *label; /* interned */
  cl_event event;
} Timed;

static void
log_and_clear_times (GstCLJob *job, GArray *timed)
{
  for (guint i = 0; i < timed->len; i++) {
    const Timed *command = &g_array_index (timed, Timed, i);
    cl_ulong start = 0, end = 0;

    clGetEventProfilingInfo (
        command->event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo (command->event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    GST_CAT_DEBUG_OBJECT (gst_cl_profile_category (), job->element, "%s: %.1f us", command->label,
        (gdouble) (end - start) / 1000);
    clReleaseEvent (command->event);
  }
  g_array_unref (timed);
}

/* Host memory is about to be freed, so this must not return while the device may still use it. */
static void
wait_for (GstCLJob *job, cl_event event)
{
  GError *error = NULL;

  if (event && !gst_cl_event_wait (job->context->device, event, &error)) {
    clFinish (job->stream->compute);
    gst_cl_job_take_error (job, error);
  }
}

static void
land (GstCLJob *job, GstCLFlight *flight)
{
  wait_for (job, flight->done);
  gst_cl_event_replace (&flight->done, NULL);
  g_clear_pointer (&flight->sent, g_ptr_array_unref);
  if (flight->timed)
    log_and_clear_times (job, g_steal_pointer (&flight->timed));
}

static void
land_all (GstCLJob *job)
{
  if (job->unmarked_frames)
    GST_CL_CALL (job->error ? NULL : &job->error, clFinish, job->stream->compute);
  job->unmarked_frames = 0;
  for (gint i = 1; i <= GST_CL_FRAMES_IN_FLIGHT; i++)
    land (job, &job->flights[i % GST_CL_FRAMES_IN_FLIGHT]);
}

/* The stream that made the input, so that a chain needs no events between its kernels. Returns a
 * reference to it, or NULL if the job is on it already. */
static GstCLStream *
choose_stream (GstCLJob *job)
{
  GstBuffer *buffer = job->inputs[0].buffer;
  GstCLStorage *storage = gst_buffer_n_memory (buffer)
      ? gst_cl_memory_get_storage (gst_buffer_peek_memory (buffer, 0), job->context)
      : NULL;

  if (storage && job->stream && gst_cl_storage_is_on (storage, job->stream))
    return NULL;

  GstCLStream *stream = storage ? gst_cl_storage_get_stream (storage) : NULL;

  if (stream)
    return stream;
  if (!job->own_stream && !job->context->has_foreign_queue)
    job->own_stream =
        gst_cl_stream_new (job->context->handle, job->context->device->id, NULL, &job->error);
  return gst_cl_stream_ref (job->own_stream ? job->own_stream : job->context->stream);
}

/* Flights grow only while they follow each other quickly, so that a slow device gets no backlog. */
static void
begin_flight (GstCLJob *job)
{
  GstCLFlight latest = job->flights[0];

  memmove (job->flights, job->flights + 1, sizeof job->flights - sizeof latest);
  job->flights[GST_CL_FRAMES_IN_FLIGHT - 1] = latest;
  land (job, &job->flights[0]);

  gint64 now = g_get_monotonic_time ();

  job->flight_length = now - job->flight_start < FLIGHT_TIME
      ? MIN (job->flight_length + job->flight_length / 4 + 1, MAX_FLIGHT_LENGTH)
      : job->flight_length / 2;
  job->flight_start = now;
}

void
gst_cl_job_begin_commands (GstCLJob *job)
{
  GstCLStream *stream = choose_stream (job);

  if (!job->unmarked_frames)
    begin_flight (job);
  if (!stream)
    return;

  /* Only the queue orders the uses of the job's own buffers. */
  if (stream != job->stream)
    land_all (job);
  g_clear_pointer (&job->stream, gst_cl_stream_unref);
  job->stream = stream;
}

/* Events cost time, so a command gets one only if it is @marked or a storage wants it. */
static void
enqueue (GstCLJob *job, const GstCLCommand *command, gboolean marked)
{
  if (!command->is_launch)
    gst_cl_job_spoil_recording (job);
  if (job->error)
    return;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->stream->enqueueing);
  GPtrArray *after = job->after;
  GstCLFlight *flight = &job->flights[0];
  cl_command_queue queue = job->stream->compute;
  cl_event event = NULL;

  for (const GstCLUse *use = command->uses; use < command->uses + command->n_uses; use++) {
    if (!job->error && !gst_cl_storage_is_private (use->storage))
      gst_cl_storage_collect_events (use->storage, queue, use->write, after, &marked, &job->error);
  }
  if (!job->error)
    gst_cl_check (command->enqueue (command->data, queue, after->len, gst_cl_event_list_get (after),
                      marked || job->stream->profiled ? &event : NULL),
        command->call, &job->error);
  if (after->len)
    g_ptr_array_set_size (after, 0);
  if (job->error)
    return;

  for (const GstCLUse *use = command->uses; use < command->uses + command->n_uses; use++) {
    if (!gst_cl_storage_is_private (use->storage))
      gst_cl_storage_record (use->storage, queue, use->write, event);
  }
  job->busy = TRUE;
  job->awaited |= event != NULL;
  gst_cl_event_replace (&flight->done, event);
  if (job->stream->profiled) {
    Timed timed = { g_intern_string (command->label), event };

    if (!flight->timed)
      flight->timed = g_array_new (FALSE, FALSE, sizeof timed);
    g_array_append_val (flight->timed, timed);
  } else {
    gst_cl_event_replace (&event, NULL);
  }
}

void
gst_cl_job_enqueue (GstCLJob *job, const GstCLCommand *command)
{
  enqueue (job, command, FALSE);
}

static void
flush (GstCLJob *job)
{
  job->awaited = FALSE;
  if (job->error || !GST_CL_CALL (&job->error, clFlush, job->stream->compute))
    clFinish (job->stream->compute);
}

static gboolean
must_end_flight (const GstCLJob *job)
{
  gboolean must = job->unmarked_frames + 1 >= job->flight_length;

  for (guint i = 0; i < job->n_inputs; i++)
    must |= job->inputs[i].loan != NULL;
  return must;
}

cl_event
gst_cl_job_end_commands (GstCLJob *job)
{
  cl_event *done = &job->flights[0].done;

  if (!job->busy)
    return NULL;
  if (!*done && !job->error && must_end_flight (job))
    GST_CL_CALL (&job->error, clEnqueueMarkerWithWaitList, job->stream->compute, 0, NULL, done);
  if (*done || job->awaited || job->error)
    flush (job);
  job->unmarked_frames = *done ? 0 : job->unmarked_frames + 1;
  job->busy = FALSE;
  return *done;
}

void
gst_cl_job_clear_commands (GstCLJob *job)
{
  land_all (job);
  g_clear_error (&job->error);
  g_clear_pointer (&job->readback, gst_cl_storage_free);
  g_clear_pointer (&job->stream, gst_cl_stream_unref);
  g_clear_pointer (&job->own_stream, gst_cl_stream_unref);
}

/* Transfers */

typedef struct {
  GstCLStorage *storage;
  gsize offset, size;
  gpointer data;
} Transfer;

static cl_int
enqueue_write (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const Transfer *transfer = data;

  return clEnqueueWriteBuffer (queue, gst_cl_storage_get_handle (transfer->storage), CL_FALSE,
      transfer->offset, transfer->size, transfer->data, n_after, after, event);
}

static cl_int
enqueue_fill (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const Transfer *transfer = data;

  return clEnqueueFillBuffer (queue, gst_cl_storage_get_handle (transfer->storage), transfer->data,
      sizeof (guint32), transfer->offset, transfer->size, n_after, after, event);
}

static cl_int
enqueue_read (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const Transfer *transfer = data;

  return clEnqueueReadBuffer (queue, gst_cl_storage_get_handle (transfer->storage), CL_FALSE,
      transfer->offset, transfer->size, transfer->data, n_after, after, event);
}

void
gst_cl_job_write (
    GstCLJob *job, GstCLStorage *storage, gsize offset, gconstpointer data, gsize size)
{
  GstCLFlight *flight = &job->flights[0];

  if (job->error || !size)
    return;

  Transfer transfer = { storage, offset, size, g_memdup2 (data, size) };
  if (!flight->sent)
    flight->sent = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (flight->sent, transfer.data);
  gst_cl_job_enqueue (job,
      &(GstCLCommand){ "clEnqueueWriteBuffer", "write", &(GstCLUse){ storage, TRUE }, 1,
          enqueue_write, &transfer });
}

void
gst_cl_job_fill (GstCLJob *job, GstCLStorage *storage, gsize offset, guint32 value, gsize size)
{
  if (size)
    gst_cl_job_enqueue (job,
        &(GstCLCommand){ "clEnqueueFillBuffer", "fill", &(GstCLUse){ storage, TRUE }, 1,
            enqueue_fill, &(Transfer){ storage, offset, size, &value } });
}

/* A read into pageable memory is slow, and waits inside the driver, so it goes by pinned memory. */
static gpointer
get_readback (GstCLJob *job, gsize size)
{
  if (!job->readback || gst_cl_storage_get_size (job->readback) < size) {
    gst_cl_storage_free (job->readback);
    job->readback = gst_cl_storage_new (job->context, size + size / 2);
  }

  gpointer pinned = gst_cl_storage_map (job->readback, FALSE, &job->error);
  if (pinned)
    gst_cl_storage_unmap (job->readback, FALSE);
  return pinned;
}

void
gst_cl_job_read (GstCLJob *job, GstCLStorage *storage, gsize offset, gpointer data, gsize size)
{
  Transfer transfer = { storage, offset, size, data };

  if (!size)
    return;
  if (!job->error && !job->context->device->shared_memory)
    transfer.data = get_readback (job, size);
  enqueue (job,
      &(GstCLCommand){ "clEnqueueReadBuffer", "read", &(GstCLUse){ storage, FALSE }, 1,
          enqueue_read, &transfer },
      TRUE);
  flush (job);
  wait_for (job, job->flights[0].done);
  job->busy = FALSE;
  job->unmarked_frames = 0;

  if (job->error)
    memset (data, 0, size);
  else if (transfer.data != data)
    memcpy (data, transfer.data, size);
}
