/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllist.h"

#define FIRST_CAPACITY 4096
#define SPARE_ITEMS 256

/* As in kernels/features/list.h. */
typedef struct {
  guint32 counter, earlier_counter, unused[2];
} Header;

void
gst_cl_list_clear (GstCLList *self)
{
  g_clear_pointer (&self->storage, gst_cl_storage_free);
  g_clear_pointer (&self->copy, g_free);
}

void
gst_cl_list_begin (GstCLJob *job, GstCLList *self, gsize item_size)
{
  /* A list that is still open has lost track of its counter. */
  if (!self->storage || self->is_open || self->count > self->capacity) {
    gst_cl_list_clear (self);
    self->item_size = item_size;
    self->capacity = MAX (self->count + self->count / 4, FIRST_CAPACITY);
    self->storage = gst_cl_job_new_storage (job, sizeof (Header) + self->capacity * item_size);
    self->start = 0;
    gst_cl_job_fill (job, self->storage, 0, 0, sizeof (Header));
  }
  self->is_open = TRUE;
}

void
gst_cl_kernel_add_list (GstCLKernel *kernel, const GstCLList *list)
{
  const guint32 limits[] = { list->start, list->capacity };

  gst_cl_kernel_add_write (kernel, list->storage);
  gst_cl_kernel_add_value (kernel, limits, sizeof limits);
}

static gboolean
close_at (GstCLJob *job, GstCLList *self, guint32 counter)
{
  self->is_open = gst_cl_job_has_failed (job);
  self->count = self->is_open ? 0 : counter - self->start;
  self->start = counter;
  return self->count <= self->capacity;
}

gboolean
gst_cl_list_end (GstCLJob *job, GstCLList *self)
{
  if (gst_cl_job_has_failed (job))
    return close_at (job, self, 0);
  if (!self->copy)
    self->copy = g_malloc (sizeof (Header) + self->capacity * self->item_size);

  /* A second wait costs more than reading too much, so guess the count from the last frames. */
  Header *header = self->copy;
  guint guess = MIN (self->expected + self->expected / 8 + SPARE_ITEMS, self->capacity);
  gsize size = sizeof (Header) + guess * self->item_size;

  gst_cl_job_read (job, self->storage, 0, header, size);

  gboolean fits = close_at (job, self, header->counter);

  self->items = header + 1;
  self->expected = MAX (self->count, self->expected - self->expected / 16);
  if (fits && self->count > guess)
    gst_cl_job_read (job, self->storage, size, (guint8 *) header + size,
        (self->count - guess) * self->item_size);
  return gst_cl_job_has_failed (job) ? close_at (job, self, 0) : fits;
}

gboolean
gst_cl_list_end_behind (GstCLJob *job, GstCLList *self, const GstCLList *next)
{
  const Header *header = next->copy;

  return close_at (job, self, gst_cl_job_has_failed (job) ? 0 : header->earlier_counter);
}
