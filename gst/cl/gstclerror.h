/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCL's headers, and its status codes as GError. */
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <gst/cl/gstclprelude.h>

GST_CL_BEGIN_API

/* Returns whether @status is CL_SUCCESS; if not, sets @error to name @call and the status. */
gboolean gst_cl_check (cl_int status, const gchar *call, GError **error);

/* Calls an OpenCL function that returns its status. */
#define GST_CL_CALL(error, function, ...) gst_cl_check (function (__VA_ARGS__), #function, error)

/* Posts @error on @element's bus. */
void gst_cl_post_error (GstElement *element, const GError *error);

GST_CL_END_API
