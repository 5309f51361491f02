/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clflip
 *
 * Mirrors the picture or turns it by quarters, as videoflip does. With `video-direction=auto` it
 * follows the stream's image-orientation tag, and passes that tag on as rotate-0.
 *
 * Samples only change places, except that a quarter turn interpolates the chroma of Y42B, YUY2 and
 * UYVY.
 *
 * gst-launch-1.0 v4l2src ! clflip video-direction=horiz ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclflip.h>

#include "gstclwarp.h"

typedef struct {
  GstVideoOrientationMethod video_direction;

  /* What the tags say. A stream's own goes before that of the whole medium. */
  GstVideoOrientationMethod tagged[GST_TAG_SCOPE_GLOBAL + 1];
  gboolean has_stream_tag;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, video_direction, "How to mirror or turn the picture",
      gst_video_orientation_method_get_type, GST_VIDEO_ORIENTATION_IDENTITY),
  { NULL },
};

static GstCLFlip
get_way (const Settings *settings)
{
  static const GstCLFlip ways[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
    [GST_VIDEO_ORIENTATION_90R] = GST_CL_FLIP_TRANSPOSED | GST_CL_FLIP_BACKWARDS_Y,
    [GST_VIDEO_ORIENTATION_180] = GST_CL_FLIP_BACKWARDS_X | GST_CL_FLIP_BACKWARDS_Y,
    [GST_VIDEO_ORIENTATION_90L] = GST_CL_FLIP_TRANSPOSED | GST_CL_FLIP_BACKWARDS_X,
    [GST_VIDEO_ORIENTATION_HORIZ] = GST_CL_FLIP_BACKWARDS_X,
    [GST_VIDEO_ORIENTATION_VERT] = GST_CL_FLIP_BACKWARDS_Y,
    [GST_VIDEO_ORIENTATION_UL_LR] = GST_CL_FLIP_TRANSPOSED,
    [GST_VIDEO_ORIENTATION_UR_LL] =
        GST_CL_FLIP_TRANSPOSED | GST_CL_FLIP_BACKWARDS_X | GST_CL_FLIP_BACKWARDS_Y,
  };
  GstTagScope scope = settings->has_stream_tag ? GST_TAG_SCOPE_STREAM : GST_TAG_SCOPE_GLOBAL;
  gboolean follows = settings->video_direction == GST_VIDEO_ORIENTATION_AUTO;

  return ways[follows ? settings->tagged[scope] : settings->video_direction];
}

static GstEvent *
follow_event (gpointer data, GstEvent *event)
{
  Settings *settings = data;
  GstTagList *tags;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START) {
    *settings = (Settings){ .video_direction = settings->video_direction };
    return event;
  }
  gst_event_parse_tag (event, &tags);
  if (!gst_video_orientation_from_tag (tags, &settings->tagged[gst_tag_list_get_scope (tags)]))
    return event;
  settings->has_stream_tag |= gst_tag_list_get_scope (tags) == GST_TAG_SCOPE_STREAM;
  if (settings->video_direction != GST_VIDEO_ORIENTATION_AUTO)
    return event;

  /* Or a sink would turn the picture again. */
  tags = gst_tag_list_copy (tags);
  gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);

  GstEvent *upright = gst_event_new_tag (tags);

  gst_event_set_seqnum (upright, gst_event_get_seqnum (event));
  gst_event_unref (event);
  return upright;
}

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *input, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  if (get_way (settings) & GST_CL_FLIP_TRANSPOSED) {
    output->width = input->height;
    output->height = input->width;
    output->par_n = input->par_d;
    output->par_d = input->par_n;
  }
  return TRUE;
}

/* From output to input. */
static GstCLHomography
get_matrix (GstCLFlip way, const GstCLFormat *input)
{
  static const GstCLHomography transposition = { { { 0, 1, 0 }, { 1, 0, 0 }, { 0, 0, 1 } } };
  GstCLHomography mirror = gst_cl_homography_scaling (way & GST_CL_FLIP_BACKWARDS_X ? -1 : 1,
      way & GST_CL_FLIP_BACKWARDS_Y ? -1 : 1, way & GST_CL_FLIP_BACKWARDS_X ? input->width - 1 : 0,
      way & GST_CL_FLIP_BACKWARDS_Y ? input->height - 1 : 0);

  return way & GST_CL_FLIP_TRANSPOSED ? gst_cl_homography_chain (transposition, mirror) : mirror;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);
  const GstVideoFormatInfo *info = gst_video_format_get_info (input->video);
  GstCLFlip way = get_way (settings);
  GstCLWarp warp = {
    .sampling = { GST_CL_INTERPOLATION_LINEAR, GST_CL_BORDER_REPLICATE },
    .matrix = get_matrix (way, input),
  };

  if (settings->video_direction == GST_VIDEO_ORIENTATION_CUSTOM) {
    gst_cl_job_fail (job, "video-direction cannot be custom: clrotate turns by other angles");
  } else if (way & GST_CL_FLIP_TRANSPOSED &&
      info->w_sub[GST_VIDEO_COMP_U] != info->h_sub[GST_VIDEO_COMP_U]) {
    gst_cl_warp (job, &warp);
  } else if (way) {
    gboolean has_half_pair = input->width % 2;
    const GstCLImage *source = gst_cl_job_input (job);
    GstCLHomography move = gst_cl_homography_invert (&warp.matrix);

    gst_cl_job_move_meta (job, gst_cl_homography_move, &move, sizeof move);
    if (has_half_pair)
      gst_cl_flip_image (job, gst_cl_job_planar (job, source), gst_cl_job_planar_output (job), way);
    else
      gst_cl_flip_image (job, source, gst_cl_job_output (job), way);
  }
}

const GstCLElementInfo gst_cl_flip = {
  .name = "clflip",
  .title = "Flip",
  .klass = "Filter/Effect/Video",
  .description = "Mirrors the picture or turns it by quarters",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .get_interface = gst_video_direction_get_type,
  .describe_output = describe_output,
  .follow_event = follow_event,
  .run = run,
};
