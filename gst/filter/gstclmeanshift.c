/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clmeanshift
 *
 * Flattens gradients and fine texture into areas of one colour, as OpenCV's pyrMeanShiftFiltering.
 * It works in RGB, to which other formats are converted, and alpha stays. Each pixel follows the
 * mean of the similar pixels around it, so the cost grows with the square of spatial-radius.
 *
 * gst-launch-1.0 v4l2src ! clmeanshift spatial-radius=8 color-radius=30 ! videoconvert !
 * autovideosink
 */
#include <math.h>

#include "gstclchannels.h"
#include "gstcloctave.h"

#define MAX_LEVEL 8

typedef struct {
  gdouble spatial_radius, color_radius;
  gint max_level, max_iterations;
  gdouble epsilon;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (Settings, spatial_radius, "How far the square window reaches", 1, 100, 10),
  GST_CL_DOUBLE (Settings, color_radius, "How far similar colours are apart in RGB", 0, 442, 20),
  GST_CL_INT (Settings, max_level, "Level of the pyramid to start from", 0, MAX_LEVEL, 1),
  GST_CL_INT (Settings, max_iterations, "The most steps that a pixel takes", 1, 100, 5),
  GST_CL_DOUBLE (Settings, epsilon, "A step of at most this size is the last", 0, 1000, 1),
  { NULL },
};

/* @coarse is the result of the level above, or NULL. It is enlarged, and only pixels near its edges
 * are worked out again. */
static void
shift_level (GstCLJob *job, gint level, const GstCLImage *source, const GstCLImage *coarse,
    const GstCLImage *target)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  if (coarse)
    gst_cl_pyramid_up (job, coarse, target);

  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/meanshift.cl", "mean_shift");

  gst_cl_kernel_set_lanes (kernel, 1, 16);
  gst_cl_kernel_define (
      kernel, "SHIFT", gst_cl_format_get_spare_byte (&source->format) == 0 ? 8 : 0);
  gst_cl_kernel_add_input (kernel, source->planes);
  gst_cl_kernel_add_input (kernel, coarse ? coarse->planes : source->planes);
  gst_cl_kernel_add_output (kernel, target->planes);
  gst_cl_kernel_add_int (kernel, coarse != NULL);
  gst_cl_kernel_add_float (kernel, MAX (settings->spatial_radius / (1 << level), 1));
  gst_cl_kernel_add_int (kernel, (gint) rint (settings->color_radius * settings->color_radius));
  gst_cl_kernel_add_int (kernel, settings->max_iterations);
  gst_cl_kernel_add_int (kernel, (gint) settings->epsilon);
  gst_cl_kernel_set_tile (kernel, 128, 32);
  gst_cl_kernel_run_cells (kernel, source->format.width, source->format.height);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLImage *input = gst_cl_job_input (job);
  GstCLFormat format = gst_cl_format_with_four_bytes (&input->format);
  const GstCLImage *output = gst_cl_job_output_as (job, &format), *coarse = NULL;
  const GstCLImage *levels[MAX_LEVEL + 1] = { gst_cl_job_image_as (job, input, &format) };

  for (gint level = 1; level <= settings->max_level; level++) {
    format = gst_cl_format_halve (&format);
    levels[level] = gst_cl_job_scratch_image (job, &format);
    gst_cl_pyramid_down (job, levels[level - 1], levels[level]);
  }
  for (gint level = settings->max_level; level >= 0; level--) {
    const GstCLImage *target =
        level ? gst_cl_job_scratch_image (job, &levels[level]->format) : output;

    shift_level (job, level, levels[level], coarse, target);
    coarse = target;
  }
}

const GstCLElementInfo gst_cl_meanshift = {
  .name = "clmeanshift",
  .title = "Mean shift filter",
  .klass = "Filter/Effect/Video",
  .description = "Flattens a picture into areas of one colour",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS,
  .run = run,
};
