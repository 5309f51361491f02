/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/cl/cl.h>

#include "elements.h"

#define DECLARE(name) extern const GstCLElementInfo gst_cl_##name;
#define ADDRESS(name) &gst_cl_##name,

ELEMENTS (DECLARE)

static gboolean
plugin_init (GstPlugin *plugin)
{
  static const GstCLElementInfo *const elements[] = { ELEMENTS (ADDRESS) };

  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    if (!gst_cl_element_register (plugin, elements[i]))
      return FALSE;
  }
  return TRUE;
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, clvision,
    "OpenCL image processing and face detection", plugin_init, VERSION, "LGPL", PACKAGE, PACKAGE)
