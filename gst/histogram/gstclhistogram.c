/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clhistogram
 *
 * Counts how often each level occurs, in `bins` bins of equal width: for each channel on its own,
 * or with `joint=true` for up to three at once, in at most 262144 bins. Channels that the format
 * lacks are worked out from the others. The frame passes on untouched, and the counts go to its
 * meta and to the bus: see docs/results.md.
 *
 * Subsampled chroma is counted as it is stored, unless it is joined with another channel.
 *
 * gst-launch-1.0 v4l2src ! clhistogram bins=64 channels=r+g+b ! cloverlay ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstcllevels.h>

#include "gstclbins.h"

typedef struct {
  guint bins;
  GstCLHistogramChannels channels;
  gboolean joint;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_UINT (Settings, bins, "Bins for each channel", 1, GST_CL_LEVELS, GST_CL_LEVELS),
  GST_CL_CHANNELS_PROPERTY (Settings),
  GST_CL_BOOLEAN (Settings, joint, "Count combinations of the channels", FALSE),
  { NULL },
};

static void
publish (GstCLJob *job, const GstCLHistogram *items, gint n_items, guint32 *counts, gint n_counts)
{
  gst_cl_job_publish (job, GST_CL_RESULT_HISTOGRAMS, g_bytes_new (items, sizeof *items * n_items),
      g_bytes_new_take (counts, sizeof *counts * n_counts));
}

/* All levels are counted, a plane at a time, and the few counts are then sorted into bins here. */
static void
count_each (GstCLJob *job, const Settings *settings)
{
  GstCLBins bins = gst_cl_bins_select (job, settings->channels, settings->bins, FALSE);
  GstCLHistogram items[GST_CL_MAX_CHANNELS] = { 0 };
  GstCLPlane planes[GST_CL_MAX_CHANNELS];
  gint rows[GST_CL_MAX_CHANNELS], n_planes = 0, n_rows = 0;

  for (gint i = 0; i < bins.count; i++) {
    const GstCLChannel *channel = &bins.channels[i];

    if (gst_cl_bins_starts_plane (&bins, i)) {
      planes[n_planes++] = channel->plane;
      n_rows += channel->plane.channels;
    }
    rows[i] = n_rows - channel->plane.channels + channel->offset;
  }

  g_autofree guint32 *levels = g_new (guint32, (gsize) n_rows * GST_CL_LEVELS);
  guint32 *counts = g_new0 (guint32, (gsize) GST_CL_MAX_CHANNELS * settings->bins);

  gst_cl_job_read (job, gst_cl_count_levels_of_all (job, planes, n_planes), 0, levels,
      sizeof *levels * n_rows * GST_CL_LEVELS);
  for (gint i = 0; i < bins.count; i++) {
    items[i] = (GstCLHistogram){ { bins.channels[i].name }, settings->bins,
      { i * settings->bins, settings->bins } };
    for (guint level = 0; level < GST_CL_LEVELS; level++)
      counts[items[i].counts.first + level * settings->bins / GST_CL_LEVELS] +=
          levels[rows[i] * GST_CL_LEVELS + level];
  }
  publish (job, items, bins.count, counts, bins.count * (gint) settings->bins);
}

static void
count_jointly (GstCLJob *job, const Settings *settings)
{
  gboolean only_chroma = settings->channels && !(settings->channels & ~GST_CL_CHROMA_CHANNELS);
  GstCLBins bins = gst_cl_bins_select (job, settings->channels, settings->bins, !only_chroma);
  gint total = gst_cl_bins_get_total (job, &bins);
  GstCLHistogram item = { .bins = settings->bins, .counts = { 0, total } };
  gsize size = sizeof (guint32) * total;

  if (!total)
    return;

  GstCLCounters counters = gst_cl_job_counters (job, size);
  guint32 *counts = g_malloc (size);

  gst_cl_bins_count (job, &bins, counters);
  gst_cl_job_read (job, counters.present, 0, counts, size);
  for (gint i = 0; i < bins.count; i++)
    item.channels[i] = bins.channels[i].name;
  publish (job, &item, 1, counts, total);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  if (settings->joint)
    count_jointly (job, settings);
  else
    count_each (job, settings);
}

const GstCLElementInfo gst_cl_histogram = {
  .name = "clhistogram",
  .title = "Histogram",
  .klass = "Filter/Analyzer/Video",
  .description = "Counts how often each level occurs",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .run = run,
};
