/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclprogram.h"

#include "gstclcache.h"
#include "gstclcontext-private.h"
#include "gstcldebug.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef struct {
  GMutex building;
  cl_program program;
} Slot;

static void
free_slot (gpointer data)
{
  Slot *slot = data;

  g_clear_pointer (&slot->program, clReleaseProgram);
  g_mutex_clear (&slot->building);
  g_free (slot);
}

static cl_program
load_binary (GstCLContext *context, const gchar *path, const gchar *options)
{
  g_autoptr (GBytes) binary = gst_cl_cache_load (path);
  gsize size;

  if (!binary)
    return NULL;

  const guchar *data = g_bytes_get_data (binary, &size);
  cl_program program = clCreateProgramWithBinary (
      context->handle, 1, &context->device->id, &size, &data, NULL, NULL);
  if (program && clBuildProgram (program, 0, NULL, options, NULL, NULL) != CL_SUCCESS)
    g_clear_pointer (&program, clReleaseProgram);
  return program;
}

static void
store_binary (cl_program program, const gchar *path)
{
  gsize size = 0;

  if (clGetProgramInfo (program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS ||
      size == 0)
    return;

  gpointer data = g_malloc0 (size);
  g_autoptr (GBytes) binary = g_bytes_new_take (data, size);
  if (clGetProgramInfo (program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL) == CL_SUCCESS)
    gst_cl_cache_store (path, binary);
}

static gchar *
get_build_log (const GstCLSource *source, cl_program program, cl_device_id device)
{
  gsize size = 0;

  clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  g_autofree gchar *log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  g_autofree gchar *valid = g_utf8_make_valid (g_strstrip (log), -1);
  return gst_cl_source_name_places (source, valid);
}

static cl_program
compile (GstCLContext *context, const GstCLSource *source, const gchar *options, GError **error)
{
  g_autoptr (GError) failure = NULL;
  const gchar *text = source->text;
  cl_int status;

  cl_program program = clCreateProgramWithSource (context->handle, 1, &text, NULL, &status);
  if (!gst_cl_check (status, "clCreateProgramWithSource", error))
    return NULL;

  /* Unless it is told, PoCL 7 declares no image functions in OpenCL C 1.2. */
  gboolean needs_images = strstr (context->device->driver, "PoCL") && strstr (text, "image2d_t");
  g_autofree gchar *all = g_strconcat (options, needs_images ? " -D__opencl_c_images" : "", NULL);
  if (GST_CL_CALL (&failure, clBuildProgram, program, 1, &context->device->id, all, NULL, NULL))
    return program;

  g_autofree gchar *log = get_build_log (source, program, context->device->id);
  g_set_error (error, failure->domain, failure->code, "Could not build %s: %s\n%s", source->name,
      failure->message, log);
  clReleaseProgram (program);
  return NULL;
}

/* A compiler frees tens of megabytes in small pieces, which glibc would keep for ever. */
static void
return_free_memory (void)
{
#ifdef __GLIBC__
  malloc_trim (0);
#endif
}

static cl_program
load_or_compile (
    GstCLContext *context, const GstCLSource *source, const gchar *options, GError **error)
{
  g_autofree gchar *path =
      source->is_users ? NULL : gst_cl_cache_path (context->device, source, options);
  gint64 start = g_get_monotonic_time ();
  cl_program program = path ? load_binary (context, path, options) : NULL;
  gboolean cached = program != NULL;

  if (!cached) {
    program = compile (context, source, options, error);
    if (!program)
      return NULL;
    if (path)
      store_binary (program, path);
    return_free_memory ();
  }
  gst_cl_context_count (context, cached ? GST_CL_COUNT_CACHE_HITS : GST_CL_COUNT_BUILDS, 0);
  GST_INFO_OBJECT (context, "%s %s in %" G_GINT64_FORMAT " ms: %s", cached ? "loaded" : "built",
      source->name, (g_get_monotonic_time () - start) / 1000, options);
  return program;
}

cl_program
gst_cl_program_get (
    GstCLContext *context, const GstCLSource *source, const gchar *options, GError **error)
{
  g_autofree gchar *key = g_strconcat (source->digest, options, NULL);

  GST_OBJECT_LOCK (context);
  if (!context->programs)
    context->programs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_slot);
  Slot *slot = g_hash_table_lookup (context->programs, key);
  if (!slot) {
    slot = g_new0 (Slot, 1);
    g_mutex_init (&slot->building);
    g_hash_table_insert (context->programs, g_steal_pointer (&key), slot);
  }
  GST_OBJECT_UNLOCK (context);

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&slot->building);
  if (!slot->program)
    slot->program = load_or_compile (context, source, options, error);
  return slot->program;
}
