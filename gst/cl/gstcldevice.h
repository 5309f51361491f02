/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding and choosing an OpenCL device. */
#pragma once

#include <gst/cl/gstclerror.h>

G_BEGIN_DECLS

/* What the library knows about a device. Immutable, so safe to read from any thread. */
typedef struct {
  cl_device_id id;
  cl_device_type type;
  gchar *name;
  gchar *platform; /* the platform's name */
  gchar *driver; /* platform, device and driver versions: whatever a built program depends on */

  guint compute_units;
  gsize max_group_size; /* work-items in a group */
  gsize max_group_extent[2]; /* and along x and y */
  guint64 local_memory; /* bytes */
  guint64 max_allocation; /* bytes */

  /* These follow the kind of device, unless GST_CL_TUNING forces the other kind's. */
  gboolean gpu_shapes; /* many small work-items, rather than few that loop over wide vectors */
  gboolean shared_memory; /* frames are mapped, rather than copied */
  gboolean spins; /* the driver keeps a core busy while it waits */
  gboolean native_vectors; /* the compiler is Clang with a CPU back end: see kernels/vector.h */
} GstCLDevice;

/* Lists the usable devices of all platforms, as GstCLDevice. Fails if there is none. */
GPtrArray *gst_cl_device_list (GError **error);

/* Picks the device that @selector names: an index in the list, "gpu", "cpu", "accelerator", or a
 * part of its own or its platform's name. Among several, and for NULL or "", picks the fastest. */
GstCLDevice *gst_cl_device_select (const gchar *selector, GError **error);

void gst_cl_device_free (GstCLDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLDevice, gst_cl_device_free)

G_END_DECLS
