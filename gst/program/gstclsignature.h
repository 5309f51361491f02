/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a user's kernel takes, as the compiler reports it. */
#pragma once

#include <gst/cl/cl.h>

typedef enum {
  GST_CL_ROLE_INPUT,
  GST_CL_ROLE_OUTPUT,
  GST_CL_ROLE_PARAMETER,
} GstCLRole;

/* INPUT (name) and OUTPUT (name) count as one each. */
typedef struct {
  GstCLRole role;
  gboolean is_texture;
  gboolean is_table; /* a pointer to values that the kernel only reads */
  gchar *name, *type;
} GstCLArgument;

typedef struct {
  gchar *name;
  GArray *arguments; /* GstCLArgument */
  guint n_inputs, n_outputs;
  gboolean has_textures;
  gsize group[3]; /* from reqd_work_group_size, or zeros */
} GstCLSignature;

/* Builds @source. An empty or NULL @name stands for its only kernel. Returns NULL if the job
 * fails. */
GstCLSignature *gst_cl_signature_new (GstCLJob *job, const GstCLSource *source, const gchar *name);
void gst_cl_signature_free (GstCLSignature *self);
