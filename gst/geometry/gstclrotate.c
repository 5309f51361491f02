/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clrotate
 *
 * Turns the picture about its centre, as OpenCV's warpAffine does with getRotationMatrix2D. Regions
 * of interest become the bounds of their turned boxes. Pixels are taken to be square.
 *
 * With `expand`, the output's size follows the angle, so an animated angle negotiates again
 * whenever that size changes. For quarter turns, clflip is faster.
 *
 * gst-launch-1.0 v4l2src ! clrotate degrees=10 fill-color=0xff203040 ! videoconvert ! autovideosink
 */
#include <math.h>

#include "gstclwarp.h"

/* Pixels by which the turned picture may overhang, so that 1.5708 counts as a quarter turn. */
#define OVERHANG 0.1

typedef struct {
  gdouble angle;
  gboolean expand;
  GstCLInterpolation interpolation;
  GstCLBorder border;
  guint fill_color;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (
      Settings, angle, "Angle in radians, counter-clockwise", -G_MAXDOUBLE, G_MAXDOUBLE, 0),
  GST_CL_ALIAS (Settings, angle, "degrees", "The same angle in degrees", -G_MAXDOUBLE, G_MAXDOUBLE,
      G_PI / 180),
  GST_CL_BOOLEAN (Settings, expand, "Make the output just large enough for all corners", FALSE),
  GST_CL_SAMPLING_PROPERTIES (Settings),
  { NULL },
};

static gboolean
describe_output (gconstpointer data, const GstCLFormat *input, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;
  gdouble along = fabs (cos (settings->angle)), across = fabs (sin (settings->angle));

  if (settings->expand) {
    output->width = (gint) ceil (input->width * along + input->height * across - OVERHANG);
    output->height = (gint) ceil (input->width * across + input->height * along - OVERHANG);
  }
  return TRUE;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  gdouble c = cos (settings->angle), s = sin (settings->angle);
  GstCLHomography centre =
      gst_cl_homography_scaling (1, 1, (1 - output->width) / 2.0, (1 - output->height) / 2.0);
  GstCLHomography turn = { {
      { c, -s, (input->width - 1) / 2.0 },
      { s, c, (input->height - 1) / 2.0 },
      { 0, 0, 1 },
  } };

  gst_cl_warp (job,
      &(GstCLWarp){
          .sampling = GST_CL_SAMPLING (settings),
          .matrix = gst_cl_homography_chain (centre, turn),
      });
}

const GstCLElementInfo gst_cl_rotate = {
  .name = "clrotate",
  .title = "Rotate",
  .klass = "Filter/Effect/Video",
  .description = "Turns the picture by any angle",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
