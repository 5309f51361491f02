/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Kernels that start by copying the source around their tile: see kernels/ops/window.h. */
#pragma once

#include "gstcltiles.h"

G_BEGIN_DECLS

/* All but y_radius is part of the program. */
typedef struct {
  gint columns, rows; /* of a tile: a multiple of LANES, and one of block_rows */
  gint block_rows; /* ROWS in the kernel */
  gint max_x_radius, y_radius; /* pixels of the source */
  gdouble source_scale; /* the source's pixels for one of the target's; 0 is as 1 */
  gboolean floats; /* a CPU keeps the copy as floats; a GPU converts as it reads */
  gsize extra; /* bytes of workspace after the copy */
} GstCLWindow;

/* The usual shape on a GPU, where each work-item makes one block of @lanes values by @rows. Sets
 * the kernel's group, and leaves the radii 0. */
GstCLWindow gst_cl_window_of_blocks (GstCLKernel *kernel, gint lanes, gint rows);

/* For a small window of @radius on any device: such blocks on a GPU, and wide tiles on a CPU. */
GstCLWindow gst_cl_window_small (
    GstCLJob *job, GstCLKernel *kernel, gint radius, gint lanes, gint gpu_rows);

/* The rows of its blocks on a CPU. */
#define GST_CL_CPU_BLOCK_ROWS 4

/* Gives the kernel the window's constants, and returns the tiles to run it in. */
GstCLTiling gst_cl_window_define (const GstCLWindow *window, GstCLJob *job, GstCLKernel *kernel);

/* Does that, adds the kernel's last arguments, TILES, and runs it. */
void gst_cl_run_windows (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, const GstCLWindow *window);

G_END_DECLS
