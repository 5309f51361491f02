/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A job's working memory. */
#include "gstcljob-private.h"

#define ROW_ALIGNMENT 64

typedef struct {
  GstCLStorage *storage;
  GBytes *contents; /* of a table */
  gsize zeros; /* bytes at the start of counters */
} Slot;

GstCLStorage *
gst_cl_job_new_storage (GstCLJob *job, gsize size)
{
  if (size > G_MAXINT)
    gst_cl_job_take_error (job,
        g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
            "This frame needs a buffer of %" G_GSIZE_FORMAT " bytes, over the limit of 2 GiB",
            size));
  return job->error ? NULL : gst_cl_storage_new_private (job->context, NULL, size, &job->error);
}

static void
clear_slot (gpointer data)
{
  Slot *slot = data;

  g_clear_pointer (&slot->storage, gst_cl_storage_free);
  g_clear_pointer (&slot->contents, g_bytes_unref);
  slot->zeros = 0;
}

void
gst_cl_job_clear_scratch (GstCLJob *job)
{
  g_clear_pointer (&job->scratch, g_array_unref);
  g_clear_pointer (&job->tables, g_array_unref);
  g_clear_pointer (&job->counters, g_array_unref);
}

static Slot *
take_slot (GstCLJob *job, GArray **slots, guint index, gsize size)
{
  if (!*slots) {
    *slots = g_array_new (FALSE, TRUE, sizeof (Slot));
    g_array_set_clear_func (*slots, clear_slot);
  }
  g_array_set_size (*slots, MAX ((*slots)->len, index + 1));

  Slot *slot = &g_array_index (*slots, Slot, index);
  if (!slot->storage || gst_cl_storage_get_size (slot->storage) < size) {
    clear_slot (slot);
    slot->storage = gst_cl_job_new_storage (job, size);
  }
  return slot;
}

GstCLStorage *
gst_cl_job_scratch (GstCLJob *job, gsize size)
{
  return take_slot (job, &job->scratch, job->n_scratch++, size)->storage;
}

GstCLCounters
gst_cl_job_counters (GstCLJob *job, gsize size)
{
  gst_cl_job_spoil_recording (job);
  take_slot (job, &job->counters, job->n_counters++, size);

  Slot *next = take_slot (job, &job->counters, job->n_counters++, size), present = next[-1];

  if (present.zeros < size)
    gst_cl_job_fill (job, present.storage, 0, 0, size);
  next[-1] = (Slot){ next->storage, .zeros = size };
  *next = (Slot){ present.storage };
  return (GstCLCounters){ present.storage, next[-1].storage };
}

const GstCLPlane *
gst_cl_job_scratch_plane (GstCLJob *job, gint width, gint height, gint channels, GstCLType type)
{
  GstCLPlane plane = { NULL, 0, 0, width, height, channels, type, 1, 1 };

  plane.stride = GST_ROUND_UP_N (gst_cl_plane_get_row_size (&plane), ROW_ALIGNMENT);
  plane.storage = gst_cl_job_scratch (job, (gsize) plane.stride * height);
  return gst_cl_job_keep (job, &plane, sizeof plane);
}

const GstCLImage *
gst_cl_job_scratch_image (GstCLJob *job, const GstCLFormat *format)
{
  GstCLFormat one_pixel = gst_cl_format_matrix (1, 1, 1, GST_CL_F32);
  GError *error = NULL;
  GstVideoInfo layout;

  if (!gst_cl_format_check (format, &error)) {
    gst_cl_job_take_error (job, error);
    format = &one_pixel;
  }
  gst_cl_format_get_layout (format, &layout);

  GstCLImage image = gst_cl_image_describe (format, gst_cl_job_scratch (job, layout.size));
  return gst_cl_job_keep (job, &image, sizeof image);
}

GstCLStorage *
gst_cl_job_table (GstCLJob *job, gconstpointer data, gsize size)
{
  Slot *slot = take_slot (job, &job->tables, job->n_tables++, size);

  if (size &&
      (!slot->contents || g_bytes_get_size (slot->contents) != size ||
          memcmp (g_bytes_get_data (slot->contents, NULL), data, size) != 0)) {
    g_clear_pointer (&slot->contents, g_bytes_unref);
    slot->contents = g_bytes_new (data, size);
    gst_cl_job_write (job, slot->storage, 0, data, size);
  }
  return slot->storage;
}
