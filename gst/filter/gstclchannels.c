/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclchannels.h"

void
gst_cl_job_get_deltas (GstCLJob *job, gint index, gdouble gain, gdouble delta, gfloat deltas[4])
{
  gint spare = gst_cl_format_get_spare_byte (gst_cl_job_get_output_format (job));

  for (gint i = 0; i < 4; i++)
    deltas[i] = (gfloat) (index > 0 ? 128 * (1 - gain) : i == spare ? 255 * (1 - gain) : delta);
}

GstCLFormat
gst_cl_format_with_four_bytes (const GstCLFormat *format)
{
  if (gst_cl_format_get_spare_byte (format) >= 0)
    return *format;
  return gst_cl_format_with_video (format,
      format->video == GST_VIDEO_FORMAT_BGR ? GST_VIDEO_FORMAT_BGRx : GST_VIDEO_FORMAT_RGBx);
}
