/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One launch of a kernel: name it, give its build-time constants and then its arguments in order,
 * and run it, which also ends the GstCLKernel. Errors go to the job.
 *
 * Each set of constants is a program of its own, built on first use: keep values that users
 * animate out of them. kernels/vector.h lists the constants that every program gets. */
#pragma once

#include <gst/cl/gstcljob.h>
#include <gst/cl/gstclsource.h>

GST_CL_BEGIN_API

typedef struct _GstCLKernel GstCLKernel;

/* @file is a path under kernels/. */
GstCLKernel *gst_cl_kernel_new (GstCLJob *job, const gchar *file, const gchar *name);
GstCLKernel *gst_cl_kernel_new_from_source (
    GstCLJob *job, const GstCLSource *source, const gchar *name);

/* Constants are numbers, so no text can reach the build options. A list is separated by commas. */
void gst_cl_kernel_define (GstCLKernel *self, const gchar *name, gint value);
void gst_cl_kernel_define_list (
    GstCLKernel *self, const gchar *name, const gint *values, guint n_values);

/* Chooses LANES for each kind of device, in place of 4 and 16, and returns the one that applies.
 * Each is a power of two; 1, which makes the vectors scalars, is for the GPU only. More than 16 (up
 * to 64) is granted only with native vectors. */
gint gst_cl_kernel_set_lanes (GstCLKernel *self, gint gpu, gint cpu);

/* Arguments. A plane is INPUT (name) or OUTPUT (name) in the kernel; an output may also be read.
 * Give NULL for one that the kernel does not touch, since each buffer slows the launch. */
void gst_cl_kernel_add_input (GstCLKernel *self, const GstCLPlane *plane);
void gst_cl_kernel_add_output (GstCLKernel *self, const GstCLPlane *plane);
void gst_cl_kernel_add_read (GstCLKernel *self, GstCLStorage *storage);
void gst_cl_kernel_add_write (GstCLKernel *self, GstCLStorage *storage);
void gst_cl_kernel_add_table (GstCLKernel *self, gconstpointer data, gsize size);
void gst_cl_kernel_add_local (GstCLKernel *self, gsize size);
void gst_cl_kernel_add_int (GstCLKernel *self, gint value);
void gst_cl_kernel_add_float (GstCLKernel *self, gdouble value);
void gst_cl_kernel_add_value (
    GstCLKernel *self, gconstpointer value, gsize size); /* up to 64 bytes */

/* For a plane whose picture's @first plane is an argument too. It mostly lies in the same
 * buffer, and then gets none of its own: the kernel opens it with OPEN_BESIDE. */
void gst_cl_kernel_add_input_beside (
    GstCLKernel *self, const GstCLPlane *plane, const GstCLPlane *first);
void gst_cl_kernel_add_output_beside (
    GstCLKernel *self, const GstCLPlane *plane, const GstCLPlane *first);

/* Asks for work-groups of this shape, in powers of two. Each side is halved as often as the device
 * and the kernel need, so kernels use get_local_size. The default is 32x8 on a GPU, 1x1 on a CPU.
 */
void gst_cl_kernel_set_group (GstCLKernel *self, gint width, gint height);

/* Runs at least @columns x @rows work-items: each count is rounded up to whole groups. */
void gst_cl_kernel_run (GstCLKernel *self, gint columns, gint rows);

/* Runs exactly @columns x @rows work-groups. */
void gst_cl_kernel_run_groups (GstCLKernel *self, gint columns, gint rows);

/* The same for groups that cannot be halved. A driver may allow a kernel less than the device has:
 * then nothing runs, and the result is FALSE. */
gboolean gst_cl_kernel_try_groups (GstCLKernel *self, gint columns, gint rows);

/* Runs exactly @columns x @rows work-items, in groups that the driver chooses. */
void gst_cl_kernel_run_items (GstCLKernel *self, gint columns, gint rows);

/* Runs a kernel that has FOR_EACH_CELL (x, y, columns, rows). On a GPU a work-item takes one cell.
 * On a CPU it takes a band of rows, or a tile of about the size that was set. */
void gst_cl_kernel_set_tile (GstCLKernel *self, gint columns, gint rows);
void gst_cl_kernel_run_cells (GstCLKernel *self, gint columns, gint rows);

/* Runs a kernel that has FOR_EACH_SPAN (x, y, plane): a cell for each LANES values of a row. */
void gst_cl_kernel_run_spans (GstCLKernel *self, const GstCLPlane *plane);

/* Only builds the program, so that a later frame will not stall for it. */
void gst_cl_kernel_prepare (GstCLKernel *self);

/* Builds the program alone, so the kernel's name may be NULL. The result belongs to the context,
 * and is NULL once the job has failed. */
cl_program gst_cl_kernel_build_program (GstCLKernel *self);

/* The number of @step that it takes to cover @size. */
static inline gint
gst_cl_cover (gint size, gint step)
{
  return (size + step - 1) / step;
}

GST_CL_END_API
