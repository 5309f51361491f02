/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclimage.h"

#include <math.h>

#include "gstclcolor.h"
#include "gstclformat-private.h"
#include "gstclkernel.h"

G_DEFINE_ENUM_TYPE (GstCLBorder, gst_cl_border,
    G_DEFINE_ENUM_VALUE (GST_CL_BORDER_REFLECT_101, "reflect-101"),
    G_DEFINE_ENUM_VALUE (GST_CL_BORDER_REPLICATE, "replicate"),
    G_DEFINE_ENUM_VALUE (GST_CL_BORDER_REFLECT, "reflect"),
    G_DEFINE_ENUM_VALUE (GST_CL_BORDER_WRAP, "wrap"),
    G_DEFINE_ENUM_VALUE (GST_CL_BORDER_CONSTANT, "constant"))

gint
gst_cl_plane_get_row_size (const GstCLPlane *plane)
{
  return plane->width * plane->channels * gst_cl_type_get_size (plane->type);
}

GstCLPlane
gst_cl_plane_crop (const GstCLPlane *plane, gint x, gint y, gint width, gint height)
{
  GstCLPlane crop = *plane;

  crop.offset += y * plane->stride + x * plane->channels * gst_cl_type_get_size (plane->type);
  crop.width = width;
  crop.height = height;
  return crop;
}

/* The last component in a plane is its most subsampled: V, in YUY2. */
static void
describe_plane (const GstCLFormat *format, guint index, GstCLPlane *plane)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  guint last = info->n_components - 1;

  while (info->plane[last] != index)
    last--;
  plane->type = info->bits > 8 ? GST_CL_U16 : GST_CL_U8;
  plane->channels = info->pixel_stride[last] / gst_cl_type_get_size (plane->type);
  plane->width = GST_VIDEO_FORMAT_INFO_SCALE_WIDTH (info, last, format->width);
  plane->height = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT (info, last, format->height);
  plane->x_scale = 1 << info->w_sub[last];
  plane->y_scale = 1 << info->h_sub[last];
  plane->x_site = index > 0 && gst_cl_format_is_centred (format, FALSE) ? 0.5f : 0;
  plane->y_site = index > 0 && gst_cl_format_is_centred (format, TRUE) ? 0.5f : 0;
}

GstCLImage
gst_cl_image_describe (const GstCLFormat *format, GstCLStorage *storage)
{
  GstCLImage image = { .format = *format };
  guint32 black[GST_CL_MAX_PLANES] = { 0 };
  GstVideoInfo layout;

  gst_cl_format_get_layout (format, &layout);
  if (!gst_cl_format_is_matrix (format) && layout.finfo->bits == 8)
    gst_cl_format_pack_color (format, 0xff000000, black);

  image.n_planes = (gint) GST_VIDEO_INFO_N_PLANES (&layout);
  for (gint i = 0; i < image.n_planes; i++) {
    image.planes[i] = (GstCLPlane){ storage, (gint) layout.offset[i], layout.stride[i],
      format->width, format->height, format->channels, format->type, 1, 1, .black = black[i] };
    if (!gst_cl_format_is_matrix (format))
      describe_plane (format, i, &image.planes[i]);
  }
  return image;
}

void
gst_cl_format_pack_color (
    const GstCLFormat *format, guint32 argb, guint32 pixels[GST_CL_MAX_PLANES])
{
  static const GstCLFormat rgb = { .video = GST_VIDEO_FORMAT_RGB };
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  GstCLColorMatrix matrix = gst_cl_color_matrix (&rgb, format);

  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    pixels[i] = 0;
  for (guint c = 0; c < info->n_components; c++) {
    guint32 level = argb >> 24;

    if (c < 3) {
      const gdouble *m = matrix.m[c];
      gdouble exact =
          m[0] * (argb >> 16 & 255) + m[1] * (argb >> 8 & 255) + m[2] * (argb & 255) + m[3];

      level = (guint32) lrint (CLAMP (exact, 0, 255));
    }
    if (c == 0 && info->pixel_stride[0] == 2)
      level |= level << 16; /* both pixels of a pair */
    pixels[info->plane[c]] |= level << 8 * info->poffset[c];
  }

  /* The unused byte of RGBx is opaque, for consumers that take it for alpha. */
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (info) && info->n_components == 3 && info->pixel_stride[0] == 4)
    pixels[0] |=
        0xffU << 8 * (0 + 1 + 2 + 3 - info->poffset[0] - info->poffset[1] - info->poffset[2]);
}

GstCLImage
gst_cl_image_crop (const GstCLImage *image, GstVideoRectangle box)
{
  GstCLImage part = *image;

  part.format.width = box.w;
  part.format.height = box.h;
  for (gint i = 0; i < image->n_planes; i++) {
    const GstCLPlane *plane = &image->planes[i];

    part.planes[i] = gst_cl_plane_crop (plane, box.x / plane->x_scale, box.y / plane->y_scale,
        gst_cl_cover (box.w, plane->x_scale), gst_cl_cover (box.h, plane->y_scale));
  }
  return part;
}
