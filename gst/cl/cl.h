/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gst-clvision library: see docs/embedding.md. */
#pragma once

#include <gst/cl/gstclbuffer.h>
#include <gst/cl/gstclconvert.h>
#include <gst/cl/gstclelement.h>
#include <gst/cl/gstclfile.h>
#include <gst/cl/gstclmemory.h>
#include <gst/cl/gstclresultmeta.h>
