/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcldebug.h"

static GstDebugCategory *general, *profile;

static void
register_categories (void)
{
  static gsize done;

  if (g_once_init_enter (&done)) {
    GST_DEBUG_CATEGORY_INIT (general, "clvision", 0, "OpenCL devices, programs and elements");
    GST_DEBUG_CATEGORY_INIT (profile, "clprofile", 0, "OpenCL transfers and kernel times");
    g_once_init_leave (&done, 1);
  }
}

GstDebugCategory *
gst_cl_debug_category (void)
{
  register_categories ();
  return general;
}

GstDebugCategory *
gst_cl_profile_category (void)
{
  register_categories ();
  return profile;
}
