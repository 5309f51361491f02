/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plugin with one element, outside gst-clvision's tree. Its frames stay on the device between
 * gst-clvision's own elements. */
#include <gst/cl/cl.h>

typedef struct {
  gint threshold;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, threshold, "Level above which a colour is inverted", 0, 255, 127),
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
  GstCLKernel *kernel = gst_cl_kernel_new (job, "solarize/solarize.cl", "solarize");

  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_int (kernel, settings->threshold);
  gst_cl_kernel_run_spans (kernel, target);
}

static const GstCLElementInfo solarize = {
  .name = "solarize",
  .title = "Solarize",
  .klass = "Filter/Effect/Video",
  .description = "Inverts the bright parts of each colour",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = run,
};

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_cl_element_register (plugin, &solarize);
}

#define PACKAGE "gst-clvision-examples"
GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, solarize, "An example element",
    plugin_init, "1.0", "LGPL", PACKAGE, PACKAGE)
