/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clchannel
 *
 * Gives one channel as GRAY8, as OpenCV's split does. `first`, `second` and `third` (or 0, 1 and 2)
 * are the frame's own: R, G and B, or Y, U and V, whatever their order in memory. The other names
 * mean the same in every format, and convert the frame if it has no such channel.
 *
 * Levels are copied as they stand. Subsampled chroma is interpolated to the frame's size, and a
 * frame without alpha counts as opaque.
 *
 * gst-launch-1.0 v4l2src ! clchannel channel=green ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>

typedef enum {
  FIRST,
  SECOND,
  THIRD,
  ALPHA,
  RED,
  GREEN,
  BLUE,
  Y,
  U,
  V,
} GstCLChannelName;

static GType gst_cl_channel_name_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLChannelName, gst_cl_channel_name, G_DEFINE_ENUM_VALUE (FIRST, "first"),
    G_DEFINE_ENUM_VALUE (SECOND, "second"), G_DEFINE_ENUM_VALUE (THIRD, "third"),
    G_DEFINE_ENUM_VALUE (ALPHA, "alpha"), G_DEFINE_ENUM_VALUE (RED, "red"),
    G_DEFINE_ENUM_VALUE (GREEN, "green"), G_DEFINE_ENUM_VALUE (BLUE, "blue"),
    G_DEFINE_ENUM_VALUE (Y, "y"), G_DEFINE_ENUM_VALUE (U, "u"), G_DEFINE_ENUM_VALUE (V, "v"))

typedef struct {
  GstCLChannelName channel;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, channel, "The channel to give", gst_cl_channel_name_get_type, FIRST),
  { NULL },
};

static guint
get_component (GstCLChannelName channel)
{
  return channel - (channel >= Y ? Y : channel >= RED ? RED : FIRST);
}

/* A format that has a sample of @channel for each pixel: the input's if that does. */
static GstCLFormat
choose_format (const GstCLFormat *input, GstCLChannelName channel)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (input->video);
  gboolean is_own = get_component (channel) < info->n_components;

  if (channel == ALPHA)
    return is_own ? *input : gst_cl_format_with_video (input, GST_VIDEO_FORMAT_RGBA);
  if (channel >= Y || (channel < ALPHA && gst_cl_format_is_yuv (input))) {
    is_own &= !gst_cl_format_is_rgb (input) && !info->w_sub[get_component (channel)];
    return is_own ? *input : gst_cl_format_with_video (input, GST_VIDEO_FORMAT_Y444);
  }
  return channel == FIRST ? *input : gst_cl_format_as_rgb (input);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLFormat format = choose_format (gst_cl_job_get_input_format (job, 0), settings->channel);
  const GstVideoFormatInfo *info = gst_video_format_get_info (format.video);
  const GstCLImage *source = gst_cl_job_image_as (job, gst_cl_job_input (job), &format);
  const GstCLPlane *target = gst_cl_job_grey_output (job);
  guint component = get_component (settings->channel);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "color/channel.cl", "pick_channel");

  gst_cl_kernel_define (kernel, "PIXEL_SIZE", info->pixel_stride[component]);
  gst_cl_kernel_define (kernel, "OFFSET", (gint) info->poffset[component]);
  gst_cl_kernel_add_input (kernel, &source->planes[info->plane[component]]);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_run_pairs (job, kernel, target, info->pixel_stride[component]);
}

const GstCLElementInfo gst_cl_channel = {
  .name = "clchannel",
  .title = "Channel",
  .klass = "Filter/Converter/Video",
  .description = "Gives one channel as a grey picture",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .describe_output = gst_cl_describe_grey,
  .run = run,
};
