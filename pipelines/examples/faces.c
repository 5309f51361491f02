/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Prints the faces in each frame: faces [FILE | URI | /dev/videoN] */
#include <gst/app/app.h>
#include <gst/video/video.h>

#define PIPELINE \
  "uridecodebin name=source ! videoconvert ! clflip video-direction=auto " \
  "! clfacedetect display=false min-neighbors=5 updates=none ! appsink name=sink sync=false"

static GstFlowReturn
print_faces (GstAppSink *sink, gpointer unused)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  GstVideoRegionOfInterestMeta *face;
  gpointer state = NULL;

  if (!sample)
    return GST_FLOW_FLUSHING;

  /* Only the meta is read, so the picture never comes back from the device. */
  GstBuffer *frame = gst_sample_get_buffer (sample);

  while ((face = (GstVideoRegionOfInterestMeta *) gst_buffer_iterate_meta_filtered (
              frame, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    g_print ("%" GST_TIME_FORMAT " face at %u,%u size %ux%u\n",
        GST_TIME_ARGS (GST_BUFFER_PTS (frame)), face->x, face->y, face->w, face->h);
  }
  return GST_FLOW_OK;
}

static gchar *
uri_of (const gchar *source)
{
  if (g_str_has_prefix (source, "/dev/video"))
    return g_strconcat ("v4l2://", source, NULL);
  return gst_uri_is_valid (source) ? g_strdup (source) : gst_filename_to_uri (source, NULL);
}

static void
play (GstElement *pipeline, const gchar *uri, GError **error)
{
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (pipeline), "source");
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);

  g_object_set (source, "uri", uri, NULL);
  gst_app_sink_set_callbacks (
      GST_APP_SINK (sink), &(GstAppSinkCallbacks){ .new_sample = print_faces }, NULL, NULL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);

  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    gst_message_parse_error (end, error, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autofree gchar *uri = uri_of (argc > 1 ? argv[1] : "/dev/video0");
  g_autoptr (GstElement) pipeline = gst_parse_launch (PIPELINE, &error);

  if (!error)
    play (pipeline, uri, &error);
  if (error)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
