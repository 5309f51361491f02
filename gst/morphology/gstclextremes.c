/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclextremes.h"

#define MAX_RECTANGLE 1023 /* what the iterations of a rectangle may add up to */
#define MAX_DIRECT_HEIGHT 21 /* a taller rectangle is worth a pass of its own for the columns */
#define MAX_SMALL_RADIUS 4 /* what a GPU keeps in registers */
#define BLOCK_ROWS 8
#define CPU_STRIP 2048 /* bytes, so that a window's rows stay in the nearest cache */
#define GPU_WORKSPACE 16384

typedef void (*Pass) (GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint,
    GstCLExtreme extreme);

static const GstCLPlane *
new_plane_like (GstCLJob *job, const GstCLPlane *plane)
{
  return gst_cl_job_scratch_plane (job, plane->width, plane->height, plane->channels, GST_CL_U8);
}

static GstCLKernel *
new_kernel (
    GstCLJob *job, const gchar *file, const gchar *name, GstCLBorder border, GstCLExtreme extreme)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, file, name);

  gst_cl_kernel_define (kernel, "BORDERED", border != GST_CL_BORDER_CONSTANT);
  gst_cl_kernel_add_int (kernel, extreme);
  return kernel;
}

static void
run_rows (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint, GstCLExtreme extreme)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  GstCLKernel *kernel =
      new_kernel (job, "morphology/rows.cl", "dilate_rows", planes->border, extreme);
  gint lanes = gst_cl_kernel_set_lanes (kernel, 4, 64);
  g_autoptr (GArray) steps = gst_cl_plan_steps (footprint, planes->sources[0].channels, lanes);
  const GstCLStep *first = &g_array_index (steps, GstCLStep, 0);
  gint margin = first->before + lanes,
       around = margin + GST_ROUND_UP_N (first->after, lanes) + 2 * lanes;
  gint length = gst_cl_planes_get_row_length (planes);
  gint strips = gst_cl_cover (length, MAX (CPU_STRIP, 8 * around));
  GstCLTiling tiling = { GST_ROUND_UP_N (gst_cl_cover (length, strips), lanes), 64 };
  gint lines = 1;

  if (gpu) {
    gint line = around <= 64 ? 512 : around <= 256 ? 1024 : around <= 1280 ? 4096 : 8192;

    lines = tiling.rows = MIN (GPU_WORKSPACE / 2 / line, 4);
    tiling.columns = line - around;
    gst_cl_kernel_set_group (kernel, 256 / lines, lines);
  }
  tiling.workspace = (gsize) 2 * lines * (tiling.columns + around);
  gst_cl_kernel_add_table (kernel, steps->data, steps->len * sizeof (GstCLStep));
  gst_cl_kernel_add_int (kernel, (gint) steps->len);
  gst_cl_kernel_add_int (kernel, margin);
  gst_cl_kernel_add_int (kernel, tiling.columns + around);
  gst_cl_run_tiles (job, kernel, planes, tiling);
}

static void
run_small (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint, GstCLExtreme extreme)
{
  GstCLKernel *kernel =
      new_kernel (job, "morphology/small.cl", "dilate_small", planes->border, extreme);
  gint radius = footprint->right, reaches[MAX_SMALL_RADIUS + 1];

  for (gint i = 0; i <= radius; i++)
    reaches[i] = gst_cl_footprint_get_reach (footprint, i);
  gst_cl_kernel_define (kernel, "RADIUS", radius);
  gst_cl_kernel_define_list (kernel, "REACHES", reaches, radius + 1);
  gst_cl_kernel_define (kernel, "CHANNELS", planes->sources[0].channels);
  gst_cl_kernel_define (kernel, "ROWS", BLOCK_ROWS);
  gst_cl_kernel_set_group (kernel, 32, 4);
  gst_cl_run_tiles (job, kernel, planes, (GstCLTiling){ 128, 4 * BLOCK_ROWS });
}

static void
run_columns (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint, GstCLExtreme extreme)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  GstCLKernel *kernel =
      new_kernel (job, "morphology/columns.cl", "dilate_columns", planes->border, extreme);
  gint height = footprint->bottom - footprint->top + 1;
  GstCLTiling tiling = { gpu ? 64 : 512, gpu ? 128 : 576 };

  tiling.workspace = (gsize) tiling.columns * ((tiling.rows + height) / BLOCK_ROWS);
  gst_cl_kernel_set_lanes (kernel, 4, 64);
  gst_cl_kernel_define (kernel, "BLOCK", BLOCK_ROWS);
  if (gpu)
    gst_cl_kernel_set_group (kernel, 16, 16);
  gst_cl_kernel_add_int (kernel, footprint->top);
  gst_cl_kernel_add_int (kernel, height);
  gst_cl_kernel_add_int (kernel, tiling.columns);
  gst_cl_run_tiles (job, kernel, planes, tiling);
}

/* Beyond its edges a mirrored or stretched picture only repeats values that are nearer to the
 * centre of a symmetric shape, so it gives the same as no border. */
static GstCLBorder
simplify_border (const GstCLBrush *brush)
{
  gboolean symmetric = brush->kernel_size % 2 == 1;

  return symmetric && brush->border != GST_CL_BORDER_WRAP ? GST_CL_BORDER_CONSTANT : brush->border;
}

void
gst_cl_take_extremes (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLBrush *brush, GstCLExtreme extreme)
{
  /* The iterations of a rectangle are one larger rectangle. */
  gboolean rectangle = brush->shape == GST_CL_SHAPE_RECT;
  gint merged = rectangle ? brush->iterations : 1, size = (brush->kernel_size - 1) * merged + 1;
  gint start = -(brush->kernel_size / 2) * merged, end = start + size - 1;
  GstCLFootprint footprint = { brush->shape, start, end, start, end };
  GstCLPlanes last = *planes;
  const GstCLPlane *between[2] = { NULL };

  if (size > MAX_RECTANGLE) {
    gst_cl_job_fail (job,
        "kernel-size and iterations make a rectangle of %d pixels; the limit is %d", size,
        MAX_RECTANGLE);
    return;
  }

  gboolean tall = rectangle && size > MAX_DIRECT_HEIGHT;
  last.border = simplify_border (brush);

  gboolean small = gst_cl_job_get_device (job)->gpu_shapes &&
      last.border == GST_CL_BORDER_CONSTANT && start == -end && end > 0 && end <= MAX_SMALL_RADIUS;
  Pass run_shape = small ? run_small : run_rows;
  for (gint i = 0; i < (rectangle ? tall : brush->iterations - 1); i++) {
    if (!between[i % 2])
      between[i % 2] = new_plane_like (job, &last.sources[0]);

    GstCLPlanes pass = gst_cl_planes_single (&last.sources[0], between[i % 2], last.border);
    (tall ? run_columns : run_shape) (job, &pass, &footprint, extreme);
    last.sources[0] = pass.targets[0];
  }
  if (tall)
    footprint.top = footprint.bottom = 0;
  run_shape (job, &last, &footprint, extreme);
}

GstCLPlane
gst_cl_get_extremes (
    GstCLJob *job, const GstCLPlane *source, const GstCLBrush *brush, GstCLExtreme extreme)
{
  GstCLPlanes planes = gst_cl_planes_single (source, new_plane_like (job, source), brush->border);

  gst_cl_take_extremes (job, &planes, brush, extreme);
  return planes.targets[0];
}
