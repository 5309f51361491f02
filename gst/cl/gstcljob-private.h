/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The inside of a job. Each part is managed by the file that is named above it. */
#pragma once

#include "gstclcopier.h"
#include "gstcllaunch.h"
#include "gstclmemory-private.h"
#include "gstclsettings.h"

/* Flights that an element may have on the device before it waits for the oldest. */
#define GST_CL_FRAMES_IN_FLIGHT 3

/* The commands of a frame, or of several that nothing else waits for, and what has to last until
 * they are over. */
typedef struct {
  cl_event done;
  GPtrArray *sent; /* copies of the data that they send */
  GArray *timed; /* their names and events, while profiling */
} GstCLFlight;

/* Host memory that the device reads where it lies. */
typedef struct _GstCLLoan GstCLLoan;

/* The launches of a frame. */
typedef struct _GstCLRecording GstCLRecording;

/* A format's default layout. */
typedef struct {
  GstCLImage image; /* without storage */
  GstVideoInfo layout;
} GstCLPlain;

typedef struct {
  GstCLFormat format;
  GstCLPlain plain;
  GstBuffer *buffer;
  GstCLImage image; /* without planes until the element asks for it */
  GstCLLoan *loan;
  GstAllocator *staging;
  GstBuffer *staged; /* the copy on the device, if the input is one of several */
} GstCLInput;

struct _GstCLJob {
  /* gstcljob.c */
  GstElement *element;
  const GstCLElementInfo *info;
  GstCLContext *context;
  gpointer state;
  const GstCLSettings *settings;
  const GstSegment *segment;
  gboolean first;
  GError *error;
  GPtrArray *kept; /* freed before the element runs again */
  GPtrArray *after; /* the events that the next command waits for */

  /* gstclcommand.c */
  GstCLStream *own_stream, *stream;
  GstCLFlight flights[GST_CL_FRAMES_IN_FLIGHT]; /* this frame's first, then from old to new */
  gboolean busy; /* commands have been enqueued since the last wait */
  guint unmarked_frames; /* in the first flight, which goes on until an event marks its end */
  guint flight_length; /* in frames, after which an event does so in any case */
  gint64 flight_start;
  gboolean awaited; /* one of them has an event, so they have to be sent off */
  GstCLStorage *readback;

  /* gstclscratch.c */
  GArray *scratch, *tables, *counters;
  guint n_scratch, n_tables, n_counters; /* used so far in this frame */

  /* gstclinput.c */
  GstCLInput *inputs;
  guint n_inputs;
  GThreadPool *returner; /* gives loans back */
  GstCLCopier *copier;

  /* gstcloutput.c */
  GstAllocator *allocator;
  GstCLFormat output_format;
  GstCLPlain plain_output;
  gboolean any_layout; /* downstream reads GstVideoMeta */
  struct {
    GstBuffer *buffer; /* NULL while the input goes out */
    GstCLImage image;
    gboolean has_meta;
    const GstCLImage *stand_in; /* what the element writes, if that has to be converted */
    const GstCLImage *whole; /* what it writes, if only regions of that are wanted */
  } output;
  GstCLMoveFunc move; /* these two also hold for the frames that repeat this one */
  gconstpointer move_data;

  /* gstclkernel.c */
  GPtrArray *sources;
  GstCLKernel *spare_kernel;

  /* gstclrepeat.c */
  GstCLRecording *recording; /* or NULL */
  gboolean is_recording; /* it is of this frame, and not yet whole */

  /* gstclvariant.c */
  GPtrArray *variants;
};

/* gstcljob.c */

GstCLJob *gst_cl_job_new (GstElement *element, const GstCLElementInfo *info, GstCLContext *context);
void gst_cl_job_free (GstCLJob *job);

void gst_cl_job_set_formats (
    GstCLJob *job, const GstCLFormat *inputs, guint n_inputs, const GstCLFormat *output);

/* Runs the element on @buffers, as gst_cl_runner_process, and returns the buffer that goes out. */
GstBuffer *gst_cl_job_run (GstCLJob *job, const GstCLSettings *settings, gboolean prepare,
    GstBuffer **buffers, const GstSegment *segment, GError **error);

/* Returns a copy of @data that lasts until the frame is done. */
gpointer gst_cl_job_keep (GstCLJob *job, gconstpointer data, gsize size);

/* gstclcommand.c */

typedef struct {
  const gchar *call; /* the OpenCL function, for errors */
  const gchar *label; /* for the profile */
  const GstCLUse *uses;
  guint n_uses;
  cl_int (*enqueue) (gconstpointer data, cl_command_queue queue, cl_uint n_after,
      const cl_event *after, cl_event *event);
  gconstpointer data;
  gboolean is_launch;
} GstCLCommand;

/* Puts @command on the frame's queue, after all that it depends on. */
void gst_cl_job_enqueue (GstCLJob *job, const GstCLCommand *command);

void gst_cl_job_begin_commands (GstCLJob *job);

/* Sends the commands off. If an input is on loan, returns the event of their end, or NULL if they
 * are over. */
cl_event gst_cl_job_end_commands (GstCLJob *job);

/* Waits for all frames. */
void gst_cl_job_clear_commands (GstCLJob *job);

/* gstclkernel.c */

void gst_cl_job_clear_kernels (GstCLJob *job);

/* gstclrepeat.c */

void gst_cl_job_begin_recording (GstCLJob *job);
void gst_cl_job_record (GstCLJob *job, const GstCLLaunch *launch);
void gst_cl_job_end_recording (GstCLJob *job);
void gst_cl_job_drop_recording (GstCLJob *job);

/* Says that the element does something in this frame that its launches alone would not repeat. */
void gst_cl_job_spoil_recording (GstCLJob *job);

/* Does this frame's work as it was recorded, or returns FALSE if the element has to run. */
gboolean gst_cl_job_repeat (GstCLJob *job);

/* gstclscratch.c */

void gst_cl_job_clear_scratch (GstCLJob *job);

/* gstclinput.c */

/* Makes @image a view of @input's buffer if all of that is in reach of the device as it is. */
gboolean gst_cl_job_view_input (
    GstCLJob *job, const GstCLInput *input, gboolean write, GstCLImage *image);

gboolean gst_cl_input_has_default_layout (const GstCLInput *input);

/* Drops @input's buffer: at once, or after @done if the device reads it where it lies. */
void gst_cl_job_release_input (GstCLJob *job, GstCLInput *input, cl_event done);

/* gstcloutput.c */

/* Whether the element has anything to do under "roi-type". */
gboolean gst_cl_job_has_regions (GstCLJob *job);

/* Enqueues what the element has left to do. */
void gst_cl_job_finish_output (GstCLJob *job);

/* Returns a reference to the buffer that goes out. */
GstBuffer *gst_cl_job_take_output (GstCLJob *job);

/* After the commands have been sent off. */
void gst_cl_job_publish_output (GstCLJob *job);
