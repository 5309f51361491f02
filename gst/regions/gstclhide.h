/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Hiding areas of a job's frame. Only one mean colour is kept for each cell of a coarse grid, so
 * unlike with a Gaussian blur there is no detail left to sharpen, and strength costs nothing. */
#pragma once

#include <gst/cl/gstcljob.h>

typedef struct {
  GstVideoRectangle box; /* may reach outside the frame */
  gdouble cell_size; /* pixels */
} GstCLHiddenArea;

/* Builds the kernels, so that the first frame with an area does not stall. */
void gst_cl_hide_prepare (GstCLJob *job);

/* Paints @areas, of GstCLHiddenArea, on the job's canvas as a smooth blend of their cells or as the
 * cells themselves. Where areas overlap, the coarsest shows. Sorts @areas. */
void gst_cl_hide (GstCLJob *job, GArray *areas, gboolean smooth);
