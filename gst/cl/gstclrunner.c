/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclrunner.h"

#include "gstclcaps.h"
#include "gstcljob-private.h"
#include "gstclshare.h"

enum {
  PROP_DEVICE = 1,
  PROP_ROI_TYPE,
  PROP_FIRST_SETTING,
};

struct _GstCLRunner {
  GstElement *element;
  const GstCLElementInfo *info;

  GMutex lock; /* for changes to the next five, and for reading them in other threads */
  gchar *device;
  GstCLContext *context;
  GstCLSettings *latest;
  GstCLSettings *current; /* what negotiation and the frame go by; NULL before the first caps */
  guint held_downstream; /* buffers */

  GstCLJob *job;
  GArray *inputs; /* GstCLFormat */
  GstCLFormat described; /* what the element wanted when it last negotiated */
  gboolean prepared;
};

void
gst_cl_runner_init_class (GstElementClass *klass, const GstCLElementInfo *info)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  gst_element_class_set_static_metadata (klass, info->title, info->klass, info->description,
      info->author ? info->author : "The gst-clvision authors");
  g_object_class_install_property (object_class, PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "OpenCL device: an index, gpu, cpu, or part of a name (NULL: the pipeline's, else "
          "GST_CL_DEVICE, else the fastest)",
          NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY));
  if (info->flags & GST_CL_REGIONS)
    g_object_class_install_property (object_class, PROP_ROI_TYPE,
        g_param_spec_string ("roi-type", "ROI type",
            "Change only the regions that carry ROI meta of this type (NULL: the whole frame)",
            NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING));
  gst_cl_settings_install (object_class, info, PROP_FIRST_SETTING);
}

GstCLRunner *
gst_cl_runner_new (GstElement *element, const GstCLElementInfo *info)
{
  GstCLRunner *self = g_new0 (GstCLRunner, 1);

  self->element = element;
  self->info = info;
  self->latest = gst_cl_settings_new (info);
  self->inputs = g_array_new (FALSE, FALSE, sizeof (GstCLFormat));
  g_mutex_init (&self->lock);
  return self;
}

void
gst_cl_runner_free (GstCLRunner *self)
{
  gst_cl_runner_stop (self);
  gst_cl_settings_unref (self->latest);
  g_array_unref (self->inputs);
  g_free (self->device);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* Settings */

static GstCLSettings *
edit_settings (GstCLRunner *self)
{
  g_autoptr (GstCLSettings) old = self->latest;

  g_atomic_pointer_set (&self->latest, gst_cl_settings_copy (old));
  return self->latest;
}

static void
replace_string (gchar **string, const GValue *value)
{
  g_free (*string);
  *string = g_value_dup_string (value);
}

void
gst_cl_runner_set_property (GstCLRunner *self, guint id, const GValue *value)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (id == PROP_DEVICE)
    replace_string (&self->device, value);
  else if (id == PROP_ROI_TYPE)
    replace_string (&edit_settings (self)->roi_type, value);
  else
    gst_cl_settings_set (edit_settings (self), id - PROP_FIRST_SETTING, value);
}

void
gst_cl_runner_get_property (GstCLRunner *self, guint id, GValue *value)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (id == PROP_DEVICE)
    g_value_set_string (value, self->device);
  else if (id == PROP_ROI_TYPE)
    g_value_set_string (value, self->latest->roi_type);
  else
    gst_cl_settings_get (self->latest, id - PROP_FIRST_SETTING, value);
}

GstEvent *
gst_cl_runner_follow_event (GstCLRunner *self, GstEvent *event)
{
  if (!self->info->follow_event ||
      (GST_EVENT_TYPE (event) != GST_EVENT_STREAM_START && GST_EVENT_TYPE (event) != GST_EVENT_TAG))
    return event;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  return self->info->follow_event (edit_settings (self)->fields, event);
}

static gboolean
describe (GstCLRunner *self, const GArray *inputs, GstCLFormat *output, GError **error)
{
  return gst_cl_caps_describe (
      self->current, (const GstCLFormat *) inputs->data, inputs->len, output, error);
}

gboolean
gst_cl_runner_update (GstCLRunner *self)
{
  g_autoptr (GstCLSettings) old = NULL;
  GstCLFormat wanted;

  if (g_atomic_pointer_get (&self->latest) == self->current)
    return FALSE;

  g_mutex_lock (&self->lock);
  old = self->current;
  self->current = gst_cl_settings_ref (self->latest);
  g_mutex_unlock (&self->lock);

  self->prepared = FALSE;
  return self->inputs->len && describe (self, self->inputs, &wanted, NULL) &&
      (!gst_cl_format_is_equal (&wanted, &self->described) ||
          wanted.par_n != self->described.par_n || wanted.par_d != self->described.par_d);
}

gboolean
gst_cl_runner_update_at (GstCLRunner *self, const GstSegment *segment, GstClockTime time)
{
  if (segment->format == GST_FORMAT_TIME) {
    GstClockTime stream_time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, time);

    if (GST_CLOCK_TIME_IS_VALID (stream_time))
      gst_object_sync_values (GST_OBJECT (self->element), stream_time);
  }
  return gst_cl_runner_update (self);
}

/* The context */

static GstCLContext *
get_context (GstCLRunner *self, gchar **device)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (device)
    *device = self->device && *self->device ? g_strdup (self->device) : NULL;
  return self->context ? gst_object_ref (self->context) : NULL;
}

gboolean
gst_cl_runner_answer_context (GstCLRunner *self, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT)
    return FALSE;

  g_autofree gchar *device = NULL;
  g_autoptr (GstCLContext) context = get_context (self, &device);
  return gst_cl_share_answer (self->element, context, device, query);
}

static gboolean
report (GstCLRunner *self, GError *error)
{
  gst_cl_post_error (self->element, error);
  g_error_free (error);
  return FALSE;
}

gboolean
gst_cl_runner_start (GstCLRunner *self)
{
  g_autofree gchar *device = NULL;
  g_autoptr (GstCLContext) running = get_context (self, &device);
  GError *error = NULL;

  if (running)
    return TRUE;

  GstCLContext *context = gst_cl_share_find (self->element, device, &error);
  if (!context)
    return report (self, error);

  self->job = gst_cl_job_new (self->element, self->info, context);
  g_mutex_lock (&self->lock);
  self->context = context;
  g_mutex_unlock (&self->lock);
  return TRUE;
}

void
gst_cl_runner_stop (GstCLRunner *self)
{
  g_autoptr (GstCLContext) context = NULL;

  g_mutex_lock (&self->lock);
  context = g_steal_pointer (&self->context);
  g_clear_pointer (&self->current, gst_cl_settings_unref);
  self->held_downstream = 0;
  g_mutex_unlock (&self->lock);

  g_clear_pointer (&self->job, gst_cl_job_free);
  g_array_set_size (self->inputs, 0);
}

void
gst_cl_runner_flush (GstCLRunner *self)
{
  if (self->job)
    self->job->first = TRUE;
}

/* Negotiation */

static GstCaps *
narrow (GstCLRunner *self, GstCaps *caps, GstPadDirection side, GstCaps *filter)
{
  g_autoptr (GstCaps) all = caps;
  g_autoptr (GstCaps) template = gst_cl_caps_new_template (self->info, side);
  g_autoptr (GstCaps) possible = gst_caps_intersect_full (all, template, GST_CAPS_INTERSECT_FIRST);

  if (side == GST_PAD_SINK)
    return gst_cl_caps_offer (possible, filter);
  return filter ? gst_caps_intersect_full (filter, possible, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&possible);
}

GstCaps *
gst_cl_runner_transform_caps (
    GstCLRunner *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_mutex_lock (&self->lock);
  g_autoptr (GstCLSettings) settings =
      gst_cl_settings_ref (self->current ? self->current : self->latest);
  g_mutex_unlock (&self->lock);

  GstCaps *result = narrow (self, gst_cl_caps_transform (settings, direction, caps, NULL),
      direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK, filter);
  if (direction == GST_PAD_SRC && filter)
    result = gst_caps_merge (gst_cl_caps_find_fitting (settings, filter, caps), result);
  return result;
}

static gboolean
parse_inputs (GArray *formats, GstCaps *const *inputs, guint n_inputs)
{
  g_array_set_size (formats, n_inputs);
  for (guint i = 0; i < n_inputs; i++) {
    if (!gst_cl_format_from_caps (&g_array_index (formats, GstCLFormat, i), inputs[i])) {
      g_array_set_size (formats, 0);
      return FALSE;
    }
  }
  return TRUE;
}

GstCaps *
gst_cl_runner_choose_caps (
    GstCLRunner *self, GstCaps *const *inputs, guint n_inputs, GstCaps *allowed)
{
  g_autoptr (GArray) formats = g_array_new (FALSE, FALSE, sizeof (GstCLFormat));
  GstCLFormat wanted;

  if (!self->current)
    gst_cl_runner_update (self);
  if (!parse_inputs (formats, inputs, n_inputs))
    return gst_caps_new_empty ();

  gboolean valid = describe (self, formats, &wanted, NULL);
  g_autoptr (GstCaps) choices = narrow (self,
      gst_cl_caps_transform (self->current, GST_PAD_SINK, inputs[0], valid ? &wanted : NULL),
      GST_PAD_SRC, allowed);
  return gst_cl_caps_fixate (self->info, inputs[0], &wanted, choices);
}

gboolean
gst_cl_runner_set_caps (GstCLRunner *self, GstCaps *const *inputs, guint n_inputs, GstCaps *output)
{
  GError *error = NULL;
  GstCLFormat format;

  if (!self->job || !gst_cl_format_from_caps (&format, output) ||
      !parse_inputs (self->inputs, inputs, n_inputs))
    return FALSE;
  if (!describe (self, self->inputs, &self->described, &error) ||
      !gst_cl_format_check (&format, &error))
    return report (self, error);

  gst_cl_job_set_formats (self->job, (const GstCLFormat *) self->inputs->data, n_inputs, &format);
  self->prepared = FALSE;
  return TRUE;
}

gboolean
gst_cl_runner_propose_allocation (GstCLRunner *self, GstQuery *query)
{
  g_autoptr (GstCLContext) context = get_context (self, NULL);
  g_autoptr (GstBufferPool) pool = NULL;
  gboolean needs_pool;
  GstCLFormat format;
  GstVideoInfo layout;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!context || !caps || !gst_cl_format_from_caps (&format, caps) ||
      !gst_cl_format_check (&format, NULL))
    return FALSE;

  if (gst_cl_caps_is_gl (caps)) {
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
    return TRUE;
  }

  g_autoptr (GstAllocator) allocator = gst_cl_allocator_new (context, self->element);
  gst_query_add_allocation_param (query, allocator, NULL);
  if (gst_cl_format_is_matrix (&format))
    return TRUE;

  /* The input may be passed on, and then downstream holds it too. */
  g_mutex_lock (&self->lock);
  guint held = MAX (GST_CL_FRAMES_IN_FLIGHT, self->held_downstream);
  g_mutex_unlock (&self->lock);

  gst_cl_format_get_layout (&format, &layout);
  if (needs_pool) {
    pool = gst_object_ref_sink (g_object_new (GST_TYPE_CL_BUFFER_POOL, NULL));
    GstStructure *config = gst_buffer_pool_get_config (pool);

    gst_buffer_pool_config_set_params (config, caps, layout.size, held, 0);
    gst_buffer_pool_config_set_allocator (config, allocator, NULL);
    if (!gst_buffer_pool_set_config (pool, config))
      return FALSE;
  }
  gst_query_add_allocation_pool (query, pool, layout.size, held, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

void
gst_cl_runner_decide_allocation (GstCLRunner *self, GstQuery *query)
{
  guint held = 0;

  while (gst_query_get_n_allocation_pools (query)) {
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &held, NULL);
    gst_query_remove_nth_allocation_pool (query, 0);
  }
  g_mutex_lock (&self->lock);
  self->held_downstream = held;
  g_mutex_unlock (&self->lock);
  self->job->any_layout = gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
}

GstFlowReturn
gst_cl_runner_process (
    GstCLRunner *self, GstBuffer **inputs, const GstSegment *segment, GstBuffer **output)
{
  GError *error = NULL;
  GstCLFormat wanted;

  if (self->prepared || describe (self, self->inputs, &wanted, &error))
    *output = gst_cl_job_run (self->job, self->current, !self->prepared, inputs, segment, &error);
  self->prepared = !error;
  if (!error)
    return GST_FLOW_OK;

  for (guint i = 0; i < self->inputs->len; i++)
    gst_clear_buffer (&inputs[i]);
  report (self, error);
  return GST_FLOW_ERROR;
}
