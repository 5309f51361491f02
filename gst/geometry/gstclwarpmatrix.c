/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clwarpaffine
 *
 * Shifts, turns, scales and shears the picture, as OpenCV's warpAffine does.
 *
 * `matrix` has 2 rows of 3 numbers, and takes a pixel of the output to its place in the input. Set
 * `forward` for a matrix that goes the other way, such as OpenCV's getAffineTransform gives.
 *
 * Three `source-points` and `target-points` take the matrix's place. Where only one list is set,
 * the other is the top left, top right and bottom left pixel of its frame.
 *
 * gst-launch-1.0 v4l2src ! clwarpaffine matrix="<<1,0.2,-20>,<0,1,0>>" ! videoconvert !
 * autovideosink
 */

/**
 * SECTION:element-clwarpperspective
 *
 * Shows the picture as from another angle, as OpenCV's warpPerspective does.
 *
 * `matrix` has 3 rows of 3 numbers, and takes a pixel of the output to its place in the input, as
 * that of the perspective element does. Set `forward` for a matrix that goes the other way, such as
 * OpenCV's findHomography gives.
 *
 * Four `source-points` and `target-points` take the matrix's place. Where only one list is set, the
 * other is the corner pixels of its frame, clockwise from the top left.
 *
 * gst-launch-1.0 v4l2src ! clwarpperspective source-points="<<40,20>,<280,40>,<300,220>,<10,200>>"
 * ! videoconvert ! autovideosink
 */
#include "gstclwarp.h"

typedef struct {
  GstCLNumbers matrix, source_points, target_points;
  gboolean forward;
  gint output_width, output_height;
  GstCLInterpolation interpolation;
  GstCLBorder border;
  guint fill_color;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_NUMBERS (Settings, matrix, "From output to input, row by row; none changes nothing", NULL),
  GST_CL_BOOLEAN (Settings, forward, "The matrix goes from input to output", FALSE),
  GST_CL_NUMBERS (Settings, source_points, "Points of the input, each as <x, y>", NULL),
  GST_CL_NUMBERS (Settings, target_points, "Where those points go in the output", NULL),
  GST_CL_OUTPUT_SIZE_PROPERTIES (Settings),
  GST_CL_SAMPLING_PROPERTIES (Settings),
  { NULL },
};

static gboolean
describe_output (gconstpointer data, const GstCLFormat *input, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;

  gst_cl_format_override_size (output, settings->output_width, settings->output_height);
  return TRUE;
}

static GstCLHomography
read_points (
    GstCLJob *job, const gchar *name, GstCLNumbers points, guint count, const GstCLFormat *frame)
{
  gdouble right = MAX (frame->width - 1, 1), bottom = MAX (frame->height - 1, 1);
  const gdouble corners[] = { 0, 0, right, 0, count == 4 ? right : 0, bottom, 0, bottom };
  gboolean given = gst_cl_numbers_have_shape (points, count, 2);
  GstCLHomography result = gst_cl_homography_to_points (given ? points.values : corners, count);

  if (points.rows && !given)
    gst_cl_job_fail (job, "%s must be %u points, each as <x, y>", name, count);
  else if (gst_cl_homography_is_singular (&result))
    gst_cl_job_fail (job, "%s has three points on one line", name);
  return result;
}

static GstCLHomography
read_matrix (GstCLJob *job, const Settings *settings, gboolean affine)
{
  GstCLHomography result = gst_cl_homography_scaling (1, 1, 0, 0);
  GstCLNumbers given = settings->matrix;

  if (gst_cl_numbers_have_shape (given, 3, 3) ||
      (affine && gst_cl_numbers_have_shape (given, 2, 3)))
    memcpy (result.m, given.values, sizeof (gdouble) * given.rows * given.columns);
  else if (given.rows)
    gst_cl_job_fail (job, "matrix must be %d rows of 3 numbers", affine ? 2 : 3);

  if (affine && (result.m[2][0] != 0 || result.m[2][1] != 0))
    gst_cl_job_fail (job, "matrix is not affine: use clwarpperspective");
  if (gst_cl_homography_is_singular (&result))
    gst_cl_job_fail (job, "matrix is singular: it flattens the picture to a line");
  return settings->forward ? gst_cl_homography_invert (&result) : result;
}

static void
run (GstCLJob *job, GstCLMapping mapping)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLWarp warp = { .sampling = GST_CL_SAMPLING (settings), .mapping = mapping };
  guint count = mapping == GST_CL_MAPPING_AFFINE ? 3 : 4;

  if (settings->source_points.rows || settings->target_points.rows) {
    GstCLHomography source = read_points (
        job, "source-points", settings->source_points, count, gst_cl_job_get_input_format (job, 0));
    GstCLHomography target = read_points (
        job, "target-points", settings->target_points, count, gst_cl_job_get_output_format (job));

    warp.matrix = gst_cl_homography_chain (gst_cl_homography_invert (&target), source);
  } else {
    warp.matrix = read_matrix (job, settings, mapping == GST_CL_MAPPING_AFFINE);
  }
  gst_cl_warp (job, &warp);
}

static void
run_affine (GstCLJob *job)
{
  run (job, GST_CL_MAPPING_AFFINE);
}

static void
run_perspective (GstCLJob *job)
{
  run (job, GST_CL_MAPPING_PERSPECTIVE);
}

const GstCLElementInfo gst_cl_warpaffine = {
  .name = "clwarpaffine",
  .title = "Affine warp",
  .klass = "Filter/Effect/Video",
  .description = "Shifts, turns, scales and shears the picture",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run_affine,
};

const GstCLElementInfo gst_cl_warpperspective = {
  .name = "clwarpperspective",
  .title = "Perspective warp",
  .klass = "Filter/Effect/Video",
  .description = "Shows the picture as from another angle",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run_perspective,
};
