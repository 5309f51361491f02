/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clgradient
 *
 * Adds a ramp of colour, saturating. Each `x-` property is what its channel gains at the right
 * edge, and each `y-` property what it gains at the bottom. Both start from 0 at the top left. By
 * default red grows to the right and green downwards.
 *
 * YUV and grey frames go through RGB, and keep their format.
 *
 * gst-launch-1.0 v4l2src ! clgradient x-red=120 y-green=0 y-blue=-80 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>

typedef struct {
  gint x_red, x_green, x_blue;
  gint y_red, y_green, y_blue;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, x_red, "Red that is added at the right edge", -255, 255, 255),
  GST_CL_INT (Settings, x_green, "Green that is added at the right edge", -255, 255, 0),
  GST_CL_INT (Settings, x_blue, "Blue that is added at the right edge", -255, 255, 0),
  GST_CL_INT (Settings, y_red, "Red that is added at the bottom edge", -255, 255, 0),
  GST_CL_INT (Settings, y_green, "Green that is added at the bottom edge", -255, 255, 255),
  GST_CL_INT (Settings, y_blue, "Blue that is added at the bottom edge", -255, 255, 0),
  { NULL },
};

static void
add_steps (GstCLKernel *kernel, gint red, gint green, gint blue, gint size)
{
  gfloat share = 1 / (gfloat) MAX (size - 1, 1);
  cl_float4 steps = { { (gfloat) red * share, (gfloat) green * share, (gfloat) blue * share } };

  gst_cl_kernel_add_value (kernel, &steps, sizeof steps);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);
  GstCLFormat grey = gst_cl_format_as_grey (input);
  GstCLFormat format = gst_cl_format_is_equal (input, &grey) ? grey : gst_cl_format_as_rgb (input);
  const GstCLPlane *source = gst_cl_job_image_as (job, gst_cl_job_input (job), &format)->planes;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "color/gradient.cl", "add_gradient");

  gst_cl_kernel_define_rgb (kernel, &format);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, gst_cl_job_output_as (job, &format)->planes);
  add_steps (kernel, settings->x_red, settings->x_green, settings->x_blue, format.width);
  add_steps (kernel, settings->y_red, settings->y_green, settings->y_blue, format.height);
  gst_cl_kernel_run_pairs (job, kernel, source, source->channels);
}

const GstCLElementInfo gst_cl_gradient = {
  .name = "clgradient",
  .title = "Gradient",
  .klass = "Filter/Effect/Video",
  .description = "Adds a ramp of colour",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = run,
};
