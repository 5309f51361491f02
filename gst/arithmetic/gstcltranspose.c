/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cltranspose
 *
 * Swaps the rows and the columns of a picture or a matrix. Values only change places, except that
 * the chroma of Y42B, YUY2 and UYVY is interpolated.
 *
 * gst-launch-1.0 v4l2src ! cltranspose ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclflip.h>

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *input, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  output->width = input->height;
  output->height = input->width;
  output->par_n = input->par_d;
  output->par_d = input->par_n;
  return TRUE;
}

static gboolean
swap (gconstpointer data, gdouble *x, gdouble *y)
{
  gdouble column = *x;

  *x = *y;
  *y = column;
  return TRUE;
}

static void
run (GstCLJob *job)
{
  const GstCLImage *input = gst_cl_job_input (job);
  const GstVideoFormatInfo *info = gst_video_format_get_info (input->format.video);
  GstCLFormat from = input->format, to = *gst_cl_job_get_output_format (job);

  if (info->w_sub[GST_VIDEO_COMP_U] != info->h_sub[GST_VIDEO_COMP_U]) {
    from = gst_cl_format_with_video (&from, GST_VIDEO_FORMAT_Y444);
    to = gst_cl_format_with_video (&to, GST_VIDEO_FORMAT_Y444);
  }
  input = gst_cl_job_image_as (job, input, &from);
  gst_cl_job_move_meta (job, swap, NULL, 0);
  gst_cl_flip_image (job, input, gst_cl_job_output_as (job, &to), GST_CL_FLIP_TRANSPOSED);
}

const GstCLElementInfo gst_cl_transpose = {
  .name = "cltranspose",
  .title = "Transpose",
  .klass = "Filter/Effect/Video",
  .description = "Swaps the rows and the columns of a picture or a matrix",
  .takes = GST_CL_PICTURES | GST_CL_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES,
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
