/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A kernel as it is built for one set of constants. Private to the library. */
#pragma once

#include "gstcljob.h"
#include "gstclsource.h"

/* Every launch looks its variant up, where printing numbers would take longer than the driver. So
 * constants are packed as they are, and become build options only for a build. */
typedef GByteArray GstCLConstants;

void gst_cl_constants_add (
    GstCLConstants *self, const gchar *name, const gint *values, guint n_values);

typedef struct {
  cl_kernel handle; /* it holds its arguments, so each job has its own */
  gconstpointer arguments_of; /* the launch that set them last */
  gsize max_group_size;

  gchar *name, *digest;
  GstCLConstants *constants;
} GstCLVariant;

/* Both return NULL once the job has failed. The context owns the program, the job the variant. */
cl_program gst_cl_job_get_program (
    GstCLJob *job, const GstCLSource *source, const GstCLConstants *constants);
GstCLVariant *gst_cl_job_get_variant (
    GstCLJob *job, const GstCLSource *source, const gchar *name, const GstCLConstants *constants);
