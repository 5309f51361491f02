/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The debug categories. Private to the library and the plugin. */
#pragma once

#include <gst/gst.h>

/* "clvision": devices, contexts, builds and negotiation. */
GstDebugCategory *gst_cl_debug_category (void);

/* "clprofile": every transfer, and every kernel with its time on the device. */
GstDebugCategory *gst_cl_profile_category (void);

#undef GST_CAT_DEFAULT
#define GST_CAT_DEFAULT gst_cl_debug_category ()
