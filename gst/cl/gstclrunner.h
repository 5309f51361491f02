/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the base classes share: settings, the context, negotiation, and the job. Private to the
 * library. Calls that are not marked thread-safe belong to the streaming thread. */
#pragma once

#include "gstclelement.h"

typedef struct _GstCLRunner GstCLRunner;

/* Sets the metadata, and installs the properties, which the class hands on to the two below. */
void gst_cl_runner_init_class (GstElementClass *klass, const GstCLElementInfo *info);

GstCLRunner *gst_cl_runner_new (GstElement *element, const GstCLElementInfo *info);
void gst_cl_runner_free (GstCLRunner *self);

/* Thread-safe. */
void gst_cl_runner_set_property (GstCLRunner *self, guint id, const GValue *value);
void gst_cl_runner_get_property (GstCLRunner *self, guint id, GValue *value);
gboolean gst_cl_runner_answer_context (GstCLRunner *self, GstQuery *query);
gboolean gst_cl_runner_propose_allocation (GstCLRunner *self, GstQuery *query);

/* Thread-safe. See gst_cl_caps_transform; @filter may be NULL. */
GstCaps *gst_cl_runner_transform_caps (
    GstCLRunner *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter);

/* These post their own errors. */
gboolean gst_cl_runner_start (GstCLRunner *self);
void gst_cl_runner_stop (GstCLRunner *self);
void gst_cl_runner_flush (GstCLRunner *self);

/* Takes an event from the first input, and returns the one to send on. */
GstEvent *gst_cl_runner_follow_event (GstCLRunner *self, GstEvent *event);

/* Takes the settings as they are now, for negotiation and for the next frame. Returns whether the
 * element has to negotiate again. */
gboolean gst_cl_runner_update (GstCLRunner *self);

/* Syncs controlled properties to @time in @segment, then updates. */
gboolean gst_cl_runner_update_at (GstCLRunner *self, const GstSegment *segment, GstClockTime time);

/* The output caps for these fixed inputs, out of @allowed. Empty if none will do. */
GstCaps *gst_cl_runner_choose_caps (
    GstCLRunner *self, GstCaps *const *inputs, guint n_inputs, GstCaps *allowed);

gboolean gst_cl_runner_set_caps (
    GstCLRunner *self, GstCaps *const *inputs, guint n_inputs, GstCaps *output);

/* Notes downstream's answer, and empties it of pools: the output is always our own memory. */
void gst_cl_runner_decide_allocation (GstCLRunner *self, GstQuery *query);

/* Takes a buffer for each input. The output has the first one's times, flags and meta. If there are
 * several, each that had to be copied to the device is replaced by that copy, and else by NULL. */
GstFlowReturn gst_cl_runner_process (
    GstCLRunner *self, GstBuffer **inputs, const GstSegment *segment, GstBuffer **output);
