/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which frames of several inputs belong together. Private to the library.
 *
 * Each frame of the leader, the input with the highest frame rate, gives one output. The other
 * inputs add their first frame that overlaps it in running time, or else repeat their last. */
#pragma once

#include <gst/base/gstaggregator.h>

#define GST_TYPE_CL_PAD (gst_cl_pad_get_type ())
G_DECLARE_FINAL_TYPE (GstCLPad, gst_cl_pad, GST, CL_PAD, GstAggregatorPad)

/* The caps of the buffers from now on. */
void gst_cl_pad_set_caps (GstCLPad *self, GstCaps *caps);

/* Gives references to the pad's current frame and its caps, or returns FALSE if it has none. With
 * @take the pad forgets the frame. */
gboolean gst_cl_pad_get_frame (GstCLPad *self, gboolean take, GstBuffer **frame, GstCaps **caps);

/* Has @copy stand in for the current frame, unless that has been flushed. */
void gst_cl_pad_replace_frame (GstCLPad *self, GstBuffer *copy);

/* The sink pads of @element, in the order of their numbers. */
GPtrArray *gst_cl_pads_list (GstElement *element);

/* Whether an element beside @element makes source pads as it goes, and has not linked one yet. */
gboolean gst_cl_pads_may_come (GstElement *element);

/* The highest frame rate among @pads, as a numerator and a denominator. */
void gst_cl_pads_get_rate (const GPtrArray *pads, gint rate[2]);

/* The running time of the next output, or GST_CLOCK_TIME_NONE while no buffer waits. */
GstClockTime gst_cl_pads_get_next_time (const GPtrArray *pads);

/* What an element remembers of its last output. Starts as zeros. */
typedef struct {
  gconstpointer leader;
  GstClockTimeDiff start;
} GstCLPairing;

/* Moves each pad on to its frame for the next output, and returns the leader. Returns NULL if that
 * takes more buffers. After a @timeout, pads whose buffer is late keep their frame. */
GstCLPad *gst_cl_pads_advance (const GPtrArray *pads, GstCLPairing *pairing, gboolean timeout);

/* Whether no more output can come: all inputs have ended, or one has without giving a frame. */
gboolean gst_cl_pads_have_ended (const GPtrArray *pads);
