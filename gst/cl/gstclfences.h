/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The commands that still use one buffer. Private to the library, and not thread-safe.
 *
 * A queue runs its own commands in order, so only other queues need events. On a GPU an event costs
 * more than a launch, so a command may come without one: a marker then stands in when needed.
 * The queue NULL is an application or the host, whose events may end in any order. */
#pragma once

#include "gstclstream.h"

typedef struct _GstCLFences GstCLFences;

GstCLFences *gst_cl_fences_new (void);
void gst_cl_fences_free (GstCLFences *self);

/* Adds to @events a reference to each event that a command on @queue has to wait for. */
gboolean gst_cl_fences_collect (
    GstCLFences *self, cl_command_queue queue, gboolean write, GPtrArray *events, GError **error);

/* Whether the buffer has lately gone from one queue to another. Commands should then come with
 * their events, since a late marker would also wait for the frames after them. */
gboolean gst_cl_fences_are_contended (const GstCLFences *self);

/* Notes a command that has been enqueued after the events collected for it. */
void gst_cl_fences_record (
    GstCLFences *self, cl_command_queue queue, gboolean write, cl_event event);
