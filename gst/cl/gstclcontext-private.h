/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclcontext.h"
#include "gstclstream.h"

typedef enum {
  GST_CL_COUNT_UPLOADS,
  GST_CL_COUNT_DOWNLOADS,
  GST_CL_COUNT_COPIES,
  GST_CL_COUNT_LAUNCHES,
  GST_CL_COUNT_ALLOCATIONS,
  GST_CL_COUNT_BUILDS,
  GST_CL_COUNT_CACHE_HITS,
  GST_CL_N_COUNTS,
} GstCLCount;

struct _GstCLContext {
  GstObject parent;

  GstCLDevice *device;
  cl_context handle;
  GstCLStream *stream; /* maps memory that no element has used yet */
  gboolean has_foreign_queue; /* the application's: then .stream is the only one */

  GHashTable *programs; /* owned by gstclprogram.c, and guarded by the object lock */
  gsize counts[GST_CL_N_COUNTS]; /* atomic */
};

/* Adds one to a count, and logs it with @bytes unless that is 0. */
void gst_cl_context_count (GstCLContext *self, GstCLCount count, gsize bytes);
