/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which planes of a job's frames a user's kernel gets in each of its runs. */
#pragma once

#include "gstclsignature.h"

#define GST_CL_MAX_PROGRAM_INPUTS 8

typedef struct {
  const GstCLPlane *inputs[GST_CL_MAX_PROGRAM_INPUTS * GST_CL_MAX_PLANES];
  const GstCLPlane *outputs; /* as many as the kernel has */
} GstCLBinding;

/* Returns the number of runs. Fails the job and gives 0 if the frames do not suit the kernel. */
gint gst_cl_bind_frames (
    GstCLJob *job, const GstCLSignature *signature, GstCLBinding runs[GST_CL_MAX_PLANES]);
