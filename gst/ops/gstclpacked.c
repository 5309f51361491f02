/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpacked.h"

GstCLFormat
gst_cl_format_as_rgb (const GstCLFormat *format)
{
  if (gst_cl_format_is_rgb (format))
    return *format;
  return gst_cl_format_with_video (
      format, gst_cl_format_has_alpha (format) ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGBx);
}

GstCLFormat
gst_cl_format_as_grey (const GstCLFormat *format)
{
  GstCLFormat grey = gst_cl_format_with_video (format, GST_VIDEO_FORMAT_GRAY8);

  grey.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  return grey;
}

gboolean
gst_cl_describe_grey (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  *output = gst_cl_format_as_grey (inputs);
  return TRUE;
}

const GstCLPlane *
gst_cl_job_grey_output (GstCLJob *job)
{
  GstCLFormat grey = gst_cl_format_as_grey (gst_cl_job_get_output_format (job));

  return gst_cl_job_output_as (job, &grey)->planes;
}

void
gst_cl_kernel_define_rgb (GstCLKernel *kernel, const GstCLFormat *format)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);

  gst_cl_kernel_define (kernel, "PIXEL_SIZE", info->pixel_stride[0]);
  gst_cl_kernel_define_list (kernel, "OFFSETS", (const gint *) info->poffset, 3);
}

void
gst_cl_kernel_run_pairs (
    GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint pixel_size)
{
  /* A GPU moves up to 16 bytes with one access. */
  gint lanes = gst_cl_kernel_set_lanes (kernel, 8 >> (pixel_size > 1) >> (pixel_size > 2),
      gst_cl_job_get_device (job)->vector_words >= 16 ? 32 : 16);

  gst_cl_kernel_run_cells (kernel, gst_cl_cover (target->width, 2 * lanes), target->height);
}
