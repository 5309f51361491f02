/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clgaussian
 *
 * Blurs a picture, as OpenCV's GaussianBlur, to within one level of the exact result. Subsampled
 * chroma is blurred over the same distance in the picture as luma. The window is at most 255 pixels
 * wide, which cuts off the curve of a sigma above 42. Changing sigma never waits for a build.
 *
 * gst-launch-1.0 v4l2src ! clgaussian sigma=3 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclblur.h>

typedef struct {
  gdouble sigma;
  gint kernel_size;
  GstCLBorder border;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (
      Settings, sigma, "Standard deviation in pixels (0: from kernel-size)", 0, 100, 1.2),
  GST_CL_INT (Settings, kernel_size, "Odd width and height of the window (0: from sigma)", 0,
      GST_CL_MAX_TAPS, 0),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  if (settings->kernel_size > 0 && settings->kernel_size % 2 == 0) {
    gst_cl_job_fail (job, "kernel-size must be odd or 0, not %d", settings->kernel_size);
  } else if (settings->sigma > 0 || settings->kernel_size > 0) {
    GstCLPlanes planes = gst_cl_planes_of_job (job, settings->border);
    gint size = gst_cl_get_blur_size (settings->sigma, settings->kernel_size, GST_CL_U8);

    gst_cl_planes_narrow (&planes, job, size / 2);
    gst_cl_blur (job, &planes, settings->sigma, settings->kernel_size);
  }
}

const GstCLElementInfo gst_cl_gaussian = {
  .name = "clgaussian",
  .title = "Gaussian blur",
  .klass = "Filter/Effect/Video",
  .description = "Blurs a picture with a Gaussian window",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = run,
};
