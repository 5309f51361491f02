/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every public header starts with. */
#pragma once

#include <gst/gst.h>

/* The library exports what is declared between these two, and nothing else. */
#define GST_CL_BEGIN_API G_BEGIN_DECLS _Pragma ("GCC visibility push(default)")
#define GST_CL_END_API _Pragma ("GCC visibility pop") G_END_DECLS
