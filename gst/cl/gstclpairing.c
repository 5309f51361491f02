/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpairing.h"

struct _GstCLPad {
  GstAggregatorPad parent;

  /* Guarded by the object lock, as a flush comes from another thread. */
  GstCaps *caps;
  GstBuffer *frame;
  GstCaps *frame_caps;
};

/* In running time, which is negative before the segment. */
typedef struct {
  gboolean is_timed;
  GstClockTimeDiff start, end;
} Interval;

G_DEFINE_FINAL_TYPE (GstCLPad, gst_cl_pad, GST_TYPE_AGGREGATOR_PAD)

static GstFlowReturn
flush (GstAggregatorPad *pad, GstAggregator *element)
{
  GST_OBJECT_LOCK (pad);
  g_autoptr (GstBuffer) frame = g_steal_pointer (&GST_CL_PAD (pad)->frame);
  GST_OBJECT_UNLOCK (pad);
  return GST_FLOW_OK;
}

static void
finalize (GObject *object)
{
  GstCLPad *self = GST_CL_PAD (object);

  gst_clear_caps (&self->caps);
  gst_clear_buffer (&self->frame);
  gst_clear_caps (&self->frame_caps);
  G_OBJECT_CLASS (gst_cl_pad_parent_class)->finalize (object);
}

static void
gst_cl_pad_class_init (GstCLPadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_AGGREGATOR_PAD_CLASS (klass)->flush = flush;
}

static void
gst_cl_pad_init (GstCLPad *self)
{
}

void
gst_cl_pad_set_caps (GstCLPad *self, GstCaps *caps)
{
  GST_OBJECT_LOCK (self);
  gst_caps_replace (&self->caps, caps);
  GST_OBJECT_UNLOCK (self);
}

gboolean
gst_cl_pad_get_frame (GstCLPad *self, gboolean take, GstBuffer **frame, GstCaps **caps)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  if (!self->frame)
    return FALSE;
  *frame = take ? g_steal_pointer (&self->frame) : gst_buffer_ref (self->frame);
  *caps = self->frame_caps ? gst_caps_ref (self->frame_caps) : gst_caps_new_empty ();
  return TRUE;
}

void
gst_cl_pad_replace_frame (GstCLPad *self, GstBuffer *copy)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (GstBuffer) old = self->frame;
  self->frame = old ? gst_buffer_ref (copy) : NULL;
  GST_OBJECT_UNLOCK (self);
}

static gboolean
has_frame (GstCLPad *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  return self->frame != NULL;
}

static void
get_rate (GstCLPad *self, gint rate[2])
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));

  if (!self->caps ||
      !gst_structure_get_fraction (
          gst_caps_get_structure (self->caps, 0), "framerate", &rate[0], &rate[1])) {
    rate[0] = 0;
    rate[1] = 1;
  }
}

static GstClockTimeDiff
to_running_time (const GstSegment *segment, GstClockTime time)
{
  guint64 distance = 0;
  gint sign = gst_segment_to_running_time_full (segment, GST_FORMAT_TIME, time, &distance);

  return sign * (GstClockTimeDiff) distance;
}

/* Returns whether a buffer waits. One of unknown duration lasts for an instant. */
static gboolean
peek (GstCLPad *self, Interval *interval)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_peek_buffer (&self->parent);
  gint rate[2];

  if (!buffer)
    return FALSE;
  get_rate (self, rate);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (GST_OBJECT_GET_LOCK (self));
  const GstSegment *segment = &self->parent.segment;
  GstClockTime time = GST_BUFFER_PTS (buffer), duration = GST_BUFFER_DURATION (buffer);

  *interval = (Interval){ segment->format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID (time) };
  if (!GST_CLOCK_TIME_IS_VALID (duration))
    duration = rate[0] ? gst_util_uint64_scale_int (GST_SECOND, rate[1], rate[0]) : 0;
  if (interval->is_timed) {
    GstClockTimeDiff a = to_running_time (segment, time);
    GstClockTimeDiff b = to_running_time (segment, time + duration);

    interval->start = MIN (a, b);
    interval->end = MAX (MAX (a, b), interval->start + 1);
  }
  return TRUE;
}

/* Makes the waiting buffer the frame, and returns TRUE, unless it only stands for a gap. */
static gboolean
take (GstCLPad *self)
{
  g_autoptr (GstBuffer) buffer = gst_aggregator_pad_pop_buffer (&self->parent);

  if (!buffer ||
      (GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) && !gst_buffer_n_memory (buffer)))
    return FALSE;

  GST_OBJECT_LOCK (self);
  g_autoptr (GstBuffer) old = self->frame;
  self->frame = g_steal_pointer (&buffer);
  gst_caps_replace (&self->frame_caps, self->caps);
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

/* All pads of an element */

static gint
compare_numbers (gconstpointer a, gconstpointer b)
{
  const gchar *first = GST_OBJECT_NAME (*(GstPad *const *) a);
  const gchar *second = GST_OBJECT_NAME (*(GstPad *const *) b);
  gint longer = (gint) strlen (first) - (gint) strlen (second);

  return longer ? longer : strcmp (first, second);
}

GPtrArray *
gst_cl_pads_list (GstElement *element)
{
  GPtrArray *pads = g_ptr_array_new_with_free_func (gst_object_unref);

  GST_OBJECT_LOCK (element);
  for (const GList *link = element->sinkpads; link; link = link->next)
    g_ptr_array_add (pads, gst_object_ref (link->data));
  GST_OBJECT_UNLOCK (element);
  g_ptr_array_sort (pads, compare_numbers);
  return pads;
}

static gboolean
note_link (GstElement *element, GstPad *pad, gpointer linked)
{
  *(gboolean *) linked |= gst_pad_is_linked (pad);
  return TRUE;
}

/* Gives 0 for a match, as gst_iterator_find_custom wants it. */
static gint
find_unlinked (gconstpointer item, gconstpointer unused)
{
  GstElement *element = g_value_get_object (item);
  gboolean dynamic = FALSE, linked = FALSE;

  for (const GList *link = gst_element_get_pad_template_list (element); link; link = link->next)
    dynamic |= GST_PAD_TEMPLATE_DIRECTION (link->data) == GST_PAD_SRC &&
        GST_PAD_TEMPLATE_PRESENCE (link->data) == GST_PAD_SOMETIMES;
  gst_element_foreach_src_pad (element, note_link, &linked);
  return !dynamic || linked;
}

gboolean
gst_cl_pads_may_come (GstElement *element)
{
  g_autoptr (GstObject) parent = gst_object_get_parent (GST_OBJECT (element));
  g_auto (GValue) found = G_VALUE_INIT;

  if (!GST_IS_BIN (parent))
    return FALSE;

  g_autoptr (GstIterator) siblings = gst_bin_iterate_elements (GST_BIN (parent));
  return gst_iterator_find_custom (siblings, find_unlinked, &found, NULL);
}

/* Makes @rate that of @pad if this is higher, and returns whether it was. */
static gboolean
raise_rate (gint rate[2], GstCLPad *pad)
{
  gint own[2];

  get_rate (pad, own);
  if (gst_util_fraction_compare (own[0], own[1], rate[0], rate[1]) <= 0)
    return FALSE;
  memcpy (rate, own, sizeof own);
  return TRUE;
}

void
gst_cl_pads_get_rate (const GPtrArray *pads, gint rate[2])
{
  rate[0] = 0;
  rate[1] = 1;
  for (guint i = 0; i < pads->len; i++)
    raise_rate (rate, pads->pdata[i]);
}

/* Only a pad with a buffer can lead, so another takes over when the leader ends or stalls. */
static GstCLPad *
find_leader (const GPtrArray *pads, Interval *output)
{
  GstCLPad *leader = NULL;
  gint rate[2] = { -1, 1 };

  for (guint i = 0; i < pads->len; i++) {
    Interval next;

    if (peek (pads->pdata[i], &next) && raise_rate (rate, pads->pdata[i])) {
      leader = pads->pdata[i];
      *output = next;
    }
  }
  return leader;
}

GstClockTime
gst_cl_pads_get_next_time (const GPtrArray *pads)
{
  Interval output;

  return find_leader (pads, &output) && output.is_timed ? (GstClockTime) MAX (output.start, 0)
                                                        : GST_CLOCK_TIME_NONE;
}

/* Passes over what ended before @output. Returns whether the pad's part in that is now known. */
static gboolean
catch_up (GstCLPad *pad, const Interval *output)
{
  Interval next;

  while (peek (pad, &next)) {
    if (!output->is_timed || !next.is_timed || next.end > output->start)
      return TRUE;
    take (pad);
  }
  return gst_aggregator_pad_is_eos (&pad->parent);
}

/* An input that starts late shows its first frame until then. */
static void
follow (GstCLPad *pad, const Interval *output)
{
  Interval next;

  if (peek (pad, &next) &&
      (!output->is_timed || !next.is_timed || next.start < output->end || !has_frame (pad)))
    take (pad);
}

GstCLPad *
gst_cl_pads_advance (const GPtrArray *pads, GstCLPairing *pairing, gboolean timeout)
{
  Interval output;
  GstCLPad *leader = find_leader (pads, &output);
  gboolean known = TRUE;

  if (!leader)
    return NULL;

  /* Another pad has led past this frame, and time must not run backwards. */
  if (pairing->leader && pairing->leader != leader && output.is_timed &&
      output.start <= pairing->start) {
    take (leader);
    return NULL;
  }

  for (guint i = 0; i < pads->len; i++)
    known &= catch_up (pads->pdata[i], &output);
  if (!known && !timeout)
    return NULL;
  for (guint i = 0; i < pads->len; i++) {
    if (pads->pdata[i] != leader)
      follow (pads->pdata[i], &output);
  }
  *pairing = (GstCLPairing){ leader, output.is_timed ? output.start : G_MININT64 };
  return take (leader) ? leader : NULL;
}

gboolean
gst_cl_pads_have_ended (const GPtrArray *pads)
{
  gboolean all = TRUE;

  for (guint i = 0; i < pads->len; i++) {
    GstAggregatorPad *pad = pads->pdata[i];

    if (!gst_aggregator_pad_is_eos (pad) || gst_aggregator_pad_has_buffer (pad))
      all = FALSE;
    else if (!has_frame (GST_CL_PAD (pad)))
      return TRUE;
  }
  return all;
}
