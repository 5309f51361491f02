/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clmatmul
 *
 * Multiplies the matrix on the first input by that on the second. Both have one channel, and the
 * first is as wide as the second is high. A vector is a matrix of one row or one column. Put
 * clscalar in front of an input to use a picture.
 *
 * gst-launch-1.0 videotestsrc ! video/x-raw,format=GRAY8 ! clscalar operation=divide value=255 !
 * tee name=t ! queue ! clmatmul name=m ! clscalar ! videoconvert ! autovideosink t. ! queue !
 * cltranspose ! m.
 */
#include "gstclfit.h"

#define GPU_LANES 4

/* How a GPU's work-group makes a tile: see the kernel. */
typedef struct {
  gint columns, rows, across, down, depth;
  gint speed; /* of a unit that is kept busy, in percent of the best */
} Shape;

/* Large tiles load less for each sum. The last fits any device. */
static const Shape shapes[] = {
  { 16, 16, 2, 2, 16, 100 },
  { 16, 16, 1, 2, 16, 77 },
  { 16, 16, 1, 1, 16, 62 },
  { 8, 8, 1, 1, 32, 45 },
  { 4, 2, 1, 1, 4, 1 },
};

/* A block of the product fills a CPU's registers: 16 of 8 floats, or 32 of 16. */
#define CPU_ROWS 6
#define CPU_LANES 16
#define WIDE_CPU_LANES 64

/* A CPU goes down the product a few blocks wide, so that their part of the right matrix stays in
 * its second-level cache. */
#define CPU_CACHE (256 << 10)
#define CPU_TILE_BLOCKS 16

typedef struct {
  gdouble scale;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (Settings, scale, "Factor for the product", -G_MAXFLOAT, G_MAXFLOAT, 1),
  { NULL },
};

static void
add_operands (GstCLKernel *kernel, GstCLJob *job, const GstCLPlane *right)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  gst_cl_kernel_add_input (kernel, gst_cl_job_nth_input (job, 0)->planes);
  gst_cl_kernel_add_input (kernel, right);
  gst_cl_kernel_add_output (kernel, gst_cl_job_output (job)->planes);
  gst_cl_kernel_add_float (kernel, settings->scale);
}

static gboolean
fits (const Shape *shape, const GstCLDevice *device, gsize max_items)
{
  gsize vectors = shape->columns * shape->across + shape->rows * shape->down + 1;

  return (gsize) shape->columns * shape->rows <= max_items &&
      2 * sizeof (cl_float4) * vectors * shape->depth <= device->local_memory;
}

/* The time that the busiest compute unit takes, for comparison with other shapes. */
static gdouble
estimate (const Shape *shape, const GstCLDevice *device, const GstCLFormat *product)
{
  gint width = GPU_LANES * shape->columns * shape->across;
  gint height = GPU_LANES * shape->rows * shape->down;
  gint tiles = gst_cl_cover (product->width, width) * gst_cl_cover (product->height, height);

  return (gdouble) gst_cl_cover (tiles, (gint) device->compute_units) * width * height /
      shape->speed;
}

/* NULL if none fits. */
static const Shape *
choose_shape (const GstCLDevice *device, const GstCLFormat *product, gsize max_items)
{
  const Shape *best = NULL;

  for (const Shape *shape = shapes; shape < shapes + G_N_ELEMENTS (shapes); shape++) {
    if (fits (shape, device, max_items) &&
        (!best || estimate (shape, device, product) < estimate (best, device, product)))
      best = shape;
  }
  return best;
}

static gboolean
try_shape (GstCLJob *job, const GstCLPlane *right, const Shape *shape)
{
  const GstCLFormat *product = gst_cl_job_get_output_format (job);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/matmul-tiles.cl", "multiply");

  gst_cl_kernel_define (kernel, "COLUMNS", shape->columns);
  gst_cl_kernel_define (kernel, "ROWS", shape->rows);
  gst_cl_kernel_define (kernel, "ACROSS", shape->across);
  gst_cl_kernel_define (kernel, "DOWN", shape->down);
  gst_cl_kernel_define (kernel, "DEPTH", shape->depth);
  add_operands (kernel, job, right);
  gst_cl_kernel_set_group (kernel, shape->columns * shape->rows, 1);
  return gst_cl_kernel_try_groups (kernel,
      gst_cl_cover (product->width, GPU_LANES * shape->columns * shape->across),
      gst_cl_cover (product->height, GPU_LANES * shape->rows * shape->down));
}

static void
multiply_in_tiles (GstCLJob *job, const GstCLPlane *right)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gsize max_items = MIN (device->max_group_size, device->max_group_extent[0]);
  const Shape *shape;

  while ((shape = choose_shape (device, gst_cl_job_get_output_format (job), max_items))) {
    if (try_shape (job, right, shape))
      return;
    max_items = (gsize) shape->columns * shape->rows - 1;
  }
  gst_cl_job_fail (job, "The device's work-groups are too small");
}

static GstCLKernel *
new_strip_kernel (GstCLJob *job, const gchar *name, gint *lanes)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/matmul-strips.cl", name);
  gboolean wide = gst_cl_job_get_device (job)->vector_words >= 16;

  gst_cl_kernel_define (kernel, "ROWS", CPU_ROWS);
  *lanes = gst_cl_kernel_set_lanes (kernel, GPU_LANES, wide ? WIDE_CPU_LANES : CPU_LANES);
  return kernel;
}

static void
multiply_in_strips (GstCLJob *job, const GstCLPlane *right)
{
  gint height = gst_cl_job_get_output_format (job)->height, lanes;
  GstCLKernel *kernel = new_strip_kernel (job, "pack", &lanes);
  const GstCLPlane *strips = gst_cl_job_scratch_plane (
      job, lanes * right->height, gst_cl_cover (right->width, lanes), 1, GST_CL_F32);

  gst_cl_kernel_add_input (kernel, right);
  gst_cl_kernel_add_output (kernel, strips);
  gst_cl_kernel_run_spans (kernel, right);

  kernel = new_strip_kernel (job, "multiply", &lanes);
  add_operands (kernel, job, strips);
  gst_cl_kernel_set_tile (kernel, gst_cl_cover (CPU_CACHE, strips->stride), CPU_TILE_BLOCKS);
  gst_cl_kernel_run_cells (kernel, strips->height, gst_cl_cover (height, CPU_ROWS));
}

static void
run (GstCLJob *job)
{
  const GstCLPlane *right = gst_cl_job_nth_input (job, 1)->planes;

  if (gst_cl_job_get_device (job)->gpu_shapes)
    multiply_in_tiles (job, right);
  else
    multiply_in_strips (job, right);
}

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  if (inputs[0].channels != 1 || inputs[1].channels != 1)
    return gst_cl_refuse_inputs (inputs, 1, "Each matrix must have one channel", error);
  if (inputs[0].width != inputs[1].height)
    return gst_cl_refuse_inputs (
        inputs, 1, "The first matrix must be as wide as the second is high", error);
  output->width = inputs[1].width;
  return TRUE;
}

const GstCLElementInfo gst_cl_matmul = {
  .name = "clmatmul",
  .title = "Matrix product",
  .klass = "Filter/Editor/Video",
  .description = "Multiplies two matrices",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .takes = GST_CL_MATRICES,
  .gives = GST_CL_MATRICES,
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .min_inputs = 2,
  .max_inputs = 2,
  .describe_output = describe_output,
  .run = run,
};
