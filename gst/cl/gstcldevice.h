/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding and choosing an OpenCL device. */
#pragma once

#include <gst/cl/gstclerror.h>

GST_CL_BEGIN_API

/**
 * GstCLDevice:
 * @id: (type gpointer): OpenCL's handle
 * @type: (type guint64): OpenCL's CL_DEVICE_TYPE
 *
 * What the library knows about a device. Immutable, so safe to read from any thread.
 */
typedef struct {
  cl_device_id id;
  cl_device_type type;
  gchar *name;
  gchar *platform; /* the platform's name */
  gchar *driver; /* platform, device and driver versions: whatever a built program depends on */

  guint compute_units;
  guint vector_words; /* of 32 bits, in a register */
  gsize max_group_size; /* work-items in a group */
  gsize max_group_extent[2]; /* and along x and y */
  guint64 local_memory; /* bytes */
  guint64 max_allocation; /* bytes */
  gboolean keeps_programs; /* the driver has a cache on disk, and exports a program only slowly */

  /* These follow the kind of device, unless GST_CL_TUNING forces the other kind's. */
  gboolean gpu_shapes; /* many small work-items, rather than few that loop over wide vectors */
  gboolean shared_memory; /* frames are mapped, rather than copied */
  gboolean spins; /* the driver keeps a core busy while it waits */
  gboolean native_vectors; /* the compiler is Clang with a CPU back end: see kernels/vector.h */

  guint nvidia_generation; /* the major compute capability, or 0 if the driver is not NVIDIA's */
  gboolean garbles_arrays; /* the driver can mix up private arrays that it leaves in memory */
} GstCLDevice;

#define GST_TYPE_CL_DEVICE (gst_cl_device_get_type ())
GType gst_cl_device_get_type (void);

/**
 * gst_cl_device_list:
 * @error: what to install, if there is no device
 *
 * Returns: (transfer container) (element-type GstCLDevice): the usable devices of all platforms
 */
GPtrArray *gst_cl_device_list (GError **error);

/**
 * gst_cl_device_select:
 * @selector: (nullable): an index in the list, a kind, or a part of a device's or platform's name
 * @error: which devices there are, if none matches
 *
 * Returns: (transfer full): the fastest device that matches, or for %NULL or "" the fastest of all
 */
GstCLDevice *gst_cl_device_select (const gchar *selector, GError **error);

/* "gpu", "cpu" or "accelerator". */
const gchar *gst_cl_device_get_kind (const GstCLDevice *device);

GstCLDevice *gst_cl_device_copy (const GstCLDevice *device);
void gst_cl_device_free (GstCLDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLDevice, gst_cl_device_free)

GST_CL_END_API
