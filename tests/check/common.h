/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>
#include <gst/cl/gstclmemory.h>

#define GREY_CAPS "video/x-raw,format=GRAY8,width=64,height=48,framerate=30/1"
#define SOURCE "videotestsrc num-buffers=3 ! " GREY_CAPS

/* What a pipeline's bus said on the way to the end of the stream. */
typedef struct {
  gchar *error; /* or NULL */
  guint n_contexts; /* that elements made */
  GstCLContext *context; /* the last of those */
} Outcome;

void outcome_clear (Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Outcome, outcome_clear)

/* Plays @line to its end or to an error. @context may be NULL. Sinks with signal-handoffs=true
 * read their frames. */
Outcome play (const gchar *line, GstCLContext *context);

GstCLContext *new_context (void);
guint64 get_count (GstCLContext *context, const gchar *name);

/* A suite of one case, with time for kernel builds. */
Suite *new_suite (const gchar *name, TCase **tests);
