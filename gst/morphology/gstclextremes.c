/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclextremes.h"

#include <gst/ops/gstclwindow.h>

#define MAX_RECTANGLE 1023 /* what the iterations of a rectangle may add up to */
#define MAX_DIRECT_HEIGHT 21 /* a taller rectangle is worth a pass of its own for the columns */
#define MAX_SMALL_RADIUS 7 /* what a GPU keeps in registers */
#define MAX_GRADIENT_RADIUS 2 /* up to this, one pass for both extremes pays on any device */
#define MAX_ROWS_TOGETHER 4 /* so that a CPU does not read a line right after it wrote it */
#define BLOCK_ROWS 8
#define CPU_STRIP 2048 /* bytes, so that a window's rows stay in the nearest cache */
#define GPU_WORKSPACE 16384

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
  gint lines = MAX_ROWS_TOGETHER;

  if (gpu) {
    gint line = around <= 64 ? 512 : around <= 256 ? 1024 : around <= 1280 ? 4096 : 8192;

    lines = tiling.rows = MIN (GPU_WORKSPACE / 2 / line, MAX_ROWS_TOGETHER);
    tiling.columns = line - around;
    gst_cl_kernel_set_group (kernel, 256 / lines, lines);
  }
  tiling.workspace = (gsize) 2 * lines * (tiling.columns + around);
  gst_cl_kernel_add_table (kernel, steps->data, steps->len * sizeof (GstCLStep));
  gst_cl_kernel_add_int (kernel, (gint) steps->len);
  gst_cl_kernel_add_int (kernel, lines);
  gst_cl_kernel_add_int (kernel, margin);
  gst_cl_kernel_add_int (kernel, tiling.columns + around);
  gst_cl_run_tiles (job, kernel, planes, tiling);
}

/* For a symmetric @footprint. */
static void
run_small (GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint,
    gboolean minima, gboolean maxima)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "morphology/small.cl", "small_extremes");
  gint lanes = gst_cl_kernel_set_lanes (kernel, 8, 64);
  gint radius = footprint->right, reaches[MAX_SMALL_RADIUS + 1];
  GstCLWindow window = gst_cl_window_small (
      job, kernel, radius, lanes, radius <= 1 && planes->sources[0].channels > 1 ? 4 : BLOCK_ROWS);
  GstCLPlanes bordered = *planes;

  if (planes->border == GST_CL_BORDER_CONSTANT)
    bordered.border = GST_CL_BORDER_REPLICATE; /* the same: see simplify_border */
  for (gint i = 0; i <= radius; i++)
    reaches[i] = gst_cl_footprint_get_reach (footprint, i);
  gst_cl_kernel_define (kernel, "RADIUS", radius);
  gst_cl_kernel_define_list (kernel, "REACHES", reaches, radius + 1);
  gst_cl_kernel_define (kernel, "MINIMA", minima);
  gst_cl_kernel_define (kernel, "MAXIMA", maxima);
  gst_cl_kernel_add_int (kernel, gst_cl_format_get_spare_byte (gst_cl_job_get_output_format (job)));
  gst_cl_run_windows (job, kernel, &bordered, &window);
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

/* One pass with the whole of @footprint. */
static void
run_shape (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLFootprint *footprint, GstCLExtreme extreme)
{
  gint radius = footprint->right;

  if (gst_cl_job_get_device (job)->gpu_shapes && footprint->left == -radius && radius > 0 &&
      radius <= MAX_SMALL_RADIUS)
    run_small (job, planes, footprint, extreme == GST_CL_ERODE, extreme == GST_CL_DILATE);
  else
    run_rows (job, planes, footprint, extreme);
}

/* Returns a pass from the first of @planes to @target, which becomes the source of @planes. */
static GstCLPlanes
pass_through (GstCLPlanes *planes, const GstCLPlane *target)
{
  GstCLPlanes pass = gst_cl_planes_single (&planes->sources[0], target, planes->border);

  planes->sources[0] = *target;
  return pass;
}

/* The iterations of a rectangle are one larger rectangle. */
static void
run_rectangle (GstCLJob *job, GstCLPlanes *planes, const GstCLBrush *brush, GstCLExtreme extreme)
{
  gint size = (brush->kernel_size - 1) * brush->iterations + 1;
  gint start = -(brush->kernel_size / 2) * brush->iterations, end = start + size - 1;
  GstCLFootprint footprint = { GST_CL_SHAPE_RECT, start, end, start, end };

  if (size > MAX_RECTANGLE) {
    gst_cl_job_fail (job,
        "kernel-size and iterations make a rectangle of %d pixels; the limit is %d", size,
        MAX_RECTANGLE);
    return;
  }
  if (size > MAX_DIRECT_HEIGHT) {
    GstCLPlanes pass = pass_through (planes, new_plane_like (job, &planes->sources[0]));

    run_columns (job, &pass, &footprint, extreme);
    footprint.top = footprint.bottom = 0;
  }
  run_shape (job, planes, &footprint, extreme);
}

static void
run_iterations (GstCLJob *job, GstCLPlanes *planes, const GstCLBrush *brush, GstCLExtreme extreme)
{
  gint start = -(brush->kernel_size / 2), end = start + brush->kernel_size - 1;
  GstCLFootprint footprint = { brush->shape, start, end, start, end };
  const GstCLPlane *between[2] = { NULL };

  for (gint i = 0; i < brush->iterations - 1; i++) {
    if (!between[i % 2])
      between[i % 2] = new_plane_like (job, &planes->sources[0]);

    GstCLPlanes pass = pass_through (planes, between[i % 2]);
    run_shape (job, &pass, &footprint, extreme);
  }
  run_shape (job, planes, &footprint, extreme);
}

void
gst_cl_take_extremes (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLBrush *brush, GstCLExtreme extreme)
{
  GstCLPlanes rest = *planes;

  rest.border = simplify_border (brush);
  if (brush->shape == GST_CL_SHAPE_RECT)
    run_rectangle (job, &rest, brush, extreme);
  else
    run_iterations (job, &rest, brush, extreme);
}

gboolean
gst_cl_take_small_gradient (GstCLJob *job, const GstCLPlanes *planes, const GstCLBrush *brush)
{
  gint radius = brush->kernel_size / 2;
  GstCLFootprint footprint = { brush->shape, -radius, radius, -radius, radius };
  gboolean small =
      brush->kernel_size % 2 && radius <= MAX_GRADIENT_RADIUS && brush->iterations == 1;

  if (small)
    run_small (job, planes, &footprint, TRUE, TRUE);
  return small;
}

GstCLPlane
gst_cl_get_extremes (
    GstCLJob *job, const GstCLPlane *source, const GstCLBrush *brush, GstCLExtreme extreme)
{
  GstCLPlanes planes = gst_cl_planes_single (source, new_plane_like (job, source), brush->border);

  gst_cl_take_extremes (job, &planes, brush, extreme);
  return planes.targets[0];
}
