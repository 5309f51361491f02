/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clpyramid
 *
 * Gives a level of a Gaussian pyramid, exactly as OpenCV's pyrDown does that many times. A negative
 * level enlarges, as pyrUp.
 *
 * With mosaic=true the frame holds all levels from 0 to that one, as from buildPyramid: the input
 * on the left, and the others below one another on its right, at even coordinates on black. Each
 * has a region of the type "pyramid-level", whose parameter "pyramid" has the number as "level".
 *
 * gst-launch-1.0 v4l2src ! clpyramid level=4 mosaic=true ! videoconvert ! autovideosink
 */
#include <gst/ops/gstcltiles.h>

#include "gstcloctave.h"

#define MAX_LEVEL 14 /* takes the largest frame to one pixel */

typedef struct {
  gint level;
  gboolean mosaic;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, level, "How often to halve the picture; negative doubles it", -MAX_LEVEL,
      MAX_LEVEL, 1),
  GST_CL_BOOLEAN (Settings, mosaic, "Put all levels up to that one in one frame", FALSE),
  { NULL },
};

static GstCLFormat
get_level (const GstCLFormat *input, gint level)
{
  GstCLFormat format = *input;

  for (gint i = 0; i < level; i++)
    format = gst_cl_format_halve (&format);
  format.width <<= MAX (-level, 0);
  format.height <<= MAX (-level, 0);
  return format;
}

static GstVideoRectangle
place_level (const GstCLFormat *input, gint level)
{
  GstCLFormat format = get_level (input, level);
  GstVideoRectangle place = { level > 0 ? GST_ROUND_UP_2 (input->width) : 0, 0, format.width,
    format.height };

  for (gint i = 1; i < level; i++)
    place.y += GST_ROUND_UP_2 (get_level (input, i).height);
  return place;
}

static gboolean
describe_output (gconstpointer data, const GstCLFormat *inputs, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;

  if (settings->mosaic && settings->level < 0) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        "level cannot be negative with mosaic=true, and is %d", settings->level);
    return FALSE;
  }
  if (!settings->mosaic)
    *output = get_level (inputs, settings->level);
  for (gint level = 1; settings->mosaic && level <= settings->level; level++) {
    GstVideoRectangle place = place_level (inputs, level);

    output->width = MAX (output->width, place.x + place.w);
    output->height = MAX (output->height, place.y + place.h);
  }
  if (gst_cl_format_check (output, error))
    return TRUE;
  g_prefix_error (error, "With level=%d: ", settings->level);
  return FALSE;
}

static gboolean
stay (gconstpointer data, gdouble *x, gdouble *y)
{
  return TRUE;
}

static void
make_mosaic (GstCLJob *job, const GstCLImage *input, const GstCLImage *output, gint last)
{
  GstCLPlanes planes = gst_cl_planes_of_images (input, output, GST_CL_BORDER_CONSTANT);
  GstCLImage large = *input;

  gst_cl_run_tiles (job, gst_cl_kernel_new (job, "filter/extend.cl", "extend"), &planes,
      (GstCLTiling){ gst_cl_job_get_device (job)->gpu_shapes ? 128 : 4096, 32, 0 });
  for (gint level = 1; level <= last; level++) {
    GstCLImage small = gst_cl_image_crop (output, place_level (&input->format, level));

    gst_cl_pyramid_down (job, &large, &small);
    large = small;
  }

  gst_cl_job_move_meta (job, stay, NULL, 0);
  for (gint level = 0; level <= last && !gst_cl_job_has_failed (job); level++) {
    GstVideoRectangle place = place_level (&input->format, level);
    GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta (
        gst_cl_job_get_output_buffer (job), "pyramid-level", place.x, place.y, place.w, place.h);

    gst_video_region_of_interest_meta_add_param (
        region, gst_structure_new ("pyramid", "level", G_TYPE_INT, level, NULL));
  }
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint steps = ABS (settings->level), direction = settings->level < 0 ? -1 : 1;

  if (steps == 0 && !settings->mosaic)
    return;

  const GstCLImage *image = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstCLImage *output = gst_cl_job_planar_output (job);

  if (settings->mosaic) {
    make_mosaic (job, image, output, settings->level);
    return;
  }
  for (gint step = 1; step <= steps; step++) {
    GstCLFormat format = get_level (&image->format, direction);
    const GstCLImage *next = step == steps ? output : gst_cl_job_scratch_image (job, &format);

    (direction > 0 ? gst_cl_pyramid_down : gst_cl_pyramid_up) (job, image, next);
    image = next;
  }
}

const GstCLElementInfo gst_cl_pyramid = {
  .name = "clpyramid",
  .title = "Gaussian pyramid",
  .klass = "Filter/Converter/Video/Scaler",
  .description = "Halves or doubles a picture, or shows all levels of its pyramid",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
