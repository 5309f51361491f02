/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclmemory.h"
#include "gstclstorage.h"

/* The storage behind @memory if that is device memory of @context, else NULL. */
GstCLStorage *gst_cl_memory_get_storage (GstMemory *memory, GstCLContext *context);
