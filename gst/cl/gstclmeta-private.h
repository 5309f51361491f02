/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstclformat.h"
#include "gstclmeta.h"

typedef struct {
  const GstCLFormat *from, *to;
  GstCLMoveFunc func; /* NULL if the picture is at most scaled */
  gconstpointer data;
} GstCLMetaChange;

/* Copies flags, times, and the meta that is not about @from's memory. */
void gst_cl_meta_copy (GstBuffer *to, GstBuffer *from, const GstCLMetaChange *change);
