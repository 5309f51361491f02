/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbuffer.h"

#include "gstclmemory-private.h"

static gboolean
refuse (GError **error, const gchar *reason)
{
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, reason);
  return FALSE;
}

/* Other queues may wait for an application's command only once it has been flushed. */
static void
record (GstCLStorage *storage, gboolean write, cl_event event)
{
  cl_command_queue queue = NULL;

  if (!event)
    return;
  clGetEventInfo (event, CL_EVENT_COMMAND_QUEUE, sizeof (cl_command_queue), &queue, NULL);
  if (queue)
    clFlush (queue);
  gst_cl_storage_record (storage, NULL, write, event);
}

static GstMemory *
copy_to_device (GstBuffer *buffer, GstCLContext *context, GError **error)
{
  gsize size = gst_buffer_get_size (buffer);
  GstCLStorage *storage = gst_cl_storage_new (context, size);
  g_autoptr (GstMemory) memory = gst_cl_memory_new (context, storage, 0);
  gpointer data = gst_cl_storage_map (storage, TRUE, error);

  if (!data)
    return NULL;

  gboolean is_whole = gst_buffer_extract (buffer, 0, data, size) == size;

  gst_cl_storage_unmap (storage, TRUE);
  return is_whole || refuse (error, "The buffer cannot be mapped") ? g_steal_pointer (&memory)
                                                                   : NULL;
}

static GstMemory *
get_memory (GstBuffer *buffer, GstCLContext *context, gboolean write, GError **error)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;
  gboolean is_ours = memory && gst_cl_memory_get_context (memory) == context;

  if (!write)
    return is_ours ? gst_memory_ref (memory) : copy_to_device (buffer, context, error);
  if (!is_ours)
    refuse (error, "Only a buffer with one memory of this context can be written on the device");
  else if (!gst_buffer_is_writable (buffer) || !gst_memory_is_writable (memory) ||
      GST_MEMORY_IS_READONLY (memory))
    refuse (error, "The buffer or its memory is not writable");
  else
    return gst_memory_ref (memory);
  return NULL;
}

gboolean
gst_cl_buffer_begin_access (GstBuffer *buffer, GstCLContext *context, GstMapFlags flags,
    GstCLAccess *access, GError **error)
{
  g_return_val_if_fail (GST_IS_BUFFER (buffer) && GST_IS_CL_CONTEXT (context) && access, FALSE);

  gboolean write = (flags & GST_MAP_WRITE) != 0;
  g_autoptr (GstMemory) memory = get_memory (buffer, context, write, error);
  GError *failure = NULL;

  *access = (GstCLAccess){ NULL };
  if (!memory)
    return FALSE;

  GstCLStorage *storage = gst_cl_memory_get_storage (memory, context);

  if (!gst_cl_storage_acquire (storage, NULL, write, &failure)) {
    if (!failure)
      return refuse (error, "The buffer is still mapped by the host");
    g_propagate_error (error, failure);
    return FALSE;
  }

  GPtrArray *events = gst_cl_event_list_new ();

  if (!gst_cl_storage_collect_events (storage, NULL, write, events, NULL, error)) {
    g_ptr_array_unref (events);
    return FALSE;
  }
  *access = (GstCLAccess){ gst_cl_storage_get_handle (storage), memory->offset, memory->size,
    events->len, gst_cl_event_list_get (events), gst_memory_ref (memory), events, write };
  return TRUE;
}

void
gst_cl_access_end (GstCLAccess *access, cl_event done)
{
  g_return_if_fail (access && access->memory);

  record (gst_cl_memory_get_storage (access->memory, gst_cl_memory_get_context (access->memory)),
      access->write, done);
  g_ptr_array_unref (access->event_list);
  gst_memory_unref (access->memory);
  *access = (GstCLAccess){ NULL };
}

GstBuffer *
gst_cl_buffer_new_wrapped (GstCLContext *context, GstMemoryFlags flags, cl_mem mem, cl_event ready,
    GstCLReleaseFunc release, gpointer user_data, GError **error)
{
  g_return_val_if_fail (GST_IS_CL_CONTEXT (context), NULL);

  cl_context owner;
  cl_mem_object_type type;
  cl_mem_flags use;
  gsize size;

#define MEM_INFO(key, Type, value) \
  GST_CL_CALL (error, clGetMemObjectInfo, mem, key, sizeof (Type), &(value), NULL)
  if (!(MEM_INFO (CL_MEM_CONTEXT, cl_context, owner) &&
          MEM_INFO (CL_MEM_TYPE, cl_mem_object_type, type) &&
          MEM_INFO (CL_MEM_FLAGS, cl_mem_flags, use) && MEM_INFO (CL_MEM_SIZE, gsize, size)))
    return NULL;
  if (owner != context->handle || type != CL_MEM_OBJECT_BUFFER || use & CL_MEM_WRITE_ONLY) {
    refuse (error,
        owner != context->handle ? "The cl_mem belongs to another cl_context"
                                 : "The cl_mem must be a buffer that kernels can read");
    return NULL;
  }

  GstCLStorage *storage = gst_cl_storage_new_wrapped (context, mem, size, release, user_data);
  GstBuffer *buffer = gst_buffer_new ();

  record (storage, TRUE, ready);
  gst_buffer_append_memory (buffer,
      gst_cl_memory_new (
          context, storage, flags | (use & CL_MEM_READ_ONLY ? GST_MEMORY_FLAG_READONLY : 0)));
  return buffer;
}
