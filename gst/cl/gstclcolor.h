/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic between colour models. Private to the library. */
#pragma once

#include "gstclformat.h"

/* Component i of the result is m[i][0..2] times the three components, plus m[i][3]. Components are
 * R, G, B or Y, U, V, in 8-bit levels; grey has only the first. */
typedef struct {
  gdouble m[3][4];
} GstCLColorMatrix;

GstCLColorMatrix gst_cl_color_matrix (const GstCLFormat *from, const GstCLFormat *to);
