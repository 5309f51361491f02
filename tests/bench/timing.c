/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark's inner loops, which Python would be too slow for. */
#include <gst/cl/gstclmemory.h>

#define PATIENCE (240 * GST_SECOND)
#define FRAME_RATE 30

/* Mirrored in ours.py. */
typedef struct {
  GstPad **inputs; /* the source pads that feed the fragment */
  GstBuffer **frames; /* for each turn, one for each input */
  GstBufferPool *pool; /* or NULL; its buffers stand in for the frames, holding the first */
  GstPad *output;
  GstBuffer *last; /* the latest batch's final output */
  guint n_inputs, n_turns;
  gboolean read; /* the host maps each output */
  guint pushed;
} Feed;

typedef struct {
  Feed *feed;
  guint awaited;
  GAsyncQueue *done;
} Batch;

gboolean bench_feed (Feed *feed, guint count, GError **error);
gboolean bench_feed_live (Feed *feed, guint count, gdouble start, gdouble *delays, GError **error);
gboolean bench_is_gpu (GstCLContext *context);

static GstPadProbeReturn
consume (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Batch *batch = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  GstMapInfo map;

  if (batch->feed->read && gst_buffer_map (buffer, &map, GST_MAP_READ))
    gst_buffer_unmap (buffer, &map);
  if (--batch->awaited == 0)
    g_async_queue_push (batch->done, buffer);
  else
    gst_buffer_unref (buffer);
  return GST_PAD_PROBE_HANDLED;
}

/* Maps for writing as a decoder would, but pays for the pixels only once. */
static GstBuffer *
take_from_pool (GstBufferPool *pool, GstBuffer *frame)
{
  GQuark filled = g_quark_from_static_string ("bench-filled");
  GstBuffer *buffer;
  GstMapInfo map;

  if (gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) != GST_FLOW_OK)
    return NULL;
  if (gst_buffer_map (buffer, &map, GST_MAP_WRITE)) {
    if (gst_mini_object_get_qdata (GST_MINI_OBJECT (buffer), filled) != map.data)
      gst_buffer_extract (frame, 0, map.data, map.size);
    gst_mini_object_set_qdata (GST_MINI_OBJECT (buffer), filled, map.data, NULL);
    gst_buffer_unmap (buffer, &map);
  }
  return buffer;
}

static gboolean
push_turn (Feed *feed, guint turn)
{
  for (guint i = 0; i < feed->n_inputs; i++) {
    GstBuffer *buffer = feed->pool ? take_from_pool (feed->pool, feed->frames[0])
                                   : gst_buffer_copy (feed->frames[turn * feed->n_inputs + i]);

    if (!buffer)
      return FALSE;
    GST_BUFFER_PTS (buffer) = gst_util_uint64_scale (feed->pushed, GST_SECOND, FRAME_RATE);
    GST_BUFFER_DURATION (buffer) = gst_util_uint64_scale_ceil (1, GST_SECOND, FRAME_RATE);
    if (gst_pad_push (feed->inputs[i], buffer) != GST_FLOW_OK)
      return FALSE;
  }
  feed->pushed++;
  return TRUE;
}

/* Pushes @count turns, ending on @last, and waits until its result is complete. */
static gboolean
push_batch (Feed *feed, guint count, guint last, GError **error)
{
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  Batch batch = { feed, count, done };
  gulong probe = gst_pad_add_probe (feed->output, GST_PAD_PROBE_TYPE_BUFFER, consume, &batch, NULL);
  gboolean flowing = TRUE;

  gst_clear_buffer (&feed->last);
  for (guint i = count; flowing && i-- > 0;)
    flowing = push_turn (feed, (last + i) % feed->n_turns);
  if (flowing)
    feed->last = g_async_queue_timeout_pop (done, PATIENCE / GST_USECOND);
  gst_pad_remove_probe (feed->output, probe);

  if (!feed->last) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "the frames did not come out");
    return FALSE;
  }
  for (guint i = 0; i < gst_buffer_n_memory (feed->last); i++) {
    if (!gst_cl_memory_wait (gst_buffer_peek_memory (feed->last, i), error))
      return FALSE;
  }
  return TRUE;
}

gboolean
bench_feed (Feed *feed, guint count, GError **error)
{
  return push_batch (feed, count, 0, error);
}

static gdouble
seconds_since (gdouble time)
{
  return (gdouble) g_get_monotonic_time () / G_USEC_PER_SEC - time;
}

/* Frames fall due at FRAME_RATE from @start on. @delays are from then to each one's result. */
gboolean
bench_feed_live (Feed *feed, guint count, gdouble start, gdouble *delays, GError **error)
{
  for (guint i = 0; i < count; i++) {
    gdouble due = start + (gdouble) i / FRAME_RATE, early = -seconds_since (due);

    if (early > 0)
      g_usleep ((gulong) (early * G_USEC_PER_SEC));
    if (!push_batch (feed, 1, i, error))
      return FALSE;
    delays[i] = seconds_since (due);
  }
  return TRUE;
}

gboolean
bench_is_gpu (GstCLContext *context)
{
  return !(gst_cl_context_get_device (context)->type & CL_DEVICE_TYPE_CPU);
}
