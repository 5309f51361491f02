/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames as cl_mem, for an application's own OpenCL code. Nothing here waits for the device. */
#pragma once

#include <gst/cl/gstclcontext.h>

GST_CL_BEGIN_API

/* A buffer's bytes on the device. Their layout is that of its GstVideoMeta, or else of its caps. */
typedef struct {
  cl_mem mem;
  gsize offset, size; /* of the bytes within .mem */

  /* What the first command has to wait for, in the form that clEnqueue* takes. */
  cl_uint n_events;
  const cl_event *events;

  /*< private >*/
  GstMemory *memory;
  GPtrArray *event_list;
  gboolean write;
} GstCLAccess;

/* Fills @access for commands on any queue of @context's cl_context. Keep @buffer until the access
 * has ended.
 *
 * A frame in @context's memory is not copied. Any other is, and so can only be read. GST_MAP_WRITE
 * needs a writable buffer that is not mapped. */
gboolean gst_cl_buffer_begin_access (GstBuffer *buffer, GstCLContext *context, GstMapFlags flags,
    GstCLAccess *access, GError **error);

/* Whatever uses the frame next waits for @done, the end of the application's commands. It is NULL
 * if there were none or they are over. The caller keeps its reference to @done. */
void gst_cl_access_end (GstCLAccess *access, cl_event done);

/* Says that the pipeline has let go of @mem, which may be used again after @events. These last only
 * for the call, which may come from any thread. */
typedef void (*GstCLReleaseFunc) (
    cl_mem mem, cl_uint n_events, const cl_event *events, gpointer user_data);

/* A buffer whose bytes are the whole of @mem, which must belong to @context's cl_context. They are
 * valid after @ready. With GST_MEMORY_FLAG_READONLY no element draws into them. @ready and
 * @release may be NULL. The caller keeps its references. If this fails, @release is not called. */
GstBuffer *gst_cl_buffer_new_wrapped (GstCLContext *context, GstMemoryFlags flags, cl_mem mem,
    cl_event ready, GstCLReleaseFunc release, gpointer user_data, GError **error);

GST_CL_END_API
