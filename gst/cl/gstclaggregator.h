/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of elements with several inputs. Private to the library. */
#pragma once

#include "gstclelement.h"

/* Registers a type called @name that runs @info. */
GType gst_cl_aggregator_define (const gchar *name, const GstCLElementInfo *info);
