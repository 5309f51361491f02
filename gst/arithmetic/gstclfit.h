/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Errors about inputs that do not fit together. */
#pragma once

#include <gst/cl/cl.h>

/* Returns FALSE, with an error that gives @rule and what inputs 0 and @index are. */
gboolean gst_cl_refuse_inputs (
    const GstCLFormat *inputs, guint index, const gchar *rule, GError **error);

/* Fails unless all inputs have one size, and are all pictures or all matrices with as many
 * channels. */
gboolean gst_cl_check_inputs_alike (const GstCLFormat *inputs, guint n_inputs, GError **error);
