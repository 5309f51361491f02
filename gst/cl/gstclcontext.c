/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcontext-private.h"
#include "gstcldebug.h"
#include "gstcldevice-private.h"

enum {
  PROP_STATS = 1,
};

static const gchar *const count_names[GST_CL_N_COUNTS] = { "uploads", "downloads", "copies",
  "launches", "allocations", "builds", "cache-hits" };

G_DEFINE_TYPE (GstCLContext, gst_cl_context, GST_TYPE_OBJECT)

static GstStructure *
get_stats (GstCLContext *self)
{
  GstStructure *stats = gst_structure_new_empty ("stats");

  for (gint i = 0; i < GST_CL_N_COUNTS; i++)
    gst_structure_set (stats, count_names[i], G_TYPE_UINT64,
        (guint64) g_atomic_pointer_get (&self->counts[i]), NULL);
  return stats;
}

void
gst_cl_context_count (GstCLContext *self, GstCLCount count, gsize bytes)
{
  guint64 total = (gsize) g_atomic_pointer_add (&self->counts[count], 1) + 1;

  if (bytes)
    GST_CAT_DEBUG_OBJECT (gst_cl_profile_category (), self,
        "%s: %" G_GUINT64_FORMAT " (%" G_GSIZE_FORMAT " bytes)", count_names[count], total, bytes);
}

static void
gst_cl_context_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id == PROP_STATS)
    g_value_take_boxed (value, get_stats (GST_CL_CONTEXT (object)));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
}

static void
gst_cl_context_finalize (GObject *object)
{
  GstCLContext *self = GST_CL_CONTEXT (object);
  g_autoptr (GstStructure) stats = get_stats (self);

  GST_CAT_INFO_OBJECT (gst_cl_profile_category (), self, "%" GST_PTR_FORMAT, (gpointer) stats);
  g_clear_pointer (&self->programs, g_hash_table_unref);
  g_clear_pointer (&self->stream, gst_cl_stream_unref);
  g_clear_pointer (&self->handle, clReleaseContext);
  gst_cl_device_free (self->device);
  G_OBJECT_CLASS (gst_cl_context_parent_class)->finalize (object);
}

static void
gst_cl_context_class_init (GstCLContextClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = gst_cl_context_get_property;
  object_class->finalize = gst_cl_context_finalize;
  g_object_class_install_property (object_class, PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics", "Counts of transfers, launches and builds",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

static void
gst_cl_context_init (GstCLContext *self)
{
}

/* Returns a reference to @self, which has its device and its handle. */
static GstCLContext *
open_stream (GstCLContext *self, cl_command_queue queue, GError **error)
{
  self->has_foreign_queue = queue != NULL;
  self->stream = gst_cl_stream_new (self->handle, self->device->id, queue, error);
  if (!self->stream)
    return NULL;

  GST_INFO_OBJECT (self, "opened %s (%s) with %s kernel shapes and %s memory", self->device->name,
      self->device->driver, self->device->gpu_shapes ? "GPU" : "CPU",
      self->device->shared_memory ? "shared" : "discrete");
  return gst_object_ref (self);
}

GstCLContext *
gst_cl_context_new (const gchar *selector, GError **error)
{
  g_autoptr (GstCLContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_CONTEXT, NULL));
  cl_int status;

  self->device = gst_cl_device_select (selector ? selector : g_getenv ("GST_CL_DEVICE"), error);
  if (!self->device)
    return NULL;

  self->handle = clCreateContext (NULL, 1, &self->device->id, NULL, NULL, &status);
  return gst_cl_check (status, "clCreateContext", error) ? open_stream (self, NULL, error) : NULL;
}

GstCLContext *
gst_cl_context_new_from_queue (cl_command_queue queue, GError **error)
{
  g_autoptr (GstCLContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_CL_CONTEXT, NULL));
  cl_command_queue_properties properties;
  cl_context handle;
  cl_device_id id;

#define QUEUE_INFO(key, Type, value) \
  GST_CL_CALL (error, clGetCommandQueueInfo, queue, key, sizeof (Type), &(value), NULL)
  if (!(QUEUE_INFO (CL_QUEUE_PROPERTIES, cl_command_queue_properties, properties) &&
          QUEUE_INFO (CL_QUEUE_CONTEXT, cl_context, handle) &&
          QUEUE_INFO (CL_QUEUE_DEVICE, cl_device_id, id)))
    return NULL;
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "The command queue is out-of-order, but must be in-order");
    return NULL;
  }

  clRetainContext (handle);
  self->handle = handle;
  self->device = gst_cl_device_new (id, error);
  return self->device ? open_stream (self, queue, error) : NULL;
}

const GstCLDevice *
gst_cl_context_get_device (GstCLContext *self)
{
  return self->device;
}

cl_context
gst_cl_context_get_handle (GstCLContext *self)
{
  return self->handle;
}

GstContext *
gst_cl_context_wrap (GstCLContext *self, gboolean persistent)
{
  GstContext *context = gst_context_new (GST_CL_CONTEXT_TYPE, persistent);

  gst_structure_set (gst_context_writable_structure (context), "context", GST_TYPE_CL_CONTEXT, self,
      "device", G_TYPE_STRING, self->device->name, NULL);
  return context;
}

GstCLContext *
gst_cl_context_unwrap (GstContext *context)
{
  GstCLContext *self = NULL;

  if (context && gst_context_has_context_type (context, GST_CL_CONTEXT_TYPE))
    gst_structure_get (
        gst_context_get_structure (context), "context", GST_TYPE_CL_CONTEXT, &self, NULL);
  return self;
}
