/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllist.h"

#define HEADER_SIZE 16 /* of List in kernels/features/list.h */
#define FIRST_CAPACITY 4096

void
gst_cl_list_clear (GstCLList *self)
{
  g_clear_pointer (&self->storage, gst_cl_storage_free);
}

void
gst_cl_list_begin (GstCLJob *job, GstCLList *self, gsize item_size)
{
  if (gst_cl_job_has_failed (job))
    return;
  if (!self->storage || self->count > self->capacity) {
    gst_cl_list_clear (self);
    self->item_size = item_size;
    self->capacity = MAX (self->count + self->count / 4, FIRST_CAPACITY);
    self->storage = gst_cl_job_new_storage (job, HEADER_SIZE + self->capacity * item_size);
  }
  gst_cl_job_fill (job, self->storage, 0, 0, HEADER_SIZE);
}

void
gst_cl_kernel_add_list (GstCLKernel *kernel, const GstCLList *list)
{
  gst_cl_kernel_add_write (kernel, list->storage);
  gst_cl_kernel_add_int (kernel, list->capacity);
}

gboolean
gst_cl_list_end (GstCLJob *job, GstCLList *self)
{
  gst_cl_job_read (job, self->storage, 0, &self->count, sizeof self->count);
  return self->count <= self->capacity;
}

gpointer
gst_cl_list_read (GstCLJob *job, GstCLList *self)
{
  gpointer items = g_malloc_n (self->count, self->item_size);

  if (items)
    gst_cl_job_read (job, self->storage, HEADER_SIZE, items, self->count * self->item_size);
  if (gst_cl_job_has_failed (job))
    self->count = 0;
  return items;
}
