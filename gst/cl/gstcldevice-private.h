/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstcldevice.h"

/* Describes a device that the application has chosen, which may be a sub-device. */
GstCLDevice *gst_cl_device_new (cl_device_id id, GError **error);
