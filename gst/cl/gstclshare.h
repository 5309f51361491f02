/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the elements of a pipeline come to share one context. Private to the library. */
#pragma once

#include "gstclcontext.h"

/* Returns the context for @element: the one set on it, a downstream or upstream peer's, the
 * application's, or a new one that is then announced. With @selector, only that device will do. */
GstCLContext *gst_cl_share_find (GstElement *element, const gchar *selector, GError **error);

/* Answers a context query if @element has a context (@current), or will insist on one. */
gboolean gst_cl_share_answer (
    GstElement *element, GstCLContext *current, const gchar *selector, GstQuery *query);
