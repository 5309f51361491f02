/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Values from a GstStructure as arguments of the types that a user's kernel declares. */
#pragma once

#include "gstclsignature.h"

/* Adds @value, a number or an array of them, to @kernel. Fails the job if @value is NULL or does
 * not suit @argument. */
void gst_cl_kernel_add_parameter (
    GstCLKernel *kernel, GstCLJob *job, const GstCLArgument *argument, const GValue *value);
