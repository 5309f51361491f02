/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclaggregator.h"

#include "gstclcaps.h"
#include "gstclpairing.h"
#include "gstclrunner.h"

#define LINK_PATIENCE (5 * G_TIME_SPAN_SECOND)
#define LINK_NAP (5 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  GstAggregator parent;
  GstCLRunner *runner;

  /* The streaming thread's. */
  GstCLPairing pairing;
  GstSegment segment; /* the last one sent */
  GPtrArray *caps; /* of each input's frame in the last output */
  gint rate[2];
  gboolean must_negotiate;
  gint64 link_deadline; /* 0 until the first frame comes in */
} GstCLAggregator;

typedef struct {
  GstAggregatorClass parent;
  const GstCLElementInfo *info;
} GstCLAggregatorClass;

static GType gst_cl_aggregator_get_type (void);
G_DEFINE_ABSTRACT_TYPE (GstCLAggregator, gst_cl_aggregator, GST_TYPE_AGGREGATOR)

#define PARENT GST_AGGREGATOR_CLASS (gst_cl_aggregator_parent_class)
#define SELF(object) ((GstCLAggregator *) (object))
#define INFO(object) (((GstCLAggregatorClass *) G_OBJECT_GET_CLASS (object))->info)

static void
set_property (GObject *self, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_runner_set_property (SELF (self)->runner, id, value);
}

static void
get_property (GObject *self, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_runner_get_property (SELF (self)->runner, id, value);
}

static void
finalize (GObject *self)
{
  gst_cl_runner_free (SELF (self)->runner);
  G_OBJECT_CLASS (PARENT)->finalize (self);
}

static GstAggregatorPad *
create_new_pad (
    GstAggregator *self, GstPadTemplate *template, const gchar *name, const GstCaps *caps)
{
  g_autoptr (GPtrArray) pads = gst_cl_pads_list (GST_ELEMENT (self));

  if (pads->len < INFO (self)->max_inputs)
    return PARENT->create_new_pad (self, template, name, caps);
  GST_ERROR_OBJECT (self, "%s takes at most %u inputs", INFO (self)->name, pads->len);
  return NULL;
}

static GstFlowReturn
flush (GstAggregator *aggregator)
{
  GstCLAggregator *self = SELF (aggregator);

  self->pairing = (GstCLPairing){ NULL };
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);
  gst_cl_runner_flush (self->runner);
  return GST_FLOW_OK;
}

static gboolean
start (GstAggregator *self)
{
  flush (self);
  SELF (self)->link_deadline = 0;
  return gst_cl_runner_start (SELF (self)->runner);
}

static gboolean
stop (GstAggregator *self)
{
  gst_cl_runner_stop (SELF (self)->runner);
  g_clear_pointer (&SELF (self)->caps, g_ptr_array_unref);
  return TRUE;
}

static gboolean
sink_event (GstAggregator *self, GstAggregatorPad *pad, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS) {
    GstCaps *caps;

    gst_event_parse_caps (event, &caps);
    gst_cl_pad_set_caps (GST_CL_PAD (pad), caps);
  }
  return PARENT->sink_event (self, pad, event);
}

/* Queries */

/* The output follows the first input, so only that is bound by downstream, and only the fastest
 * input by its frame rate. The others had best be the same, so that comes first in their caps. */
static GstCaps *
get_input_caps (GstAggregator *self, GstPad *pad, GstCaps *filter)
{
  g_autoptr (GPtrArray) pads = gst_cl_pads_list (GST_ELEMENT (self));
  g_autoptr (GstCaps) outputs = gst_pad_get_pad_template_caps (self->srcpad);
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (self->srcpad, outputs);
  g_autoptr (GstCaps) caps =
      gst_cl_runner_transform_caps (SELF (self)->runner, GST_PAD_SRC, wanted, NULL);

  if (pads->len > 1) {
    GstCaps *others = pad == pads->pdata[0]
        ? gst_caps_copy (caps)
        : gst_caps_make_writable (gst_pad_get_pad_template_caps (pad));

    gst_caps_set_simple (others, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, NULL);
    caps = gst_caps_merge (caps, others);
  }
  return filter ? gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&caps);
}

static gboolean
sink_query (GstAggregator *self, GstAggregatorPad *pad, GstQuery *query)
{
  GstCaps *caps;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_query_parse_caps (query, &caps);

    g_autoptr (GstCaps) result = get_input_caps (self, GST_PAD (pad), caps);
    gst_query_set_caps_result (query, result);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_cl_runner_propose_allocation (SELF (self)->runner, query);
  return gst_cl_runner_answer_context (SELF (self)->runner, query) ||
      PARENT->sink_query (self, pad, query);
}

static gboolean
src_query (GstAggregator *self, GstQuery *query)
{
  return gst_cl_runner_answer_context (SELF (self)->runner, query) ||
      PARENT->src_query (self, query);
}

/* Negotiation */

/* The output depends on the frames that make it, so this waits until those are chosen. */
static gboolean
negotiate (GstAggregator *self)
{
  SELF (self)->must_negotiate = TRUE;
  return TRUE;
}

static GstFlowReturn
update_src_caps (GstAggregator *aggregator, GstCaps *allowed, GstCaps **output)
{
  GstCLAggregator *self = SELF (aggregator);
  guint n_inputs = self->caps->len;
  g_autofree GstCaps **inputs = g_memdup2 (self->caps->pdata, sizeof (gpointer) * n_inputs);
  g_autoptr (GstCaps) first = gst_caps_copy (inputs[0]);

  gst_caps_set_simple (first, "framerate", GST_TYPE_FRACTION, self->rate[0], self->rate[1], NULL);
  inputs[0] = first;

  g_autoptr (GstCaps) chosen = gst_cl_runner_choose_caps (self->runner, inputs, n_inputs, allowed);
  if (!gst_cl_runner_set_caps (self->runner, inputs, n_inputs, chosen))
    return GST_FLOW_NOT_NEGOTIATED;
  *output = g_steal_pointer (&chosen);
  return GST_FLOW_OK;
}

static gboolean
decide_allocation (GstAggregator *self, GstQuery *query)
{
  gst_cl_runner_decide_allocation (SELF (self)->runner, query);
  return TRUE;
}

static gboolean
has_caps (const GstCLAggregator *self, const GPtrArray *caps)
{
  gboolean same = self->caps && self->caps->len == caps->len;

  for (guint i = 0; same && i < caps->len; i++)
    same = gst_caps_is_strictly_equal (self->caps->pdata[i], caps->pdata[i]);
  return same;
}

static GstFlowReturn
negotiate_for (GstCLAggregator *self, const GPtrArray *pads, GPtrArray *caps)
{
  GstAggregator *aggregator = GST_AGGREGATOR (self);

  g_clear_pointer (&self->caps, g_ptr_array_unref);
  self->caps = g_ptr_array_ref (caps);
  gst_cl_pads_get_rate (pads, self->rate);

  /* A live frame's partner may start as late as it ends. */
  GstClockTime latency = pads->len > 1 && self->rate[0]
      ? gst_util_uint64_scale_int (GST_SECOND, self->rate[1], self->rate[0])
      : 0;
  gst_aggregator_set_latency (aggregator, latency, latency);

  self->must_negotiate = !PARENT->negotiate (aggregator);
  if (!self->must_negotiate)
    return GST_FLOW_OK;
  if (GST_PAD_IS_FLUSHING (aggregator->srcpad))
    return GST_FLOW_FLUSHING;

  /* The sources may all have ended, and then none of them would report this. */
  GST_ELEMENT_FLOW_ERROR (self, GST_FLOW_NOT_NEGOTIATED);
  return GST_FLOW_NOT_NEGOTIATED;
}

/* Frames */

static GstClockTime
get_next_time (GstAggregator *self)
{
  g_autoptr (GPtrArray) pads = gst_cl_pads_list (GST_ELEMENT (self));

  return gst_cl_pads_get_next_time (pads);
}

/* The output keeps the leader's timestamps, and so needs its segment. */
static void
follow_segment (GstCLAggregator *self, GstAggregatorPad *leader)
{
  GST_OBJECT_LOCK (leader);
  GstSegment segment = leader->segment;
  GST_OBJECT_UNLOCK (leader);

  if (gst_segment_is_equal (&segment, &self->segment))
    return;
  self->segment = segment;
  gst_aggregator_update_segment (GST_AGGREGATOR (self), &segment);
}

/* The parent drops tags, and with them a picture's orientation. Stored on the pad, they go out
 * after the segment, and only once. */
static void
pass_tags (GstCLAggregator *self, GstPad *first)
{
  GstEvent *tags;

  for (guint i = 0; (tags = gst_pad_get_sticky_event (first, GST_EVENT_TAG, i)); i++) {
    gst_pad_store_sticky_event (self->parent.srcpad, tags);
    gst_event_unref (tags);
  }
}

/* Takes @frames, of which the one at @lead gives the times. */
static GstFlowReturn
produce (
    GstCLAggregator *self, const GPtrArray *pads, guint lead, GstBuffer **frames, GPtrArray *caps)
{
  GstClockTime time = GST_BUFFER_PTS (frames[lead]);
  GstFlowReturn flow = GST_FLOW_OK;
  GstBuffer *output = NULL;

  follow_segment (self, pads->pdata[lead]);
  if (gst_cl_runner_update_at (self->runner, &self->segment, time) || self->must_negotiate ||
      !has_caps (self, caps))
    flow = negotiate_for (self, pads, caps);
  if (flow != GST_FLOW_OK)
    return flow;

  if (lead > 0) {
    frames[0] = gst_buffer_make_writable (frames[0]);
    gst_buffer_copy_into (frames[0], frames[lead], GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
    GST_BUFFER_FLAG_UNSET (frames[0], GST_BUFFER_FLAG_DISCONT);
  }
  pass_tags (self, pads->pdata[0]);
  flow = gst_cl_runner_process (self->runner, frames, &self->segment, &output);

  /* A frame that is repeated is then uploaded only once, and upstream has its buffer back. */
  for (guint i = 0; i < pads->len; i++) {
    if (frames[i])
      gst_cl_pad_replace_frame (pads->pdata[i], frames[i]);
  }
  return flow == GST_FLOW_OK ? gst_aggregator_finish_buffer (GST_AGGREGATOR (self), output) : flow;
}

/* A decoder makes its pad only when it has seen data, and asks for ours only then. */
static gboolean
awaits_inputs (GstCLAggregator *self, guint n_inputs)
{
  gint64 now = g_get_monotonic_time ();

  if (!self->link_deadline)
    self->link_deadline = now + LINK_PATIENCE;
  return !self->caps && now < self->link_deadline && n_inputs < INFO (self)->max_inputs &&
      (n_inputs < INFO (self)->min_inputs || gst_cl_pads_may_come (GST_ELEMENT (self)));
}

static GstFlowReturn
aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstCLAggregator *self = SELF (aggregator);
  g_autoptr (GPtrArray) pads = gst_cl_pads_list (GST_ELEMENT (self));
  guint lead = 0;

  /* The parent calls again at once, unless it has been told to stop or to flush. */
  if (awaits_inputs (self, pads->len)) {
    g_usleep (LINK_NAP);
    return GST_FLOW_OK;
  }
  if (pads->len < INFO (self)->min_inputs) {
    GST_ELEMENT_ERROR (self, CORE, PAD,
        ("%s needs %u inputs, but has %u", INFO (self)->name, INFO (self)->min_inputs, pads->len),
        (NULL));
    return GST_FLOW_ERROR;
  }
  if (gst_cl_pads_have_ended (pads))
    return GST_FLOW_EOS;
  if (!g_ptr_array_find (pads, gst_cl_pads_advance (pads, &self->pairing, timeout), &lead))
    return GST_FLOW_OK;

  g_autofree GstBuffer **frames = g_new0 (GstBuffer *, pads->len);
  g_autoptr (GPtrArray) caps = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_caps_unref);
  for (guint i = 0; i < pads->len; i++) {
    GstCaps *own;

    /* A lone input is never repeated, so upstream may have its buffer back. */
    if (gst_cl_pad_get_frame (pads->pdata[i], pads->len == 1, &frames[i], &own))
      g_ptr_array_add (caps, own);
  }

  GstFlowReturn flow =
      caps->len == pads->len ? produce (self, pads, lead, frames, caps) : GST_FLOW_OK;
  for (guint i = 0; i < pads->len; i++)
    gst_clear_buffer (&frames[i]);
  return flow;
}

static void
gst_cl_aggregator_class_init (GstCLAggregatorClass *klass)
{
  GstAggregatorClass *base = GST_AGGREGATOR_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  base->create_new_pad = create_new_pad;
  base->start = start;
  base->stop = stop;
  base->flush = flush;
  base->sink_event = sink_event;
  base->sink_query = sink_query;
  base->src_query = src_query;
  base->negotiate = negotiate;
  base->update_src_caps = update_src_caps;
  base->decide_allocation = decide_allocation;
  base->get_next_time = get_next_time;
  base->aggregate = aggregate;
}

static void
gst_cl_aggregator_init (GstCLAggregator *self)
{
}

static void
init_subclass (gpointer klass, gpointer info)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_new_template (info, GST_PAD_SINK);
  g_autoptr (GstCaps) takes = gst_cl_caps_offer (plain, NULL);
  g_autoptr (GstCaps) gives = gst_cl_caps_new_template (info, GST_PAD_SRC);

  ((GstCLAggregatorClass *) klass)->info = info;
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  gst_cl_runner_init_class (klass, info);
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new_with_gtype (
          "sink_%u", GST_PAD_SINK, GST_PAD_REQUEST, takes, GST_TYPE_CL_PAD));
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new_with_gtype (
          "src", GST_PAD_SRC, GST_PAD_ALWAYS, gives, GST_TYPE_AGGREGATOR_PAD));
}

static void
init_instance (GTypeInstance *self, gpointer klass)
{
  SELF (self)->runner =
      gst_cl_runner_new (GST_ELEMENT (self), ((GstCLAggregatorClass *) klass)->info);
}

GType
gst_cl_aggregator_define (const gchar *name, const GstCLElementInfo *info)
{
  GTypeInfo type = { sizeof (GstCLAggregatorClass), .class_init = init_subclass, .class_data = info,
    .instance_size = sizeof (GstCLAggregator), .instance_init = init_instance };

  return g_type_register_static (gst_cl_aggregator_get_type (), name, &type, 0);
}
