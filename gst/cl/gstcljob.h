/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element's work on one frame.
 *
 * A job remembers its first error. From then on its functions do nothing, but still return values
 * that are safe to use, and the base class reports the error: element code checks for failure only
 * where it would otherwise loop for ever. What a job returns lasts until the frame is done, unless
 * it says otherwise. A job belongs to the streaming thread. */
#pragma once

#include <gst/cl/gstclcontext.h>
#include <gst/cl/gstclimage.h>
#include <gst/cl/gstclmeta.h>

GST_CL_BEGIN_API

typedef struct _GstCLJob GstCLJob;

/* The element's settings, as they were when this frame came in. */
gconstpointer gst_cl_job_get_settings (GstCLJob *job);

/* The element's state: zeroed when it starts, and cleared when it stops. */
gpointer gst_cl_job_get_state (GstCLJob *job);

GstElement *gst_cl_job_get_element (GstCLJob *job);
const GstCLDevice *gst_cl_job_get_device (GstCLJob *job);

/* Whether this frame is the first since the start, a flush or a change of format. */
gboolean gst_cl_job_is_first (GstCLJob *job);

/* Errors */

gboolean gst_cl_job_has_failed (GstCLJob *job);
void gst_cl_job_take_error (GstCLJob *job, GError *error);

/* Fails because of a setting or an input. The text names the property. */
void gst_cl_job_fail (GstCLJob *job, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* Frames. Asking for an input brings it to the device. An element that asks for neither an output
 * nor a canvas passes its first input on. */

guint gst_cl_job_get_n_inputs (GstCLJob *job);
const GstCLFormat *gst_cl_job_get_input_format (GstCLJob *job, guint index);
const GstCLFormat *gst_cl_job_get_output_format (GstCLJob *job);

const GstCLImage *gst_cl_job_input (GstCLJob *job);
const GstCLImage *gst_cl_job_nth_input (GstCLJob *job, guint index);

/* A new frame in the output format. The element writes all of it. */
const GstCLImage *gst_cl_job_output (GstCLJob *job);

/* The same in @format, of the output's size: it is converted after the run if need be. */
const GstCLImage *gst_cl_job_output_as (GstCLJob *job, const GstCLFormat *format);

/* The output, already holding the input's picture: the input itself if nobody else uses that. */
const GstCLImage *gst_cl_job_canvas (GstCLJob *job);

/* The part of the output that will be used: with "roi-type" the bounds of the regions, else all. */
GstVideoRectangle gst_cl_job_get_wanted_area (GstCLJob *job);

/* @image itself if it is in @format, else a conversion. The sizes must be equal. */
const GstCLImage *gst_cl_job_image_as (
    GstCLJob *job, const GstCLImage *image, const GstCLFormat *format);

/* Brightness as one 8-bit channel: the Y of YUV as it stands, and OpenCV's grey of RGB. */
const GstCLPlane *gst_cl_job_luma (GstCLJob *job, const GstCLImage *image);

/* An image and the output with YUY2 and UYVY as Y42B, so that each plane has whole pixels. */
const GstCLImage *gst_cl_job_planar (GstCLJob *job, const GstCLImage *image);
const GstCLImage *gst_cl_job_planar_output (GstCLJob *job);

/* Calls @func for each plane of the planar input and output. */
typedef void (*GstCLPlaneFunc) (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target);
void gst_cl_job_for_each_plane (GstCLJob *job, GstCLPlaneFunc func);

/* Meta and messages */

/* The first input's buffer, to read meta from. Ask again after any other call on the job. */
GstBuffer *gst_cl_job_get_input_buffer (GstCLJob *job);

/* The buffer that goes out, with the input's meta, to change or add meta. Call it after asking for
 * the output or the canvas. */
GstBuffer *gst_cl_job_get_output_buffer (GstCLJob *job);

/* Says how meta moves with the picture, before the output buffer is asked for. @data is copied.
 * Without this, meta is scaled from the input's size to the output's. */
void gst_cl_job_move_meta (GstCLJob *job, GstCLMoveFunc func, gconstpointer data, gsize size);

/* Takes @results, adds "timestamp", "stream-time", "running-time" and "duration", and posts it. */
void gst_cl_job_post (GstCLJob *job, GstStructure *results);

/* Working memory. The nth request of each frame gets the same buffer, grown if need be, so these
 * allocate nothing once a stream runs. The contents are undefined. */

GstCLStorage *gst_cl_job_scratch (GstCLJob *job, gsize size);
const GstCLPlane *gst_cl_job_scratch_plane (
    GstCLJob *job, gint width, gint height, gint channels, GstCLType type);
const GstCLImage *gst_cl_job_scratch_image (GstCLJob *job, const GstCLFormat *format);

/* Zeros to count into, without a fill, which costs a GPU more than a kernel. In return, a kernel
 * must zero as much of .next, which the next frame gets. */
typedef struct {
  GstCLStorage *present, *next;
} GstCLCounters;

GstCLCounters gst_cl_job_counters (GstCLJob *job, gsize size);

/* A buffer that holds @data. It is sent again only when it differs from the last frame's. */
GstCLStorage *gst_cl_job_table (GstCLJob *job, gconstpointer data, gsize size);

/* A buffer that keeps its contents from frame to frame, for the element's state. */
GstCLStorage *gst_cl_job_new_storage (GstCLJob *job, gsize size);
void gst_cl_storage_free (GstCLStorage *self);

/* These two return at once; @data is copied. @offset and @size of a fill are multiples of 4. */
void gst_cl_job_write (
    GstCLJob *job, GstCLStorage *storage, gsize offset, gconstpointer data, gsize size);
void gst_cl_job_fill (
    GstCLJob *job, GstCLStorage *storage, gsize offset, guint32 value, gsize size);

/* Waits for all work so far. Gives zeros once the job has failed. */
void gst_cl_job_read (
    GstCLJob *job, GstCLStorage *storage, gsize offset, gpointer data, gsize size);

GST_CL_END_API
