/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The programs of a context: each is built once, or loaded from the cache. Private to the library.
 */
#pragma once

#include "gstclcontext.h"
#include "gstclsource.h"

/* Returns a program that lives as long as @context. Thread-safe: one caller builds, and others
 * that want the same program wait for it. */
cl_program gst_cl_program_get (
    GstCLContext *context, const GstCLSource *source, const gchar *options, GError **error);
