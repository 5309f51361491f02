/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclshare.h"

static GstCLContext *
unwrap_if_suitable (GstContext *wrapped, const GstCLDevice *wanted)
{
  GstCLContext *context = gst_cl_context_unwrap (wrapped);

  if (context && wanted && gst_cl_context_get_device (context)->id != wanted->id)
    gst_clear_object (&context);
  return context;
}

static GstCLContext *
from_element (GstElement *element, const GstCLDevice *wanted)
{
  g_autoptr (GstContext) wrapped = gst_element_get_context (element, GST_CL_CONTEXT_TYPE);

  return unwrap_if_suitable (wrapped, wanted);
}

static gboolean
ask_peer (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

static GstCLContext *
from_peers (GstElement *element, GstPadDirection direction, const GstCLDevice *wanted)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CL_CONTEXT_TYPE);
  GstContext *wrapped = NULL;

  if (direction == GST_PAD_SRC)
    gst_element_foreach_src_pad (element, ask_peer, query);
  else
    gst_element_foreach_sink_pad (element, ask_peer, query);
  gst_query_parse_context (query, &wrapped);
  return unwrap_if_suitable (wrapped, wanted);
}

static GstCLContext *
from_application_or_new (
    GstElement *element, const gchar *selector, const GstCLDevice *wanted, GError **error)
{
  gst_element_post_message (
      element, gst_message_new_need_context (GST_OBJECT (element), GST_CL_CONTEXT_TYPE));

  GstCLContext *context = from_element (element, wanted);
  if (context)
    return context;

  context = gst_cl_context_new (selector, error);
  if (context) {
    GstContext *wrapped = gst_cl_context_wrap (context, FALSE);

    gst_element_set_context (element, wrapped);
    gst_element_post_message (
        element, gst_message_new_have_context (GST_OBJECT (element), wrapped));
  }
  return context;
}

static GstCLContext *
find (GstElement *element, const gchar *selector, gboolean ask_peers, GError **error)
{
  g_autoptr (GstCLDevice) wanted = selector ? gst_cl_device_select (selector, error) : NULL;

  if (selector && !wanted)
    return NULL;

  GstCLContext *context = from_element (element, wanted);
  if (!context && ask_peers)
    context = from_peers (element, GST_PAD_SRC, wanted);
  if (!context && ask_peers)
    context = from_peers (element, GST_PAD_SINK, wanted);
  return context ? context : from_application_or_new (element, selector, wanted, error);
}

GstCLContext *
gst_cl_share_find (GstElement *element, const gchar *selector, GError **error)
{
  return find (element, selector, TRUE, error);
}

gboolean
gst_cl_share_answer (
    GstElement *element, GstCLContext *current, const gchar *selector, GstQuery *query)
{
  g_autoptr (GstCLContext) context = NULL;
  const gchar *type;

  if (!gst_query_parse_context_type (query, &type) || !g_str_equal (type, GST_CL_CONTEXT_TYPE))
    return FALSE;

  /* Sinks start first. Opening the device now lets a choice made upstream hold for the whole chain;
   * a wrong choice is reported when this element starts. */
  if (current)
    context = gst_object_ref (current);
  else if (selector)
    context = find (element, selector, FALSE, NULL);
  if (!context)
    return FALSE;

  g_autoptr (GstContext) wrapped = gst_cl_context_wrap (context, FALSE);
  gst_query_set_context (query, wrapped);
  return TRUE;
}
