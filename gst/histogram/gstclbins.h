/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The channels that a histogram is about, and the bins of several at once. */
#pragma once

#include <gst/cl/cl.h>

#define GST_CL_CHANNEL_NAMES "YUVRGBA"
#define GST_CL_MAX_CHANNELS 7
#define GST_CL_MAX_JOINT_CHANNELS 3
#define GST_CL_MAX_JOINT_BINS (1 << 18)

/* Bit n is the channel GST_CL_CHANNEL_NAMES[n]. */
typedef guint GstCLHistogramChannels;
#define GST_CL_CHROMA_CHANNELS 0x6U
GType gst_cl_histogram_channels_get_type (void);

#define GST_CL_CHANNELS_PROPERTY(Settings) \
  GST_CL_ENUM (Settings, channels, \
      "Channels, such as u+v (none: the format's own, without alpha)", \
      gst_cl_histogram_channels_get_type, 0)

typedef struct {
  gchar name;
  GstCLPlane plane;
  gint offset; /* within a pixel */
  gint bins;
} GstCLChannel;

typedef struct {
  gint count;
  GstCLChannel channels[GST_CL_MAX_CHANNELS];
} GstCLBins;

/* The @wanted channels of the input, converted if it lacks them, each with @bins bins. With
 * @full_size, chroma has a sample for each pixel. */
GstCLBins gst_cl_bins_select (
    GstCLJob *job, GstCLHistogramChannels wanted, guint bins, gboolean full_size);

/* Whether channel @index lies in another plane than the one before it. */
gboolean gst_cl_bins_starts_plane (const GstCLBins *self, gint index);

/* The number of joint bins. Fails the job and gives 0 if that is over the limit. */
gint gst_cl_bins_get_total (GstCLJob *job, const GstCLBins *self);

/* Adds the pixels of the channels, which are of one size, to a uint for each joint bin. */
void gst_cl_bins_count (GstCLJob *job, const GstCLBins *self, GstCLCounters counts);

/* Gives each pixel the byte that @table has for its joint bin. */
void gst_cl_bins_project (
    GstCLJob *job, const GstCLBins *self, GstCLStorage *table, const GstCLPlane *target);
