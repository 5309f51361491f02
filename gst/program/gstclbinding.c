/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbinding.h"

static gint
get_pixel_size (const GstCLFormat *format)
{
  return gst_video_format_get_info (format->video)->pixel_stride[0];
}

/* Textures have the planes and the channels that FFmpeg gives them. */
static GstVideoFormat
make_plain (const GstCLFormat *format, gboolean for_textures)
{
  if (format->video == GST_VIDEO_FORMAT_YUY2 || format->video == GST_VIDEO_FORMAT_UYVY)
    return GST_VIDEO_FORMAT_Y42B;
  if (!for_textures)
    return format->video;
  if (format->video == GST_VIDEO_FORMAT_NV21)
    return GST_VIDEO_FORMAT_NV12;
  if (format->video == GST_VIDEO_FORMAT_YV12)
    return GST_VIDEO_FORMAT_I420;
  return gst_cl_format_is_rgb (format) ? GST_VIDEO_FORMAT_RGBA : format->video;
}

/* The format in which the kernel meets a frame. Caps may differ from the first input's by chance,
 * and a kernel cannot tell the order of the samples, so such frames follow that input. */
static GstCLFormat
choose_format (const GstCLFormat *format, const GstCLFormat *first, gboolean for_textures)
{
  gboolean follows = (gst_cl_format_is_yuv (format) && gst_cl_format_is_yuv (first)) ||
      (gst_cl_format_is_rgb (format) && gst_cl_format_is_rgb (first) &&
          get_pixel_size (format) == get_pixel_size (first) &&
          gst_cl_format_has_alpha (format) <= gst_cl_format_has_alpha (first));
  GstVideoFormat video = make_plain (follows ? first : format, for_textures);

  if (gst_cl_format_is_matrix (format) || video == format->video)
    return *format;
  return gst_cl_format_with_video (format, video);
}

/* Grey goes with each plane of YUV, and with its luma as an output. */
static gboolean
go_together (const GstCLImage *input, const GstCLImage *output)
{
  const GstCLImage *fewer = input->n_planes < output->n_planes ? input : output;

  return input->n_planes == output->n_planes ||
      (fewer->n_planes == 1 && fewer->planes[0].channels == 1);
}

gint
gst_cl_bind_frames (
    GstCLJob *job, const GstCLSignature *signature, GstCLBinding runs[GST_CL_MAX_PLANES])
{
  const GstCLFormat *first = gst_cl_job_get_input_format (job, 0);
  GstCLFormat format =
      choose_format (gst_cl_job_get_output_format (job), first, signature->has_textures);
  const GstCLImage *output = gst_cl_job_output_as (job, &format);
  const GstCLImage *inputs[GST_CL_MAX_PROGRAM_INPUTS];
  guint n_inputs = signature->n_inputs ? gst_cl_job_get_n_inputs (job) : 0, n_planes = 0;
  gboolean by_plane = signature->n_outputs == 1 && signature->n_inputs == n_inputs;

  for (guint i = 0; i < n_inputs; i++) {
    format = choose_format (gst_cl_job_get_input_format (job, i), first, signature->has_textures);
    inputs[i] = gst_cl_job_image_as (job, gst_cl_job_nth_input (job, i), &format);
    by_plane &= go_together (inputs[i], output);
    for (gint plane = 0; plane < inputs[i]->n_planes; plane++)
      runs->inputs[n_planes++] = &inputs[i]->planes[plane];
  }
  runs->outputs = output->planes;
  if (signature->n_inputs == n_planes && (gint) signature->n_outputs == output->n_planes)
    return 1;

  if (!by_plane) {
    gst_cl_job_fail (job,
        "The kernel %s reads %u planes and writes %u, but the inputs (%u) have %u in all and "
        "the output has %d. It must take all of those, or one of each frame if they are alike",
        signature->name, signature->n_inputs, signature->n_outputs, n_inputs, n_planes,
        output->n_planes);
    return 0;
  }
  for (gint plane = 0; plane < output->n_planes; plane++) {
    for (guint i = 0; i < n_inputs; i++)
      runs[plane].inputs[i] = &inputs[i]->planes[MIN (plane, inputs[i]->n_planes - 1)];
    runs[plane].outputs = &output->planes[plane];
  }
  return output->n_planes;
}
