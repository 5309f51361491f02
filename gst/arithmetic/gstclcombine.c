/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcombine
 *
 * Combines two pictures or two matrices of one size, value by value. The output has the first
 * input's format, alpha and meta; a second picture is converted to that format.
 *
 * Results in a picture are rounded and saturated. In YUV, add, subtract and absdiff work on the
 * planes and take chroma as a signed number; the other operations go through RGB. Dividing by zero
 * gives 0 in a picture, and infinity or NaN in a matrix. docs/matrices.md says how frames pair up.
 *
 * gst-launch-1.0 videotestsrc ! c.sink_0 videotestsrc pattern=ball ! c.sink_1 clcombine name=c !
 * videoconvert ! autovideosink
 */
#include "gstclfit.h"
#include "gstcloperation.h"
#include "gstclpasses.h"

typedef GstCLOperation GstCLCombineOperation;

static GType gst_cl_combine_operation_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLCombineOperation, gst_cl_combine_operation,
    G_DEFINE_ENUM_VALUE (GST_CL_ADD, "add"), G_DEFINE_ENUM_VALUE (GST_CL_SUBTRACT, "subtract"),
    G_DEFINE_ENUM_VALUE (GST_CL_ABSDIFF, "absdiff"),
    G_DEFINE_ENUM_VALUE (GST_CL_MULTIPLY, "multiply"),
    G_DEFINE_ENUM_VALUE (GST_CL_DIVIDE, "divide"), G_DEFINE_ENUM_VALUE (GST_CL_MIN, "min"),
    G_DEFINE_ENUM_VALUE (GST_CL_MAX, "max"))

typedef struct {
  GstCLCombineOperation operation;
  gdouble scale;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, operation, "What to do with each pair of values",
      gst_cl_combine_operation_get_type, GST_CL_ADD),
  GST_CL_DOUBLE (
      Settings, scale, "Factor for the result of multiply and divide", -G_MAXFLOAT, G_MAXFLOAT, 1),
  { NULL },
};

static GstCLKernel *
new_kernel (GstCLJob *job, const GstCLFormat *format, const GstCLPlane *planes)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/combine.cl", "combine");

  gst_cl_kernel_define (kernel, "OPERATION", settings->operation);
  gst_cl_kernel_define (kernel, "REAL", gst_cl_format_is_matrix (format));
  gst_cl_kernel_define (kernel, "YUV", gst_cl_format_is_yuv (format));
  if (!gst_cl_format_is_matrix (format))
    gst_cl_kernel_set_lanes (kernel, settings->operation == GST_CL_DIVIDE ? 16 : 8, 64);
  gst_cl_kernel_add_input (kernel, &planes[0]);
  gst_cl_kernel_add_input (kernel, &planes[1]);
  gst_cl_kernel_add_output (kernel, &planes[2]);
  gst_cl_kernel_add_float (kernel, settings->scale);
  return kernel;
}

static void
combine_pictures (GstCLJob *job, const GstCLImage *first, const GstCLImage *second)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLFormat format = first->format;

  if (gst_cl_format_is_yuv (&format) && settings->operation != GST_CL_ADD &&
      settings->operation != GST_CL_SUBTRACT && settings->operation != GST_CL_ABSDIFF)
    format = gst_cl_format_with_video (&format, GST_VIDEO_FORMAT_RGBx);

  first = gst_cl_job_image_as (job, first, &format);
  second = gst_cl_job_image_as (job, second, &format);

  const GstCLImage *images[] = { first, second, gst_cl_job_output_as (job, &format) };
  GstCLPass passes[GST_CL_MAX_PLANES];
  gint n_passes = gst_cl_plan_passes (images, G_N_ELEMENTS (images), passes);

  for (const GstCLPass *pass = passes; pass < passes + n_passes; pass++) {
    GstCLKernel *kernel = new_kernel (job, &format, pass->planes);

    gst_cl_kernel_add_int (kernel, (gint) pass->special_bytes);
    gst_cl_kernel_add_int (kernel, pass->special_row);
    gst_cl_kernel_run_spans (kernel, &pass->planes[2]);
  }
}

static void
run (GstCLJob *job)
{
  const GstCLImage *first = gst_cl_job_nth_input (job, 0), *second = gst_cl_job_nth_input (job, 1);

  if (gst_cl_format_is_matrix (&first->format)) {
    GstCLPlane planes[] = { *first->planes, *second->planes, *gst_cl_job_output (job)->planes };

    gst_cl_kernel_run_spans (new_kernel (job, &first->format, planes), &planes[2]);
  } else {
    combine_pictures (job, first, second);
  }
}

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  return gst_cl_check_inputs_alike (inputs, n_inputs, error);
}

const GstCLElementInfo gst_cl_combine = {
  .name = "clcombine",
  .title = "Arithmetic with two inputs",
  .klass = "Filter/Editor/Video/Compositor",
  .description = "Combines two pictures or two matrices, value by value",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .takes = GST_CL_PICTURES | GST_CL_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES,
  .flags = GST_CL_REPEATS,
  .min_inputs = 2,
  .max_inputs = 2,
  .describe_output = describe_output,
  .run = run,
};
