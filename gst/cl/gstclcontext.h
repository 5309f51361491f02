/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An open device, shared by the elements of a pipeline. */
#pragma once

#include <gst/cl/gstcldevice.h>

GST_CL_BEGIN_API

/* The GstContext type. Its structure has the fields "context" (GstCLContext) and "device" (name).
 */
#define GST_CL_CONTEXT_TYPE "gst.cl.context"

/* Thread-safe. The read-only property "stats" is a GstStructure of guint64 counts: "uploads" and
 * "downloads" of frames, "copies" of frames within the device, kernel "launches", device
 * "allocations", and programs made by "builds" from source and by "cache-hits". */
#define GST_TYPE_CL_CONTEXT (gst_cl_context_get_type ())
G_DECLARE_FINAL_TYPE (GstCLContext, gst_cl_context, GST, CL_CONTEXT, GstObject)

/**
 * gst_cl_context_new:
 * @selector: (nullable): as for gst_cl_device_select(); %NULL stands for `GST_CL_DEVICE`, or
 *   without that for the fastest device
 * @error: why no device could be opened
 *
 * Returns: (transfer full): a context on that device
 */
GstCLContext *gst_cl_context_new (const gchar *selector, GError **error);

/**
 * gst_cl_context_new_from_queue: (skip)
 * @queue: an in-order queue of the application's
 * @error: why the queue or its device will not do
 *
 * Elements then work in @queue's cl_context and on its device, and put all their kernels on @queue.
 * Frames pass to and from the host on two more queues. The caller keeps its references.
 *
 * Returns: (transfer full): a context on @queue's device
 */
GstCLContext *gst_cl_context_new_from_queue (cl_command_queue queue, GError **error);

/**
 * gst_cl_context_get_device:
 * @self: a context
 *
 * Returns: (transfer none): its device
 */
const GstCLDevice *gst_cl_context_get_device (GstCLContext *self);

/**
 * gst_cl_context_get_handle: (skip)
 * @self: a context
 *
 * Returns: (transfer none): its cl_context
 */
cl_context gst_cl_context_get_handle (GstCLContext *self);

/**
 * gst_cl_context_wrap:
 * @self: a context
 * @persistent: whether elements keep it through the NULL state
 *
 * Returns: (transfer full): what to give to gst_element_set_context()
 */
GstContext *gst_cl_context_wrap (GstCLContext *self, gboolean persistent);

/**
 * gst_cl_context_unwrap:
 * @context: (nullable): from gst_element_get_context() or a message
 *
 * Returns: (transfer full) (nullable): the #GstCLContext in it, if it holds one
 */
GstCLContext *gst_cl_context_unwrap (GstContext *context);

GST_CL_END_API
