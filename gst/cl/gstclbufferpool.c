/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclmemory-private.h"

struct _GstCLBufferPool {
  GstVideoBufferPool parent;
};

G_DEFINE_TYPE (GstCLBufferPool, gst_cl_buffer_pool, GST_TYPE_VIDEO_BUFFER_POOL)

/* Without this, what an element drew on a frame would be downloaded for upstream to overwrite. */
static void
gst_cl_buffer_pool_reset_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstCLStorage *storage = gst_cl_memory_get_storage (memory, gst_cl_memory_get_context (memory));

    if (storage && gst_memory_is_writable (memory) && !memory->parent)
      gst_cl_storage_discard (storage);
  }
  GST_BUFFER_POOL_CLASS (gst_cl_buffer_pool_parent_class)->reset_buffer (pool, buffer);
}

static void
gst_cl_buffer_pool_class_init (GstCLBufferPoolClass *klass)
{
  GST_BUFFER_POOL_CLASS (klass)->reset_buffer = gst_cl_buffer_pool_reset_buffer;
}

static void
gst_cl_buffer_pool_init (GstCLBufferPool *self)
{
}
