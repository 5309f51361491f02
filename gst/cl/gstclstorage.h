/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A device buffer, where its bytes are, and which commands still use it. Private to the library.
 *
 * On a discrete device the host's side is a pinned copy; on a shared-memory device it is a mapping.
 * Either way the bytes move only when the other side asks. Functions are thread-safe unless
 * they say otherwise. */
#pragma once

#include "gstclbuffer.h"
#include "gstclcontext-private.h"
#include "gstcljob.h"

/* Allocates nothing until the storage is used. */
GstCLStorage *gst_cl_storage_new (GstCLContext *context, gsize size);

/* An application's buffer, whose contents are on the device. @release may be NULL. */
GstCLStorage *gst_cl_storage_new_wrapped (
    GstCLContext *context, cl_mem handle, gsize size, GstCLReleaseFunc release, gpointer user_data);

/* A buffer for one job, which orders its own commands: it is never mapped, acquired or recorded.
 * With @data it is a read-only view of that, which must outlive all commands that use it. */
GstCLStorage *gst_cl_storage_new_private (
    GstCLContext *context, gpointer data, gsize size, GError **error);
gboolean gst_cl_storage_is_private (const GstCLStorage *self);

gsize gst_cl_storage_get_size (const GstCLStorage *self);

/* Returns a reference to the stream that used the storage last, or NULL. */
GstCLStream *gst_cl_storage_get_stream (GstCLStorage *self);
gboolean gst_cl_storage_is_on (GstCLStorage *self, const GstCLStream *stream);

/* Whether the host has ever mapped it. */
gboolean gst_cl_storage_meets_host (GstCLStorage *self);

/* Forgets the contents, so that the next user moves nothing. Nobody else may be using them. */
void gst_cl_storage_discard (GstCLStorage *self);

/* Waits until the host may use the bytes, and returns them. */
gpointer gst_cl_storage_map (GstCLStorage *self, gboolean write, GError **error);
void gst_cl_storage_unmap (GstCLStorage *self, gboolean write);

/* Starts to bring the bytes to the device. Returns FALSE without an error if a mapping that the
 * host still holds rules this access out. An application has no @stream. */
gboolean gst_cl_storage_acquire (
    GstCLStorage *self, GstCLStream *stream, gboolean write, GError **error);

/* The buffer of an acquired storage. */
cl_mem gst_cl_storage_get_handle (const GstCLStorage *self);

/* These two order commands, as in gstclfences.h. @wants_event, which may be NULL, is set if the
 * command had better come with its event. */
gboolean gst_cl_storage_collect_events (GstCLStorage *self, cl_command_queue queue, gboolean write,
    GPtrArray *events, gboolean *wants_event, GError **error);
void gst_cl_storage_record (
    GstCLStorage *self, cl_command_queue queue, gboolean write, cl_event event);

/* Says that @author has enqueued all its writes. If the host read what @author wrote here last
 * time, the way to the host starts now. Nobody else may be using the storage yet. */
gboolean gst_cl_storage_publish (GstCLStorage *self, gconstpointer author, GError **error);
