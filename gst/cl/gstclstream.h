/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The command queues of one chain of elements. Private to the library. */
#pragma once

#include "gstcldevice.h"

/* A frame carries its stream from element to element, so a chain's kernels are ordered by one
 * queue, while transfers, and other chains, run beside them. Reference-counted and thread-safe. */
typedef struct {
  cl_command_queue upload, compute, download;
  gboolean profiled;
  GMutex enqueueing; /* makes the order of recorded events that of the compute queue */
} GstCLStream;

/* @compute is an application's queue, or NULL. */
GstCLStream *gst_cl_stream_new (
    cl_context context, cl_device_id device, cl_command_queue compute, GError **error);
GstCLStream *gst_cl_stream_ref (GstCLStream *stream);
void gst_cl_stream_unref (GstCLStream *stream);

/* Blocks until @event, whose queue has been flushed, is complete. */
gboolean gst_cl_event_wait (const GstCLDevice *device, cl_event event, GError **error);

/* Whether @event has ended, well or badly. */
gboolean gst_cl_event_is_over (cl_event event);

/* Makes @slot hold its own reference to @event, which may be NULL. */
void gst_cl_event_replace (cl_event *slot, cl_event event);

/* A list that owns a reference to each of its events, and the form in which OpenCL takes it. */
GPtrArray *gst_cl_event_list_new (void);
const cl_event *gst_cl_event_list_get (const GPtrArray *list);
