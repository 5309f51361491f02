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

/* A work-item's block of the product fills the registers, and no more. */
#define GPU_ROWS 8
#define CPU_ROWS 6
#define GPU_LANES 4
#define CPU_LANES 16
#define WIDE_CPU_LANES 64 /* with registers of 16 floats, of which there are 32 */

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

static gint
get_lanes (const GstCLDevice *device)
{
  if (device->gpu_shapes)
    return GPU_LANES;
  return device->native_vectors && device->vector_words >= 16 ? WIDE_CPU_LANES : CPU_LANES;
}

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *name, gint rows)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/matmul.cl", name);

  gst_cl_kernel_define (kernel, "ROWS", rows);
  gst_cl_kernel_set_lanes (kernel, GPU_LANES, get_lanes (gst_cl_job_get_device (job)));
  return kernel;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLPlane *left = gst_cl_job_nth_input (job, 0)->planes;
  const GstCLPlane *right = gst_cl_job_nth_input (job, 1)->planes;
  const GstCLPlane *product = gst_cl_job_output (job)->planes;
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  gint rows = gpu ? GPU_ROWS : CPU_ROWS, lanes = get_lanes (gst_cl_job_get_device (job));
  gint strips = gst_cl_cover (right->width, lanes), depth = right->height;
  GstCLKernel *kernel;

  if (!gpu || right->width % lanes) {
    const GstCLPlane *packed = gpu
        ? gst_cl_job_scratch_plane (job, strips * lanes, depth, 1, GST_CL_F32)
        : gst_cl_job_scratch_plane (job, lanes * depth, strips, 1, GST_CL_F32);

    kernel = new_kernel (job, "pack", rows);
    gst_cl_kernel_add_input (kernel, right);
    gst_cl_kernel_add_output (kernel, packed);
    gst_cl_kernel_run_spans (kernel, right);
    right = packed;
  }

  kernel = new_kernel (job, "multiply", rows);
  gst_cl_kernel_add_input (kernel, left);
  gst_cl_kernel_add_input (kernel, right);
  gst_cl_kernel_add_output (kernel, product);
  gst_cl_kernel_add_float (kernel, settings->scale);
  if (gpu)
    gst_cl_kernel_set_group (kernel, 16, 8);
  gst_cl_kernel_set_tile (
      kernel, gst_cl_cover (CPU_CACHE, depth * lanes * (gint) sizeof (gfloat)), CPU_TILE_BLOCKS);
  gst_cl_kernel_run_cells (kernel, strips, gst_cl_cover (product->height, rows));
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
  .flags = GST_CL_SETS_SIZE,
  .min_inputs = 2,
  .max_inputs = 2,
  .describe_output = describe_output,
  .run = run,
};
