/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcldevice-private.h"

#include <CL/cl_ext.h>
#include <string.h>

#include "gstcldebug.h"

#define MAX_PLATFORMS 32
#define MAX_DEVICES 64
#define MAX_TEXT 1024
#define MAX_DIMENSIONS 16

G_DEFINE_BOXED_TYPE (GstCLDevice, gst_cl_device, gst_cl_device_copy, gst_cl_device_free)

GstCLDevice *
gst_cl_device_copy (const GstCLDevice *device)
{
  GstCLDevice *copy = g_memdup2 (device, sizeof *device);

  copy->name = g_strdup (device->name);
  copy->platform = g_strdup (device->platform);
  copy->driver = g_strdup (device->driver);
  return copy;
}

void
gst_cl_device_free (GstCLDevice *device)
{
  if (!device)
    return;
  g_free (device->name);
  g_free (device->platform);
  g_free (device->driver);
  g_free (device);
}

static GstCLDevice *
describe_device (cl_platform_id platform, cl_device_id id, GError **error)
{
  g_autoptr (GstCLDevice) device = g_new0 (GstCLDevice, 1);
  gchar name[MAX_TEXT], version[MAX_TEXT], driver[MAX_TEXT];
  gchar platform_name[MAX_TEXT], platform_version[MAX_TEXT];
  cl_bool available = FALSE, compiler = FALSE, unified = FALSE;
  gsize extent[MAX_DIMENSIONS] = { 0 };

#define DEVICE_INFO(key, value) \
  GST_CL_CALL (error, clGetDeviceInfo, id, key, sizeof (value), &(value), NULL)
#define PLATFORM_INFO(key, value) \
  GST_CL_CALL (error, clGetPlatformInfo, platform, key, sizeof (value), value, NULL)
  if (!(PLATFORM_INFO (CL_PLATFORM_NAME, platform_name) &&
          PLATFORM_INFO (CL_PLATFORM_VERSION, platform_version) &&
          DEVICE_INFO (CL_DEVICE_NAME, name) && DEVICE_INFO (CL_DEVICE_VERSION, version) &&
          DEVICE_INFO (CL_DRIVER_VERSION, driver) && DEVICE_INFO (CL_DEVICE_TYPE, device->type) &&
          DEVICE_INFO (CL_DEVICE_AVAILABLE, available) &&
          DEVICE_INFO (CL_DEVICE_COMPILER_AVAILABLE, compiler) &&
          DEVICE_INFO (CL_DEVICE_HOST_UNIFIED_MEMORY, unified) &&
          DEVICE_INFO (CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units) &&
          DEVICE_INFO (CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, device->vector_words) &&
          DEVICE_INFO (CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size) &&
          DEVICE_INFO (CL_DEVICE_MAX_WORK_ITEM_SIZES, extent) &&
          DEVICE_INFO (CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory) &&
          DEVICE_INFO (CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation)))
    return NULL;

  if (!available || !compiler || g_str_has_prefix (version, "OpenCL 1.0") ||
      g_str_has_prefix (version, "OpenCL 1.1")) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "%s (%s) is unavailable, has no compiler, or is older than OpenCL 1.2", name, version);
    return NULL;
  }

  gboolean is_nvidia = strstr (platform_name, "NVIDIA") != NULL;
  if (is_nvidia && !DEVICE_INFO (CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, device->nvidia_generation))
    return NULL;

  device->id = id;
  device->name = g_strdup (g_strstrip (name));
  device->platform = g_strdup (platform_name);
  device->driver = g_strjoin ("; ", platform_version, version, driver, NULL);
  device->max_group_extent[0] = extent[0];
  device->max_group_extent[1] = extent[1];
  device->gpu_shapes = device->type != CL_DEVICE_TYPE_CPU &&
      device->type != (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT);
  device->shared_memory = unified || !device->gpu_shapes;
  /* Mesa's emulated GPU cuts long loops short, and the CPU's shapes consist of those. */
  gboolean is_llvmpipe = g_str_has_prefix (name, "llvmpipe");
  device->gpu_shapes |= is_llvmpipe;
  device->garbles_arrays = is_llvmpipe; /* in Mesa 22.3 and 25.0 */
  device->spins = is_nvidia;
  device->keeps_programs = strstr (platform_version, "PoCL") != NULL;
  device->native_vectors = !device->gpu_shapes && strstr (platform_version, "PoCL");
  return g_steal_pointer (&device);
}

/* A platform or device that cannot be used must not hide the others: its fault goes to @faults. */
static void
list_platform (cl_platform_id platform, GPtrArray *devices, GString *faults)
{
  cl_device_id ids[MAX_DEVICES];
  cl_uint n_ids = 0;
  g_autoptr (GError) error = NULL;

  if (!GST_CL_CALL (
          &error, clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &n_ids)) {
    g_string_append_printf (faults, " %s.", error->message);
    return;
  }
  for (guint i = 0; i < MIN (n_ids, MAX_DEVICES); i++) {
    GstCLDevice *device = describe_device (platform, ids[i], &error);

    if (device)
      g_ptr_array_add (devices, device);
    else
      g_string_append_printf (faults, " %s.", error->message);
    g_clear_error (&error);
  }
}

GPtrArray *
gst_cl_device_list (GError **error)
{
  /* Some drivers set themselves up in the first query, and not in a thread-safe way. */
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autoptr (GPtrArray) devices =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_device_free);
  g_autoptr (GString) faults = g_string_new (NULL);
  g_autoptr (GError) fault = NULL;
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint n_platforms = 0;

  if (GST_CL_CALL (&fault, clGetPlatformIDs, MAX_PLATFORMS, platforms, &n_platforms)) {
    for (guint i = 0; i < MIN (n_platforms, MAX_PLATFORMS); i++)
      list_platform (platforms[i], devices, faults);
  } else {
    g_string_append_printf (faults, " %s.", fault->message);
  }

  if (devices->len == 0) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No OpenCL driver with a usable device was found. Install your GPU's OpenCL driver, or "
        "PoCL to run on the CPU (Debian and Ubuntu: pocl-opencl-icd).%s",
        faults->str);
    return NULL;
  }
  if (faults->len)
    GST_INFO ("passed over:%s", faults->str);
  return g_steal_pointer (&devices);
}

const gchar *
gst_cl_device_get_kind (const GstCLDevice *device)
{
  if (device->type & CL_DEVICE_TYPE_GPU)
    return "gpu";
  return device->type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

static gboolean
matches (const GstCLDevice *device, guint index, const gchar *selector)
{
  static const gchar *const types[] = { "gpu", "cpu", "accelerator", NULL };
  g_autofree gchar *wanted = g_ascii_strdown (selector, -1);
  g_autofree gchar *name = g_ascii_strdown (device->name, -1);
  g_autofree gchar *platform = g_ascii_strdown (device->platform, -1);
  guint64 number;

  /* Larger numbers are parts of names, such as "4090". */
  if (g_ascii_string_to_unsigned (wanted, 10, 0, MAX_DEVICES - 1, &number, NULL))
    return number == index;
  if (g_strv_contains (types, wanted))
    return g_str_equal (wanted, gst_cl_device_get_kind (device));
  return strstr (name, wanted) || strstr (platform, wanted);
}

/* Discrete GPUs, then integrated ones, then CPUs; within a kind, the most compute units. */
static guint64
rank (const GstCLDevice *device)
{
  guint64 kind = device->type & CL_DEVICE_TYPE_CPU ? 1 : 0;

  if (device->type & CL_DEVICE_TYPE_GPU)
    kind = device->shared_memory ? 2 : 3;
  return kind << 32 | device->compute_units;
}

static gboolean
apply_tuning (GstCLDevice *device, GError **error)
{
  const gchar *tuning = g_getenv ("GST_CL_TUNING");

  if (!tuning || !*tuning)
    return TRUE;
  if (!g_str_equal (tuning, "gpu") && !g_str_equal (tuning, "cpu")) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "GST_CL_TUNING is \"%s\", but must be gpu or cpu", tuning);
    return FALSE;
  }
  device->gpu_shapes = g_str_equal (tuning, "gpu");
  device->shared_memory = !device->gpu_shapes;
  device->spins |= device->gpu_shapes;
  device->native_vectors &= !device->gpu_shapes;
  return TRUE;
}

GstCLDevice *
gst_cl_device_new (cl_device_id id, GError **error)
{
  cl_platform_id platform;

  if (!GST_CL_CALL (
          error, clGetDeviceInfo, id, CL_DEVICE_PLATFORM, sizeof (cl_platform_id), &platform, NULL))
    return NULL;

  g_autoptr (GstCLDevice) device = describe_device (platform, id, error);
  return device && apply_tuning (device, error) ? g_steal_pointer (&device) : NULL;
}

GstCLDevice *
gst_cl_device_select (const gchar *selector, GError **error)
{
  g_autoptr (GPtrArray) devices = gst_cl_device_list (error);
  g_autoptr (GString) present = g_string_new (NULL);
  gint best = -1;

  if (!devices)
    return NULL;

  for (guint i = 0; i < devices->len; i++) {
    const GstCLDevice *device = devices->pdata[i];

    g_string_append_printf (present, "\n  %u: %s (%s, %s)", i, device->name,
        gst_cl_device_get_kind (device), device->platform);
    if (matches (device, i, selector ? selector : "") &&
        (best < 0 || rank (device) > rank (devices->pdata[best])))
      best = (gint) i;
  }
  if (best < 0) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No OpenCL device matches \"%s\". These are present:%s", selector, present->str);
    return NULL;
  }

  g_autoptr (GstCLDevice) device = g_ptr_array_steal_index (devices, best);
  return apply_tuning (device, error) ? g_steal_pointer (&device) : NULL;
}
