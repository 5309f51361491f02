/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GstMemory that lives on the device and can always be mapped by the host. */
#pragma once

#include <gst/cl/gstclcontext.h>
#include <gst/video/video.h>

GST_CL_BEGIN_API

#define GST_CL_MEMORY_TYPE "CLMemory"

/* Thread-safe. It keeps freed memory and hands it out again for as long as the same size is asked
 * for, so it is a pool that also serves memory which has left its buffer. */
#define GST_TYPE_CL_ALLOCATOR (gst_cl_allocator_get_type ())
G_DECLARE_FINAL_TYPE (GstCLAllocator, gst_cl_allocator, GST, CL_ALLOCATOR, GstAllocator)

/**
 * gst_cl_allocator_new:
 * @context: where the memory lives
 * @owner: (nullable): the element that posts an error when mapping fails
 *
 * Returns: (transfer full): an allocator
 */
GstAllocator *gst_cl_allocator_new (GstCLContext *context, GstElement *owner);

/**
 * gst_cl_memory_get_context:
 * @memory: any memory
 *
 * Returns: (transfer none) (nullable): its context, or %NULL if it is not device memory
 */
GstCLContext *gst_cl_memory_get_context (GstMemory *memory);

/* Blocks until the device has written @memory, without moving it. */
gboolean gst_cl_memory_wait (GstMemory *memory, GError **error);

GST_CL_END_API
