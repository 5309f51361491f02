/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfilter.h"

#include <gst/base/gstbasetransform.h>

#include "gstclcaps.h"
#include "gstclrunner.h"

typedef struct {
  GstBaseTransform parent;
  GstCLRunner *runner;
} GstCLFilter;

typedef struct {
  GstBaseTransformClass parent;
  const GstCLElementInfo *info;
} GstCLFilterClass;

static GType gst_cl_filter_get_type (void);
G_DEFINE_ABSTRACT_TYPE (GstCLFilter, gst_cl_filter, GST_TYPE_BASE_TRANSFORM)

#define PARENT GST_BASE_TRANSFORM_CLASS (gst_cl_filter_parent_class)

static GstCLRunner *
get_runner (gpointer self)
{
  return ((GstCLFilter *) self)->runner;
}

static void
set_property (GObject *self, guint id, const GValue *value, GParamSpec *spec)
{
  gst_cl_runner_set_property (get_runner (self), id, value);
}

static void
get_property (GObject *self, guint id, GValue *value, GParamSpec *spec)
{
  gst_cl_runner_get_property (get_runner (self), id, value);
}

static void
finalize (GObject *self)
{
  gst_cl_runner_free (get_runner (self));
  G_OBJECT_CLASS (PARENT)->finalize (self);
}

static gboolean
start (GstBaseTransform *self)
{
  return gst_cl_runner_start (get_runner (self));
}

static gboolean
stop (GstBaseTransform *self)
{
  gst_cl_runner_stop (get_runner (self));
  return TRUE;
}

static gboolean
answer (GstBaseTransform *self, GstPadDirection direction, GstQuery *query)
{
  return gst_cl_runner_answer_context (get_runner (self), query) ||
      PARENT->query (self, direction, query);
}

static gboolean
sink_event (GstBaseTransform *self, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_CAPS)
    gst_cl_runner_update (get_runner (self));
  else if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    gst_cl_runner_flush (get_runner (self));
  return PARENT->sink_event (self, gst_cl_runner_follow_event (get_runner (self), event));
}

static GstCaps *
transform_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  return gst_cl_runner_transform_caps (get_runner (self), direction, caps, filter);
}

static GstCaps *
fixate_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *others)
{
  g_autoptr (GstCaps) allowed = others;

  return gst_cl_runner_choose_caps (get_runner (self), &caps, 1, allowed);
}

static gboolean
set_caps (GstBaseTransform *self, GstCaps *input, GstCaps *output)
{
  return gst_cl_runner_set_caps (get_runner (self), &input, 1, output);
}

static gboolean
propose_allocation (GstBaseTransform *self, GstQuery *decided, GstQuery *query)
{
  return gst_cl_runner_propose_allocation (get_runner (self), query);
}

static gboolean
decide_allocation (GstBaseTransform *self, GstQuery *query)
{
  gst_cl_runner_decide_allocation (get_runner (self), query);
  return TRUE;
}

/* The parent negotiates if it has been told to, and drops the buffer if that is late. */
static GstFlowReturn
submit_input_buffer (GstBaseTransform *self, gboolean discont, GstBuffer *buffer)
{
  if (gst_cl_runner_update_at (get_runner (self), &self->segment, GST_BUFFER_PTS (buffer)))
    gst_base_transform_reconfigure_src (self);
  return PARENT->submit_input_buffer (self, discont, buffer);
}

static GstFlowReturn
generate_output (GstBaseTransform *self, GstBuffer **output)
{
  GstBuffer *input = g_steal_pointer (&self->queued_buf);

  return input ? gst_cl_runner_process (get_runner (self), &input, &self->segment, output)
               : GST_FLOW_OK;
}

/* Without this function the parent would pass everything through, queries included. */
static GstFlowReturn
transform (GstBaseTransform *self, GstBuffer *input, GstBuffer *output)
{
  g_return_val_if_reached (GST_FLOW_NOT_SUPPORTED);
}

static void
gst_cl_filter_class_init (GstCLFilterClass *klass)
{
  GstBaseTransformClass *base = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = finalize;
  base->start = start;
  base->stop = stop;
  base->query = answer;
  base->sink_event = sink_event;
  base->transform_caps = transform_caps;
  base->fixate_caps = fixate_caps;
  base->set_caps = set_caps;
  base->propose_allocation = propose_allocation;
  base->decide_allocation = decide_allocation;
  base->submit_input_buffer = submit_input_buffer;
  base->generate_output = generate_output;
  base->transform = transform;
}

static void
gst_cl_filter_init (GstCLFilter *self)
{
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}

static void
init_subclass (gpointer klass, gpointer info)
{
  g_autoptr (GstCaps) plain = gst_cl_caps_new_template (info, GST_PAD_SINK);
  g_autoptr (GstCaps) takes = gst_cl_caps_offer (plain, NULL);
  g_autoptr (GstCaps) gives = gst_cl_caps_new_template (info, GST_PAD_SRC);

  ((GstCLFilterClass *) klass)->info = info;
  G_OBJECT_CLASS (klass)->set_property = set_property;
  G_OBJECT_CLASS (klass)->get_property = get_property;
  gst_cl_runner_init_class (klass, info);
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, takes));
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, gives));
}

static void
init_instance (GTypeInstance *self, gpointer klass)
{
  ((GstCLFilter *) self)->runner =
      gst_cl_runner_new (GST_ELEMENT (self), ((GstCLFilterClass *) klass)->info);
}

GType
gst_cl_filter_define (const gchar *name, const GstCLElementInfo *info)
{
  GTypeInfo type = { sizeof (GstCLFilterClass), .class_init = init_subclass, .class_data = info,
    .instance_size = sizeof (GstCLFilter), .instance_init = init_instance };

  return g_type_register_static (gst_cl_filter_get_type (), name, &type, 0);
}
