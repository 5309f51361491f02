/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What clscalar and clcombine share. */
#pragma once

#include <gst/cl/cl.h>

/* kernels/arithmetic/operation.h has the same values. */
typedef enum {
  GST_CL_ADD,
  GST_CL_SUBTRACT,
  GST_CL_MULTIPLY,
  GST_CL_DIVIDE,
  GST_CL_POWER,
  GST_CL_LOG,
  GST_CL_ABSDIFF,
  GST_CL_MIN,
  GST_CL_MAX,
} GstCLOperation;
