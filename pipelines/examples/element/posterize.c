/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plugin with one element, outside gst-clvision's tree. Its frames stay on the device between
 * gst-clvision's own elements. */
#include <gst/cl/cl.h>

typedef struct {
  gint levels;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, levels, "Values that each of red, green and blue keeps", 2, 256, 4),
  { NULL },
};

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLImage *input = gst_cl_job_input (job);

  /* Frames in any other format are converted on the way in and out. */
  GstCLFormat rgba = gst_cl_format_with_video (&input->format, GST_VIDEO_FORMAT_RGBA);
  const GstCLPlane *source = gst_cl_job_image_as (job, input, &rgba)->planes;
  const GstCLPlane *target = gst_cl_job_output_as (job, &rgba)->planes;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "posterize/posterize.cl", "posterize");

  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_float (kernel, 255.0 / (settings->levels - 1));
  gst_cl_kernel_run_spans (kernel, target);
}

static const GstCLElementInfo posterize = {
  .name = "posterize",
  .title = "Posterize",
  .klass = "Filter/Effect/Video",
  .description = "Reduces each colour to a few levels",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS,
  .run = run,
};

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_cl_element_register (plugin, &posterize);
}

#define PACKAGE "gst-clvision-examples"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, posterize, "An example element",
    plugin_init, "1.0", "LGPL", PACKAGE, PACKAGE)
