/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clbackproject
 *
 * Shows, in GRAY8, how well each pixel's colour fits a model: its bin's value in a joint histogram
 * of up to three channels, times `scale`. The model comes from one of three properties.
 *
 * `model` lists the bins, with the last channel varying fastest, and replaces `bins`; for two
 * channels it may be rows and columns of different lengths. `region` learns it once from a
 * rectangle. `region-type` learns it from each frame that has regions of that type, and is black
 * until there is one. A learned model is scaled so that its fullest bin is 255.
 *
 * gst-launch-1.0 v4l2src ! clbackproject channels=u+v region="<100,60,40,40>" ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstcllevels.h>
#include <gst/ops/gstclpacked.h>
#include <math.h>

#include "gstclbins.h"

typedef struct {
  guint bins;
  GstCLHistogramChannels channels;
  GstCLNumbers model, region;
  const gchar *region_type;
  gdouble scale;
} Settings;

/* A learned model holds for as long as this stays the same. */
typedef struct {
  gchar channels[GST_CL_MAX_CHANNELS + 1];
  guint bins;
  GstVideoRectangle region;
  GQuark region_type;
} Lesson;

typedef struct {
  Lesson lesson;
  gdouble *learned;
  guint8 *table; /* NULL when it has to be made again */
} State;

static const GstCLProperty properties[] = {
  GST_CL_UINT (Settings, bins, "Bins for each channel of a learned model", 1, GST_CL_LEVELS, 32),
  GST_CL_CHANNELS_PROPERTY (Settings),
  GST_CL_NUMBERS (Settings, model, "The value of each bin", NULL),
  GST_CL_NUMBERS (Settings, region, "<x, y, width, height> to learn the model from, once", NULL),
  GST_CL_STRING (Settings, region_type, "The type of ROI meta to learn the model from", NULL),
  GST_CL_DOUBLE (Settings, scale, "Factor for the model's values", 0, G_MAXFLOAT, 1),
  { NULL },
};

static void
clear_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->learned, g_free);
  g_clear_pointer (&state->table, g_free);
}

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  gboolean has_type = settings->region_type && *settings->region_type;

  if ((settings->model.rows > 0) + (settings->region.rows > 0) + has_type != 1)
    gst_cl_job_fail (job, "Exactly one of model, region and region-type must be set");
  else if (settings->region.rows && settings->region.rows * settings->region.columns != 4)
    gst_cl_job_fail (job, "region must be four numbers: <x, y, width, height>");
  g_clear_pointer (&state->table, g_free);
}

static void
take_bins_from_model (GstCLJob *job, GstCLBins *bins, const GstCLNumbers *model)
{
  guint size = model->rows * model->columns;
  gint each = (gint) lrint (pow (size, 1.0 / bins->count));
  gdouble total = 1;

  for (gint i = 0; i < bins->count; i++) {
    gint own =
        bins->count == 2 && model->rows > 1 ? (gint) (i ? model->columns : model->rows) : each;

    bins->channels[i].bins = MIN (own, GST_CL_LEVELS);
    total *= bins->channels[i].bins;
  }
  if (total != size)
    gst_cl_job_fail (job,
        "model has %u values, which do not make up to %d bins for each of %d channels", size,
        GST_CL_LEVELS, bins->count);
}

static GstVideoRectangle
cut_to_frame (const GstCLPlane *frame, gdouble x, gdouble y, gdouble width, gdouble height)
{
  gint left = (gint) CLAMP (x, 0, frame->width), top = (gint) CLAMP (y, 0, frame->height);

  return (GstVideoRectangle){ left, top, (gint) CLAMP (x + width, left, frame->width) - left,
    (gint) CLAMP (y + height, top, frame->height) - top };
}

static void
learn (GstCLJob *job, const GstCLBins *bins, gint total, const GArray *boxes)
{
  State *state = gst_cl_job_get_state (job);
  gsize size = sizeof (guint32) * total;
  GstCLCounters counters = gst_cl_job_counters (job, size);
  g_autofree guint32 *counts = g_malloc (size);
  guint32 most = 1;

  for (guint i = 0; i < boxes->len; i++) {
    const GstVideoRectangle *box = &g_array_index (boxes, GstVideoRectangle, i);
    GstCLBins part = *bins;

    for (GstCLChannel *channel = part.channels; channel < part.channels + part.count; channel++)
      channel->plane = gst_cl_plane_crop (&channel->plane, box->x, box->y, box->w, box->h);
    gst_cl_bins_count (job, &part, counters);
  }
  gst_cl_job_read (job, counters.present, 0, counts, size);
  if (gst_cl_job_has_failed (job))
    return;

  clear_state (state);
  state->learned = g_new (gdouble, total);
  for (gint i = 0; i < total; i++)
    most = MAX (most, counts[i]);
  for (gint i = 0; i < total; i++)
    state->learned[i] = 255.0 * counts[i] / most;
}

static void
list_regions (GstCLJob *job, GQuark type, const GstCLPlane *frame, GArray *boxes)
{
  GstBuffer *buffer = gst_cl_job_get_input_buffer (job);
  const GstVideoRegionOfInterestMeta *roi;
  gpointer cursor = NULL;

  while ((roi = (gpointer) gst_buffer_iterate_meta_filtered (
              buffer, &cursor, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    GstVideoRectangle box = cut_to_frame (frame, (gint) roi->x, (gint) roi->y, roi->w, roi->h);

    if (roi->roi_type == type && box.w > 0 && box.h > 0)
      g_array_append_val (boxes, box);
  }
}

/* Returns NULL while there has been nothing to learn from. */
static const gdouble *
get_learned (GstCLJob *job, const GstCLBins *bins, gint total)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const gdouble *region = settings->region.rows ? settings->region.values : NULL;
  const GstCLPlane *frame = &bins->channels[0].plane;
  g_autoptr (GArray) boxes = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));
  State *state = gst_cl_job_get_state (job);
  Lesson lesson = { .bins = settings->bins };

  for (gint i = 0; i < bins->count; i++)
    lesson.channels[i] = bins->channels[i].name;
  if (region)
    lesson.region = cut_to_frame (frame, region[0], region[1], region[2], region[3]);
  else
    lesson.region_type = g_quark_from_string (settings->region_type);
  if (memcmp (&lesson, &state->lesson, sizeof lesson) != 0)
    clear_state (state);
  state->lesson = lesson;

  if (!region)
    list_regions (job, lesson.region_type, frame, boxes);
  else if (!lesson.region.w || !lesson.region.h)
    gst_cl_job_fail (job, "region has no pixel of the %dx%d frame", frame->width, frame->height);
  else if (!state->learned)
    g_array_append_val (boxes, lesson.region);
  if (boxes->len)
    learn (job, bins, total, boxes);
  return state->learned;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  GstCLBins bins = gst_cl_bins_select (job, settings->channels, settings->bins, TRUE);

  if (settings->model.rows)
    take_bins_from_model (job, &bins, &settings->model);

  gint total = gst_cl_bins_get_total (job, &bins);
  if (gst_cl_job_has_failed (job))
    return;

  /* A lone plane needs no bins, but only an entry for each level. */
  gboolean by_level = bins.count == 1 && bins.channels[0].plane.channels == 1;
  const gdouble *model =
      settings->model.rows ? settings->model.values : get_learned (job, &bins, total);
  gint size = by_level ? GST_CL_LEVELS : total;

  if (!state->table) {
    state->table = g_malloc0 (size);
    for (gint i = 0; model && i < size; i++) {
      gdouble value = model[by_level ? i * total / GST_CL_LEVELS : i] * settings->scale;

      state->table[i] = (guint8) lrint (CLAMP (value, 0, 255));
    }
  }

  GstCLStorage *table = gst_cl_job_table (job, state->table, size);
  const GstCLPlane *target = gst_cl_job_output (job)->planes;
  if (by_level)
    gst_cl_map_levels (job, &bins.channels[0].plane, target, table, 0);
  else
    gst_cl_bins_project (job, &bins, table, target);
}

const GstCLElementInfo gst_cl_backproject = {
  .name = "clbackproject",
  .title = "Back projection",
  .klass = "Filter/Effect/Video",
  .description = "Shows how well each pixel's colour fits a model histogram",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .flags = GST_CL_SETS_FORMAT,
  .describe_output = gst_cl_describe_grey,
  .prepare = prepare,
  .run = run,
};
