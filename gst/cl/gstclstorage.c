/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclstorage.h"

#include "gstclfences.h"

struct _GstCLStorage {
  GstCLContext *context;
  gsize size;
  gboolean is_private;
  GMutex lock;

  cl_mem handle;
  GstCLStream *stream;
  GstCLFences *fences;

  gpointer host;
  cl_event transfer; /* the last command that uses the host's side */
  guint host_users;
  gboolean meets_host;

  cl_mem pinned; /* discrete: what lies behind .host */
  gboolean host_stale, device_stale; /* discrete */
  gboolean mapped_for_writing; /* shared */

  gconstpointer author; /* of the contents */
  gconstpointer author_for_host; /* of the last contents, if the host read them */

  GstCLReleaseFunc release;
  gpointer release_data;
};

GstCLStorage *
gst_cl_storage_new (GstCLContext *context, gsize size)
{
  GstCLStorage *self = g_new0 (GstCLStorage, 1);

  self->context = gst_object_ref (context);
  self->size = size;
  self->fences = gst_cl_fences_new ();
  g_mutex_init (&self->lock);
  return self;
}

GstCLStorage *
gst_cl_storage_new_wrapped (
    GstCLContext *context, cl_mem handle, gsize size, GstCLReleaseFunc release, gpointer user_data)
{
  GstCLStorage *self = gst_cl_storage_new (context, size);

  clRetainMemObject (handle);
  self->handle = handle;
  self->host_stale = TRUE;
  self->release = release;
  self->release_data = user_data;
  return self;
}

static gboolean
create_buffer (
    GstCLStorage *self, cl_mem *buffer, cl_mem_flags flags, gpointer data, GError **error)
{
  const GstCLDevice *device = self->context->device;
  cl_int status;

  if (self->size > device->max_allocation) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "%s has no room for %" G_GSIZE_FORMAT " bytes: its largest buffer is %" G_GUINT64_FORMAT,
        device->name, self->size, device->max_allocation);
    return FALSE;
  }
  *buffer = clCreateBuffer (self->context->handle, flags, MAX (self->size, 1), data, &status);
  if (!data)
    gst_cl_context_count (self->context, GST_CL_COUNT_ALLOCATIONS, self->size);
  return gst_cl_check (status, "clCreateBuffer", error);
}

GstCLStorage *
gst_cl_storage_new_private (GstCLContext *context, gpointer data, gsize size, GError **error)
{
  GstCLStorage *self = gst_cl_storage_new (context, size);
  cl_mem_flags flags = data ? CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE;

  self->is_private = TRUE;
  if (!create_buffer (self, &self->handle, flags, data, error))
    g_clear_pointer (&self, gst_cl_storage_free);
  return self;
}

static gboolean
is_shared (const GstCLStorage *self)
{
  return self->context->device->shared_memory;
}

static gboolean
ensure_handle (GstCLStorage *self, GError **error)
{
  return self->handle ||
      create_buffer (
          self, &self->handle, is_shared (self) ? CL_MEM_ALLOC_HOST_PTR : 0, NULL, error);
}

static gboolean
ensure_pinned (GstCLStorage *self, GError **error)
{
  cl_int status;

  if (self->host)
    return TRUE;
  if (!self->pinned && !create_buffer (self, &self->pinned, CL_MEM_ALLOC_HOST_PTR, NULL, error))
    return FALSE;
  self->host = clEnqueueMapBuffer (self->context->stream->upload, self->pinned, CL_TRUE,
      CL_MAP_READ | CL_MAP_WRITE, 0, MAX (self->size, 1), 0, NULL, NULL, &status);
  return gst_cl_check (status, "clEnqueueMapBuffer", error);
}

/* Moving the bytes. Nothing here waits. */

typedef enum {
  UPLOAD,
  DOWNLOAD,
  MAP_TO_READ,
  MAP_TO_WRITE,
  UNMAP,
} Move;

static gboolean
enqueue_move (GstCLStorage *self, Move move, cl_command_queue queue, const GPtrArray *after,
    cl_event *event, GError **error)
{
  const cl_event *events = gst_cl_event_list_get (after);
  gsize size = MAX (self->size, 1);
  cl_int status;

  switch (move) {
    case UPLOAD:
      gst_cl_context_count (self->context, GST_CL_COUNT_UPLOADS, size);
      return GST_CL_CALL (error, clEnqueueWriteBuffer, queue, self->handle, CL_FALSE, 0, size,
          self->host, after->len, events, event);
    case DOWNLOAD:
      gst_cl_context_count (self->context, GST_CL_COUNT_DOWNLOADS, size);
      return GST_CL_CALL (error, clEnqueueReadBuffer, queue, self->handle, CL_FALSE, 0, size,
          self->host, after->len, events, event);
    case UNMAP:
      return GST_CL_CALL (error, clEnqueueUnmapMemObject, queue, self->handle,
          g_steal_pointer (&self->host), after->len, events, event);
    default:
      self->mapped_for_writing = move == MAP_TO_WRITE;
      self->host = clEnqueueMapBuffer (queue, self->handle, CL_FALSE,
          CL_MAP_READ | (self->mapped_for_writing ? CL_MAP_WRITE : 0), 0, size, after->len, events,
          event, &status);
      return gst_cl_check (status, "clEnqueueMapBuffer", error);
  }
}

static gboolean
start_move (GstCLStorage *self, Move move, GError **error)
{
  const GstCLStream *stream = self->stream ? self->stream : self->context->stream;
  gboolean write = move != DOWNLOAD && move != MAP_TO_READ;
  cl_command_queue queue = write ? stream->upload : stream->download;
  g_autoptr (GPtrArray) after = gst_cl_event_list_new ();
  cl_event event = NULL;

  if (!gst_cl_fences_collect (self->fences, queue, write, after, error) ||
      !enqueue_move (self, move, queue, after, &event, error))
    return FALSE;
  gst_cl_fences_record (self->fences, queue, write, event);
  gst_cl_event_replace (&self->transfer, event);
  clReleaseEvent (event);
  return GST_CL_CALL (error, clFlush, queue);
}

static gboolean
move_to_host (GstCLStorage *self, gboolean write, GError **error)
{
  if (is_shared (self)) {
    if (self->host && (self->mapped_for_writing || !write))
      return TRUE;
    return ensure_handle (self, error) && (!self->host || start_move (self, UNMAP, error)) &&
        start_move (self, write ? MAP_TO_WRITE : MAP_TO_READ, error);
  }

  if (!ensure_pinned (self, error) || (self->host_stale && !start_move (self, DOWNLOAD, error)))
    return FALSE;
  self->host_stale = FALSE;
  self->device_stale |= write;
  return TRUE;
}

static gboolean
move_to_device (GstCLStorage *self, gboolean write, GError **error)
{
  if (is_shared (self)) {
    /* Kernels may read a buffer that is mapped, as long as it is mapped only for reading. */
    if (!self->host || !(write || self->mapped_for_writing))
      return TRUE;
    return !self->host_users && start_move (self, UNMAP, error);
  }

  if ((write && self->host_users) || (self->device_stale && !start_move (self, UPLOAD, error)))
    return FALSE;
  self->device_stale = FALSE;
  self->host_stale |= write;
  return TRUE;
}

void
gst_cl_storage_free (GstCLStorage *self)
{
  if (!self)
    return;
  if (self->transfer)
    gst_cl_event_wait (self->context->device, self->transfer, NULL);
  if (self->host) {
    cl_command_queue queue = self->context->stream->upload;

    clEnqueueUnmapMemObject (
        queue, self->pinned ? self->pinned : self->handle, self->host, 0, NULL, NULL);
    clFinish (queue);
  }
  if (self->release) {
    g_autoptr (GPtrArray) events = gst_cl_event_list_new ();

    gst_cl_fences_collect (self->fences, NULL, TRUE, events, NULL);
    self->release (self->handle, events->len, gst_cl_event_list_get (events), self->release_data);
  }
  gst_cl_event_replace (&self->transfer, NULL);
  gst_cl_fences_free (self->fences);
  g_clear_pointer (&self->pinned, clReleaseMemObject);
  g_clear_pointer (&self->handle, clReleaseMemObject);
  g_clear_pointer (&self->stream, gst_cl_stream_unref);
  gst_object_unref (self->context);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gsize
gst_cl_storage_get_size (const GstCLStorage *self)
{
  return self->size;
}

gboolean
gst_cl_storage_is_private (const GstCLStorage *self)
{
  return self->is_private;
}

cl_mem
gst_cl_storage_get_handle (const GstCLStorage *self)
{
  return self->handle;
}

GstCLStream *
gst_cl_storage_get_stream (GstCLStorage *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->stream ? gst_cl_stream_ref (self->stream) : NULL;
}

gboolean
gst_cl_storage_is_on (GstCLStorage *self, const GstCLStream *stream)
{
  return g_atomic_pointer_get (&self->stream) == stream;
}

gboolean
gst_cl_storage_meets_host (GstCLStorage *self)
{
  return g_atomic_int_get (&self->meets_host);
}

void
gst_cl_storage_discard (GstCLStorage *self)
{
  self->host_stale = self->device_stale = FALSE;
  self->author = NULL;
}

gpointer
gst_cl_storage_map (GstCLStorage *self, gboolean write, GError **error)
{
  cl_event transfer = NULL;
  gpointer host = NULL;

  g_mutex_lock (&self->lock);
  if (move_to_host (self, write, error)) {
    host = self->host;
    self->host_users++;
    g_atomic_int_set (&self->meets_host, TRUE);
    self->author_for_host = self->author;
    gst_cl_event_replace (&transfer, self->transfer);
  }
  g_mutex_unlock (&self->lock);

  if (transfer && !gst_cl_event_wait (self->context->device, transfer, error)) {
    gst_cl_storage_unmap (self, FALSE);
    host = NULL;
  }
  gst_cl_event_replace (&transfer, NULL);
  return host;
}

void
gst_cl_storage_unmap (GstCLStorage *self, gboolean write)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  /* Decoders push frames that they keep mapped, so an upload may have come before this write. */
  self->device_stale |= write;
  self->host_users--;
}

gboolean
gst_cl_storage_acquire (GstCLStorage *self, GstCLStream *stream, gboolean write, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (stream && self->stream != stream) {
    GstCLStream *old = g_atomic_pointer_exchange (&self->stream, gst_cl_stream_ref (stream));

    g_clear_pointer (&old, gst_cl_stream_unref);
  }
  return ensure_handle (self, error) && move_to_device (self, write, error);
}

gboolean
gst_cl_storage_collect_events (GstCLStorage *self, cl_command_queue queue, gboolean write,
    GPtrArray *events, gboolean *wants_event, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean collected = gst_cl_fences_collect (self->fences, queue, write, events, error);

  if (wants_event)
    *wants_event |= gst_cl_fences_are_contended (self->fences);
  return collected;
}

void
gst_cl_storage_record (GstCLStorage *self, cl_command_queue queue, gboolean write, cl_event event)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  gst_cl_fences_record (self->fences, queue, write, event);
}

gboolean
gst_cl_storage_publish (GstCLStorage *self, gconstpointer author, GError **error)
{
  self->author = author;
  if (self->author_for_host != author)
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->author_for_host = NULL;
  return move_to_host (self, FALSE, error);
}
