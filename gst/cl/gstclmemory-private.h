/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclmemory.h"
#include "gstclstorage.h"

/* A video buffer pool to offer upstream, together with a GstCLAllocator. */
#define GST_TYPE_CL_BUFFER_POOL (gst_cl_buffer_pool_get_type ())
G_DECLARE_FINAL_TYPE (GstCLBufferPool, gst_cl_buffer_pool, GST, CL_BUFFER_POOL, GstVideoBufferPool)

/* Memory that takes @storage, and frees it rather than using it again. */
GstMemory *gst_cl_memory_new (GstCLContext *context, GstCLStorage *storage, GstMemoryFlags flags);

/* The storage behind @memory if that is device memory of @context, else NULL. */
GstCLStorage *gst_cl_memory_get_storage (GstMemory *memory, GstCLContext *context);
