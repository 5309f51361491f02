/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfences.h"

#define CONTENDED_COMMANDS 16

typedef struct {
  cl_command_queue queue;
  cl_event event;
} Fence;

struct _GstCLFences {
  Fence write; /* the last command that wrote the buffer */
  GArray *reads; /* Fence: for each queue, the last command that has read it since */
  guint contended; /* for this many more commands */
};

static void
set_fence (Fence *fence, cl_command_queue queue, cl_event event)
{
  if (queue && queue != fence->queue)
    clRetainCommandQueue (queue);
  if (fence->queue && queue != fence->queue)
    clReleaseCommandQueue (fence->queue);
  fence->queue = queue;
  gst_cl_event_replace (&fence->event, event);
}

static void
clear_fence (gpointer fence)
{
  set_fence (fence, NULL, NULL);
}

GstCLFences *
gst_cl_fences_new (void)
{
  GstCLFences *self = g_new0 (GstCLFences, 1);

  self->reads = g_array_new (FALSE, TRUE, sizeof (Fence));
  g_array_set_clear_func (self->reads, clear_fence);
  return self;
}

void
gst_cl_fences_free (GstCLFences *self)
{
  clear_fence (&self->write);
  g_array_unref (self->reads);
  g_free (self);
}

static gboolean
collect (GstCLFences *self, Fence *fence, cl_command_queue queue, GPtrArray *events, GError **error)
{
  if (fence->queue ? fence->queue == queue : !fence->event)
    return TRUE;
  if (!fence->event &&
      !(GST_CL_CALL (error, clEnqueueMarkerWithWaitList, fence->queue, 0, NULL, &fence->event) &&
          GST_CL_CALL (error, clFlush, fence->queue))) {
    clFinish (fence->queue); /* for a caller that has to go on */
    return FALSE;
  }
  clRetainEvent (fence->event);
  g_ptr_array_add (events, fence->event);
  self->contended = CONTENDED_COMMANDS;
  return TRUE;
}

/* The index of the read that a later one on @queue can stand for, or else the number of reads. */
static guint
find_read (const GstCLFences *self, cl_command_queue queue)
{
  for (guint i = 0; i < self->reads->len; i++) {
    const Fence *read = &g_array_index (self->reads, Fence, i);

    if (read->queue == queue && (queue || gst_cl_event_is_over (read->event)))
      return i;
  }
  return self->reads->len;
}

gboolean
gst_cl_fences_collect (
    GstCLFences *self, cl_command_queue queue, gboolean write, GPtrArray *events, GError **error)
{
  gboolean has_waited = queue && find_read (self, queue) < self->reads->len;

  if (!has_waited && !collect (self, &self->write, queue, events, error))
    return FALSE;
  for (guint i = 0; write && i < self->reads->len; i++) {
    if (!collect (self, &g_array_index (self->reads, Fence, i), queue, events, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cl_fences_are_contended (const GstCLFences *self)
{
  return self->contended > 0;
}

void
gst_cl_fences_record (GstCLFences *self, cl_command_queue queue, gboolean write, cl_event event)
{
  self->contended -= self->contended > 0;
  if (write) {
    g_array_set_size (self->reads, 0);
    set_fence (&self->write, queue, event);
  } else {
    guint i = find_read (self, queue);

    g_array_set_size (self->reads, MAX (self->reads->len, i + 1));
    set_fence (&g_array_index (self->reads, Fence, i), queue, event);
  }
}
