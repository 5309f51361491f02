/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcljob-private.h"

GstCLJob *
gst_cl_job_new (GstElement *element, const GstCLElementInfo *info, GstCLContext *context)
{
  GstCLJob *job = g_new0 (GstCLJob, 1);

  job->element = element;
  job->info = info;
  job->context = gst_object_ref (context);
  job->state = g_malloc0 (MAX (info->state_size, 1));
  job->kept = g_ptr_array_new_with_free_func (g_free);
  job->after = gst_cl_event_list_new ();
  job->allocator = gst_cl_allocator_new (context, element);
  return job;
}

static void
clear_inputs (GstCLJob *job)
{
  for (guint i = 0; i < job->n_inputs; i++)
    gst_clear_object (&job->inputs[i].staging);
  g_clear_pointer (&job->inputs, g_free);
}

void
gst_cl_job_free (GstCLJob *job)
{
  gst_cl_job_clear_commands (job);
  if (job->returner)
    g_thread_pool_free (job->returner, FALSE, TRUE);
  g_clear_pointer (&job->copier, gst_cl_copier_free);
  if (job->info->clear_state)
    job->info->clear_state (job->state);
  g_free (job->state);
  gst_cl_job_clear_scratch (job);
  clear_inputs (job);
  gst_cl_job_drop_recording (job);
  gst_cl_job_clear_kernels (job);
  g_ptr_array_unref (job->after);
  g_ptr_array_unref (job->kept);
  gst_object_unref (job->allocator);
  gst_object_unref (job->context);
  g_free (job);
}

static void
describe_plain (GstCLPlain *plain, const GstCLFormat *format)
{
  plain->image = gst_cl_image_describe (format, NULL);
  gst_cl_format_get_layout (format, &plain->layout);
}

void
gst_cl_job_set_formats (
    GstCLJob *job, const GstCLFormat *inputs, guint n_inputs, const GstCLFormat *output)
{
  gboolean same = n_inputs == job->n_inputs && gst_cl_format_is_equal (output, &job->output_format);

  for (guint i = 0; same && i < n_inputs; i++)
    same = gst_cl_format_is_equal (&inputs[i], &job->inputs[i].format);
  if (!same) {
    clear_inputs (job);
    gst_cl_job_clear_scratch (job);
    job->inputs = g_new0 (GstCLInput, n_inputs);
    job->n_inputs = n_inputs;
    job->first = TRUE;
  }
  for (guint i = 0; i < n_inputs; i++) {
    job->inputs[i].format = inputs[i];
    describe_plain (&job->inputs[i].plain, &inputs[i]);
  }
  job->output_format = *output;
  describe_plain (&job->plain_output, output);
}

static void
run_element (GstCLJob *job, gboolean prepare)
{
  gst_cl_job_drop_recording (job);
  g_ptr_array_set_size (job->kept, 0);
  job->n_scratch = job->n_tables = job->n_counters = 0;
  job->move = NULL;

  /* Settings that have just changed are likely to change again. */
  if (!prepare && !job->first && job->info->flags & GST_CL_REPEATS)
    gst_cl_job_begin_recording (job);
  if (prepare && job->info->prepare && !job->error)
    job->info->prepare (job);
  if (gst_cl_job_has_regions (job) && !job->error)
    job->info->run (job);
  gst_cl_job_finish_output (job);
  gst_cl_job_end_recording (job);
}

GstBuffer *
gst_cl_job_run (GstCLJob *job, const GstCLSettings *settings, gboolean prepare, GstBuffer **buffers,
    const GstSegment *segment, GError **error)
{
  job->settings = settings;
  job->segment = segment;
  for (guint i = 0; i < job->n_inputs; i++)
    job->inputs[i].buffer = g_steal_pointer (&buffers[i]);
  gst_cl_job_begin_commands (job);

  if (prepare || job->first || !gst_cl_job_repeat (job))
    run_element (job, prepare);

  GstBuffer *output = gst_cl_job_take_output (job);
  cl_event done = gst_cl_job_end_commands (job);
  gst_cl_job_publish_output (job);
  for (guint i = 0; i < job->n_inputs; i++) {
    gst_cl_job_release_input (job, &job->inputs[i], done);
    buffers[i] = g_steal_pointer (&job->inputs[i].staged);
  }
  job->first = job->error != NULL;

  if (job->error) {
    gst_clear_buffer (&output);
    gst_cl_job_clear_scratch (job); /* a table may not have arrived */
    g_propagate_error (error, g_steal_pointer (&job->error));
  }
  return output;
}

gpointer
gst_cl_job_keep (GstCLJob *job, gconstpointer data, gsize size)
{
  gpointer copy = g_memdup2 (data, size);

  g_ptr_array_add (job->kept, copy);
  return copy;
}

gconstpointer
gst_cl_job_get_settings (GstCLJob *job)
{
  return job->settings->fields;
}

gpointer
gst_cl_job_get_state (GstCLJob *job)
{
  return job->state;
}

GstElement *
gst_cl_job_get_element (GstCLJob *job)
{
  return job->element;
}

const GstCLDevice *
gst_cl_job_get_device (GstCLJob *job)
{
  return job->context->device;
}

gboolean
gst_cl_job_is_first (GstCLJob *job)
{
  return job->first;
}

gboolean
gst_cl_job_has_failed (GstCLJob *job)
{
  return job->error != NULL;
}

void
gst_cl_job_take_error (GstCLJob *job, GError *error)
{
  if (job->error)
    g_clear_error (&error);
  else
    job->error = error;
}

void
gst_cl_job_fail (GstCLJob *job, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  gst_cl_job_take_error (
      job, g_error_new_valist (GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, format, arguments));
  va_end (arguments);
}

void
gst_cl_job_post (GstCLJob *job, GstStructure *results)
{
  const GstBuffer *buffer = job->inputs[0].buffer;
  GstClockTime time = GST_BUFFER_PTS (buffer);
  guint64 stream_time = GST_CLOCK_TIME_NONE, running_time = GST_CLOCK_TIME_NONE;

  gst_cl_job_spoil_recording (job);
  if (job->error) {
    gst_structure_free (results);
    return;
  }
  if (job->segment->format == GST_FORMAT_TIME) {
    stream_time = gst_segment_to_stream_time (job->segment, GST_FORMAT_TIME, time);
    running_time = gst_segment_to_running_time (job->segment, GST_FORMAT_TIME, time);
  }
  gst_structure_set (results, "timestamp", G_TYPE_UINT64, time, "stream-time", G_TYPE_UINT64,
      stream_time, "running-time", G_TYPE_UINT64, running_time, "duration", G_TYPE_UINT64,
      GST_BUFFER_DURATION (buffer), NULL);
  gst_element_post_message (
      job->element, gst_message_new_element (GST_OBJECT (job->element), results));
}
