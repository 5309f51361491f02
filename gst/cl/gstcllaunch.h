/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A built kernel with its arguments and its shape, ready for the queue. Private to the library. */
#pragma once

#include "gstclvariant.h"

#define GST_CL_MAX_ARGUMENTS 48
#define GST_CL_MAX_VALUE_SIZE 64

typedef struct {
  gsize size;
  gboolean is_local;
  guint8 value[GST_CL_MAX_VALUE_SIZE];
} GstCLArgument;

typedef struct {
  GstCLStorage *storage;
  gboolean write;
} GstCLUse;

typedef struct {
  GstCLVariant *variant;
  const gchar *file; /* for errors */
  gsize group[2], extent[2];
  gboolean any_group;
  guint n_arguments, n_uses;

  GstCLUse uses[GST_CL_MAX_ARGUMENTS];
  guint8 users[GST_CL_MAX_ARGUMENTS]; /* for each use, the argument that gets its buffer */
  GstCLArgument arguments[GST_CL_MAX_ARGUMENTS];
} GstCLLaunch;

/* With @again, only the storages have changed since this very launch was last made. */
void gst_cl_job_launch (GstCLJob *job, GstCLLaunch *launch, gboolean again);
