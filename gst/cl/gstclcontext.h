/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An open device, shared by the elements of a pipeline. */
#pragma once

#include <gst/cl/gstcldevice.h>

G_BEGIN_DECLS

/* The GstContext type. Its structure has the fields "context" (GstCLContext) and "device" (name).
 */
#define GST_CL_CONTEXT_TYPE "gst.cl.context"

/* Thread-safe. The read-only property "stats" is a GstStructure of guint64 counts: "uploads" and
 * "downloads" of frames, "copies" of frames within the device, kernel "launches", device
 * "allocations", and programs made by "builds" from source and by "cache-hits". */
#define GST_TYPE_CL_CONTEXT (gst_cl_context_get_type ())
G_DECLARE_FINAL_TYPE (GstCLContext, gst_cl_context, GST, CL_CONTEXT, GstObject)

/* Opens the device that @selector names (see gst_cl_device_select). NULL stands for the value of
 * GST_CL_DEVICE, or without that for the fastest device. */
GstCLContext *gst_cl_context_new (const gchar *selector, GError **error);

const GstCLDevice *gst_cl_context_get_device (GstCLContext *self);
cl_context gst_cl_context_get_handle (GstCLContext *self);

/* Wraps @self for gst_element_set_context. A persistent one outlasts the NULL state. */
GstContext *gst_cl_context_wrap (GstCLContext *self, gboolean persistent);

/* Returns a reference to the GstCLContext in @context, or NULL if it holds none. */
GstCLContext *gst_cl_context_unwrap (GstContext *context);

G_END_DECLS
