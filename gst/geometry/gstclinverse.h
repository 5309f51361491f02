/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows a function from output to input backwards, so that meta can move through it. */
#pragma once

#include <gst/cl/cl.h>

/* A GstCLMoveFunc whose data is the GstCLMove from output to input. Of several places that show a
 * point, it finds one. */
gboolean gst_cl_move_backwards (gconstpointer move, gdouble *x, gdouble *y);
