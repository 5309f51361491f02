/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "common.h"

#define TIMEOUT_SECONDS 240

void
outcome_clear (Outcome *outcome)
{
  g_free (outcome->error);
  gst_clear_object (&outcome->context);
}

static void
read_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, gpointer unused)
{
  guint8 byte;

  fail_unless_equals_int (gst_buffer_extract (buffer, 0, &byte, 1), 1);
}

static void
connect_sink (const GValue *sink, gpointer unused)
{
  g_signal_connect (g_value_get_object (sink), "handoff", G_CALLBACK (read_frame), NULL);
}

/* Returns whether more messages are to come. */
static gboolean
note_message (Outcome *outcome, GstMessage *message)
{
  g_autoptr (GstContext) wrapped = NULL;
  g_autoptr (GError) error = NULL;

  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_HAVE_CONTEXT:
      gst_message_parse_have_context (message, &wrapped);
      gst_clear_object (&outcome->context);
      outcome->context = gst_cl_context_unwrap (wrapped);
      outcome->n_contexts++;
      return TRUE;
    case GST_MESSAGE_ERROR:
      gst_message_parse_error (message, &error, NULL);
      outcome->error = g_strdup (error->message);
      return FALSE;
    default:
      return GST_MESSAGE_TYPE (message) != GST_MESSAGE_EOS;
  }
}

Outcome
play (const gchar *line, GstCLContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_parse_launch (line, &error));
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  g_autoptr (GstIterator) sinks = gst_bin_iterate_sinks (GST_BIN (pipeline));
  Outcome outcome = { NULL };

  g_assert_no_error (error);
  gst_iterator_foreach (sinks, connect_sink, NULL);
  g_clear_pointer (&sinks, gst_iterator_free);
  if (context) {
    g_autoptr (GstContext) wrapped = gst_cl_context_wrap (context, TRUE);

    gst_element_set_context (pipeline, wrapped);
  }

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (gboolean more = TRUE; more;) {
    g_autoptr (GstMessage) message = gst_bus_timed_pop (bus, GST_CLOCK_TIME_NONE);

    more = note_message (&outcome, message);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);

  /* The thread that completed the change of state may hold the pipeline for a moment longer. */
  while (GST_OBJECT_REFCOUNT_VALUE (pipeline) > 1)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  return outcome;
}

GstCLContext *
new_context (void)
{
  g_autoptr (GError) error = NULL;
  GstCLContext *context = gst_cl_context_new (NULL, &error);

  g_assert_no_error (error);
  return context;
}

guint64
get_count (GstCLContext *context, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 count = 0;

  g_object_get (context, "stats", &stats, NULL);
  fail_unless (gst_structure_get_uint64 (stats, name, &count));
  return count;
}

Suite *
new_suite (const gchar *name, TCase **tests)
{
  Suite *suite = suite_create (name);

  *tests = tcase_create ("general");
  tcase_set_timeout (*tests, TIMEOUT_SECONDS);
  suite_add_tcase (suite, *tests);
  return suite;
}
