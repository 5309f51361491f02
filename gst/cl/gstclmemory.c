/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcldebug.h"
#include "gstclmemory-private.h"

/* Storages that take turns where frames pass to or from the host, so that one is in transfer while
 * kernels use another. Elsewhere a single one serves, and stays in the device's cache. */
#define TRANSFER_DEPTH 3

typedef struct {
  GstMemory parent;
  GstCLStorage *storage; /* owned, unless the memory is a share of another */
  gboolean is_recycled;
} Memory;

struct _GstCLAllocator {
  GstAllocator parent;

  GstCLContext *context;
  GWeakRef owner;

  /* Guarded by the object lock. */
  gsize size; /* of the latest request, and of all that is idle */
  GQueue idle; /* GstCLStorage, oldest first */
};

G_DEFINE_TYPE (GstCLAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)

static void
free_storages (GQueue *storages)
{
  g_queue_clear_full (storages, (GDestroyNotify) gst_cl_storage_free);
}

static GstCLStorage *
take_storage (GstCLAllocator *self, gsize size)
{
  GQueue outdated = G_QUEUE_INIT;
  GstCLStorage *storage = NULL;

  GST_OBJECT_LOCK (self);
  if (size != self->size) {
    self->size = size;
    outdated = self->idle;
    g_queue_init (&self->idle);
  } else if (self->context->device->shared_memory) {
    storage = g_queue_pop_tail (&self->idle);
  } else if (self->idle.length >= TRANSFER_DEPTH ||
      (self->idle.length && !gst_cl_storage_meets_host (g_queue_peek_head (&self->idle)))) {
    storage = g_queue_pop_head (&self->idle);
  }
  GST_OBJECT_UNLOCK (self);

  free_storages (&outdated);
  return storage ? storage : gst_cl_storage_new (self->context, size);
}

static void
give_storage_back (GstCLAllocator *self, GstCLStorage *storage)
{
  gst_cl_storage_discard (storage);

  GST_OBJECT_LOCK (self);
  if (gst_cl_storage_get_size (storage) == self->size)
    g_queue_push_tail (&self->idle, g_steal_pointer (&storage));
  GST_OBJECT_UNLOCK (self);

  g_clear_pointer (&storage, gst_cl_storage_free);
}

static GstMemory *
gst_cl_allocator_alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  Memory *memory = g_new (Memory, 1);
  gsize total = params->prefix + size + params->padding;

  /* Zeroed margins, and more alignment than OpenCL promises, are the system allocator's job. */
  if (params->align >= sizeof (cl_int16) ||
      (total > size &&
          params->flags & (GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED))) {
    g_free (memory);
    return gst_allocator_alloc (NULL, size, params);
  }

  gst_memory_init (GST_MEMORY_CAST (memory), params->flags, allocator, NULL, total, params->align,
      params->prefix, size);
  memory->storage = take_storage (GST_CL_ALLOCATOR (allocator), total);
  memory->is_recycled = TRUE;
  return GST_MEMORY_CAST (memory);
}

static void
gst_cl_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  const Memory *self = (Memory *) memory;

  if (!memory->parent && self->is_recycled)
    give_storage_back (GST_CL_ALLOCATOR (allocator), self->storage);
  else if (!memory->parent)
    gst_cl_storage_free (self->storage);
  g_free (memory);
}

static gpointer
gst_cl_memory_map (GstMemory *memory, GstMapInfo *info, gsize size)
{
  g_autoptr (GError) error = NULL;
  gpointer data =
      gst_cl_storage_map (((Memory *) memory)->storage, (info->flags & GST_MAP_WRITE) != 0, &error);

  if (error) {
    g_autoptr (GstElement) owner = g_weak_ref_get (&GST_CL_ALLOCATOR (memory->allocator)->owner);

    GST_ERROR_OBJECT (memory->allocator, "%s", error->message);
    if (owner)
      gst_cl_post_error (owner, error);
  }
  return data;
}

static void
gst_cl_memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  gst_cl_storage_unmap (((Memory *) memory)->storage, (info->flags & GST_MAP_WRITE) != 0);
}

static GstMemory *
gst_cl_memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *parent = memory->parent ? memory->parent : memory;
  Memory *share = g_new (Memory, 1);

  gst_memory_init (GST_MEMORY_CAST (share),
      GST_MINI_OBJECT_FLAGS (parent) | GST_MINI_OBJECT_FLAG_LOCK_READONLY, memory->allocator,
      parent, memory->maxsize, memory->align, memory->offset + offset,
      size < 0 ? memory->size - offset : (gsize) size);
  share->storage = ((Memory *) memory)->storage;
  return GST_MEMORY_CAST (share);
}

static void
gst_cl_allocator_finalize (GObject *object)
{
  GstCLAllocator *self = GST_CL_ALLOCATOR (object);

  free_storages (&self->idle);
  g_weak_ref_clear (&self->owner);
  gst_object_unref (self->context);
  G_OBJECT_CLASS (gst_cl_allocator_parent_class)->finalize (object);
}

static void
gst_cl_allocator_class_init (GstCLAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cl_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_cl_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_cl_allocator_free;
}

static void
gst_cl_allocator_init (GstCLAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = GST_CL_MEMORY_TYPE;
  allocator->mem_map_full = gst_cl_memory_map;
  allocator->mem_unmap_full = gst_cl_memory_unmap;
  allocator->mem_share = gst_cl_memory_share;
}

GstAllocator *
gst_cl_allocator_new (GstCLContext *context, GstElement *owner)
{
  GstCLAllocator *self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_ALLOCATOR, NULL));

  self->context = gst_object_ref (context);
  g_weak_ref_init (&self->owner, owner);
  return GST_ALLOCATOR (self);
}

GstMemory *
gst_cl_memory_new (GstCLContext *context, GstCLStorage *storage, GstMemoryFlags flags)
{
  g_autoptr (GstAllocator) allocator = gst_cl_allocator_new (context, NULL);
  Memory *memory = g_new0 (Memory, 1);
  gsize size = gst_cl_storage_get_size (storage);

  gst_memory_init (GST_MEMORY_CAST (memory), flags, allocator, NULL, size, 0, 0, size);
  memory->storage = storage;
  return GST_MEMORY_CAST (memory);
}

GstCLContext *
gst_cl_memory_get_context (GstMemory *memory)
{
  return GST_IS_CL_ALLOCATOR (memory->allocator) ? GST_CL_ALLOCATOR (memory->allocator)->context
                                                 : NULL;
}

GstCLStorage *
gst_cl_memory_get_storage (GstMemory *memory, GstCLContext *context)
{
  return context && gst_cl_memory_get_context (memory) == context ? ((Memory *) memory)->storage
                                                                  : NULL;
}

gboolean
gst_cl_memory_wait (GstMemory *memory, GError **error)
{
  GstCLContext *context = gst_cl_memory_get_context (memory);
  GstCLStorage *storage = gst_cl_memory_get_storage (memory, context);
  g_autoptr (GPtrArray) events = gst_cl_event_list_new ();

  if (storage && !gst_cl_storage_collect_events (storage, NULL, FALSE, events, NULL, error))
    return FALSE;
  return events->len == 0 || gst_cl_event_wait (context->device, events->pdata[0], error);
}
