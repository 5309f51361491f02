/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclformat.h"

#include "gstclformat-private.h"

static const struct {
  const gchar *name; /* in caps */
  gint size;
} types[] = {
  [GST_CL_U8] = { "u8", 1 },
  [GST_CL_U16] = { "u16", 2 },
  [GST_CL_S16] = { "s16", 2 },
  [GST_CL_S32] = { "s32", 4 },
  [GST_CL_F32] = { "f32", 4 },
  [GST_CL_U64] = { "u64", 8 },
};

gint
gst_cl_type_get_size (GstCLType type)
{
  return types[type].size;
}

GstCLFormat
gst_cl_format_matrix (gint width, gint height, gint channels, GstCLType type)
{
  return (GstCLFormat){
    .width = width, .height = height, .par_n = 1, .par_d = 1, .type = type, .channels = channels
  };
}

static const GstVideoFormatInfo *
get_info (const GstCLFormat *format)
{
  return gst_video_format_get_info (format->video);
}

gboolean
gst_cl_format_is_matrix (const GstCLFormat *format)
{
  return format->video == GST_VIDEO_FORMAT_UNKNOWN;
}

gboolean
gst_cl_format_is_rgb (const GstCLFormat *format)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB (get_info (format));
}

gboolean
gst_cl_format_is_yuv (const GstCLFormat *format)
{
  return GST_VIDEO_FORMAT_INFO_IS_YUV (get_info (format));
}

gboolean
gst_cl_format_has_alpha (const GstCLFormat *format)
{
  return GST_VIDEO_FORMAT_INFO_HAS_ALPHA (get_info (format));
}

gboolean
gst_cl_format_is_limited (const GstCLFormat *format)
{
  return format->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
}

gboolean
gst_cl_format_is_centred (const GstCLFormat *format, gboolean vertically)
{
  const GstVideoFormatInfo *info = get_info (format);

  if (vertically)
    return info->h_sub[1] && !(format->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED);
  return info->w_sub[1] && !(format->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED);
}

GstCLFormat
gst_cl_format_with_video (const GstCLFormat *format, GstVideoFormat video)
{
  GstCLFormat result = *format;
  GstVideoInfo defaults;

  result.video = video;
  result.type = GST_CL_U8;
  result.channels = 0;
  if (!gst_cl_format_is_matrix (format) &&
      (format->video == video ||
          (gst_cl_format_is_rgb (format) == gst_cl_format_is_rgb (&result) &&
              gst_cl_format_is_yuv (format) == gst_cl_format_is_yuv (&result))))
    return result;

  /* GStreamer's defaults depend on the height alone. */
  gst_video_info_set_format (&defaults, video, 1, CLAMP (format->height, 1, GST_CL_MAX_SIZE));
  result.colorimetry.range = defaults.colorimetry.range;
  result.colorimetry.matrix = defaults.colorimetry.matrix;
  result.chroma_site = defaults.chroma_site;
  if (gst_cl_format_is_matrix (format))
    result.colorimetry = defaults.colorimetry;
  return result;
}

gint
gst_cl_format_get_spare_byte (const GstCLFormat *format)
{
  if (!gst_cl_format_is_rgb (format))
    return -1;

  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  if (info->pixel_stride[GST_VIDEO_COMP_G] != 4)
    return -1;
  return info->poffset[GST_VIDEO_COMP_G] == 1 ? 3 : 0;
}

gboolean
gst_cl_format_is_equal (const GstCLFormat *a, const GstCLFormat *b)
{
  if (a->width != b->width || a->height != b->height || a->video != b->video)
    return FALSE;
  if (gst_cl_format_is_matrix (a))
    return a->type == b->type && a->channels == b->channels;
  return gst_cl_format_is_limited (a) == gst_cl_format_is_limited (b) &&
      (!gst_cl_format_is_yuv (a) || a->colorimetry.matrix == b->colorimetry.matrix) &&
      gst_cl_format_is_centred (a, FALSE) == gst_cl_format_is_centred (b, FALSE) &&
      gst_cl_format_is_centred (a, TRUE) == gst_cl_format_is_centred (b, TRUE);
}

gboolean
gst_cl_format_check (const GstCLFormat *format, GError **error)
{
  if (MIN (format->width, format->height) < 1 ||
      MAX (format->width, format->height) > GST_CL_MAX_SIZE) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "A frame of %dx%d is outside the limit of 1 to %d pixels a side", format->width,
        format->height, GST_CL_MAX_SIZE);
    return FALSE;
  }
  if (gst_cl_format_is_matrix (format) &&
      (gint64) format->width * format->height * format->channels * types[format->type].size >
          G_MAXINT) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "A matrix of %dx%d with %d channels of %s is over the limit of 2 GiB", format->width,
        format->height, format->channels, types[format->type].name);
    return FALSE;
  }
  return TRUE;
}

static gboolean
parse_matrix (GstCLFormat *format, const GstStructure *structure)
{
  const gchar *name = gst_structure_get_string (structure, "type");

  for (GstCLType type = GST_CL_S32; type < G_N_ELEMENTS (types); type++) {
    if (g_strcmp0 (name, types[type].name) == 0) {
      format->type = type;
      return gst_structure_get_int (structure, "channels", &format->channels);
    }
  }
  return FALSE;
}

static gboolean
parse_picture (GstCLFormat *format, const GstStructure *structure)
{
  g_autoptr (GstCaps) caps = gst_caps_new_full (gst_structure_copy (structure), NULL);
  GstVideoInfo info;

  /* A frame too large for GstVideoInfo must still get as far as gst_cl_format_check. */
  gst_caps_set_simple (caps, "width", G_TYPE_INT, 1, "height", G_TYPE_INT,
      MIN (format->height, GST_CL_MAX_SIZE), NULL);
  if (!gst_structure_get_string (structure, "format") || !gst_caps_is_fixed (caps) ||
      !gst_video_info_from_caps (&info, caps))
    return FALSE;
  format->video = GST_VIDEO_INFO_FORMAT (&info);
  format->colorimetry = info.colorimetry;
  format->par_n = info.par_n;
  format->par_d = info.par_d;

  /* GStreamer 1.22 forgets the siting of caps that have no colorimetry. */
  const gchar *site = gst_structure_get_string (structure, "chroma-site");
  format->chroma_site = site ? gst_video_chroma_site_from_string (site) : info.chroma_site;
  return TRUE;
}

gboolean
gst_cl_format_from_structure (GstCLFormat *format, const GstStructure *structure)
{
  *format = gst_cl_format_matrix (0, 0, 0, GST_CL_U8);
  if (!gst_structure_get_int (structure, "width", &format->width) ||
      !gst_structure_get_int (structure, "height", &format->height))
    return FALSE;
  return gst_structure_has_name (structure, GST_CL_MATRIX_MEDIA_TYPE)
      ? parse_matrix (format, structure)
      : parse_picture (format, structure);
}

gboolean
gst_cl_format_from_caps (GstCLFormat *format, const GstCaps *caps)
{
  return gst_caps_get_size (caps) == 1 &&
      gst_cl_format_from_structure (format, gst_caps_get_structure (caps, 0));
}

GstStructure *
gst_cl_format_to_structure (const GstCLFormat *format)
{
  GstStructure *structure = gst_structure_new (
      gst_cl_format_is_matrix (format) ? GST_CL_MATRIX_MEDIA_TYPE : "video/x-raw", "width",
      G_TYPE_INT, format->width, "height", G_TYPE_INT, format->height, NULL);

  if (gst_cl_format_is_matrix (format)) {
    gst_structure_set (structure, "type", G_TYPE_STRING, types[format->type].name, "channels",
        G_TYPE_INT, format->channels, NULL);
    return structure;
  }

  g_autofree gchar *colorimetry = gst_video_colorimetry_to_string (&format->colorimetry);
  g_autofree gchar *site = gst_video_chroma_site_to_string (format->chroma_site);

  gst_structure_set (structure, "format", G_TYPE_STRING, gst_video_format_to_string (format->video),
      "pixel-aspect-ratio", GST_TYPE_FRACTION, format->par_n, format->par_d, NULL);
  if (colorimetry)
    gst_structure_set (structure, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  if (site && get_info (format)->w_sub[1])
    gst_structure_set (structure, "chroma-site", G_TYPE_STRING, site, NULL);
  return structure;
}

void
gst_cl_format_get_layout (const GstCLFormat *format, GstVideoInfo *layout)
{
  if (!gst_cl_format_is_matrix (format)) {
    gst_video_info_set_format (layout, format->video, format->width, format->height);
    return;
  }
  gst_video_info_set_format (layout, GST_VIDEO_FORMAT_GRAY8, 1, format->height);
  layout->width = layout->stride[0] = format->width * format->channels * types[format->type].size;
  layout->size = (gsize) layout->width * format->height;
}
