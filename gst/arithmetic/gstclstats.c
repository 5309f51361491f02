/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clstats
 *
 * Measures the mean, the standard deviation, the minimum and the maximum of each channel of a
 * picture or a matrix, and finds the first place of each extreme. The frame passes on untouched,
 * and the results go to its meta and to the bus: see docs/results.md.
 *
 * Places are in pixels of the frame, also for subsampled chroma. A NaN in a matrix makes the mean
 * and the deviation NaN, and is left out of the extremes.
 *
 * gst-launch-1.0 -m v4l2src ! clstats ! fakesink
 */
#include <gst/ops/gstclmeasure.h>

static void
scale_place (GstCLPoint *place, const GstCLPlane *plane)
{
  place->x *= (gfloat) plane->x_scale;
  place->y *= (gfloat) plane->y_scale;
}

static void
run (GstCLJob *job)
{
  const GstCLImage *image = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstVideoFormatInfo *info = gst_video_format_get_info (image->format.video);
  gboolean is_matrix = gst_cl_format_is_matrix (&image->format);
  const gchar *names = is_matrix ? "0123" : gst_cl_format_is_rgb (&image->format) ? "RGBA" : "YUV";
  guint count = is_matrix ? (guint) image->format.channels : info->n_components;
  GstCLStatistics measured[GST_CL_MAX_PLANES][GST_CL_MAX_MEASURED] = { 0 };
  GstCLStatistics results[GST_CL_MAX_MEASURED];

  gst_cl_measure_image (job, image, measured);
  for (guint i = 0; i < count; i++) {
    guint plane = is_matrix ? 0 : info->plane[i];

    results[i] = measured[plane][is_matrix ? i : info->poffset[i]];
    results[i].channel[0] = names[i];
    scale_place (&results[i].min_place, &image->planes[plane]);
    scale_place (&results[i].max_place, &image->planes[plane]);
  }
  gst_cl_job_publish (
      job, GST_CL_RESULT_STATISTICS, g_bytes_new (results, sizeof *results * count), NULL);
}

const GstCLElementInfo gst_cl_stats = {
  .name = "clstats",
  .title = "Statistics",
  .klass = "Filter/Analyzer/Video",
  .description = "Measures the mean, the standard deviation and the extremes of each channel",
  .takes = GST_CL_PICTURES | GST_CL_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES,
  .run = run,
};
