/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Views of pictures and matrices on the device. They own nothing, and last for one frame. */
#pragma once

#include <gst/cl/gstclformat.h>

GST_CL_BEGIN_API

/* A buffer on the device. */
typedef struct _GstCLStorage GstCLStorage;

/* Rows of pixels, each of @channels interleaved values. */
typedef struct {
  GstCLStorage *storage;
  gint offset, stride; /* bytes */
  gint width, height, channels;
  GstCLType type;

  /* Pixel (x, y) lies at (x * x_scale + x_site, y * y_scale + y_site) in the picture. */
  gint x_scale, y_scale;
  gfloat x_site, y_site;

  guint32 black; /* opaque black, with channel n in byte n */
} GstCLPlane;

#define GST_CL_MAX_PLANES 3

/* The planes are in GStreamer's order. The one plane of YUY2 and UYVY has 4 channels for each pair
 * of pixels. */
typedef struct {
  GstCLFormat format;
  gint n_planes;
  GstCLPlane planes[GST_CL_MAX_PLANES];
} GstCLImage;

/* The values that fill a row, as bytes. */
gint gst_cl_plane_get_row_size (const GstCLPlane *plane);

/* A view of a rectangle, which must lie inside @plane. */
GstCLPlane gst_cl_plane_crop (const GstCLPlane *plane, gint x, gint y, gint width, gint height);

/* The same for a planar image. @box starts on a whole chroma sample. */
GstCLImage gst_cl_image_crop (const GstCLImage *image, GstVideoRectangle box);

/* An image in the default layout, all in @storage. */
GstCLImage gst_cl_image_describe (const GstCLFormat *format, GstCLStorage *storage);

/* Gives the colour 0xAARRGGBB as a pixel of each plane of an 8-bit picture, with channel n in
 * byte n. */
void gst_cl_format_pack_color (
    const GstCLFormat *format, guint32 argb, guint32 pixels[GST_CL_MAX_PLANES]);

/* How a plane goes on beyond its edges. kernels/pixel.h has the same values. */
typedef enum {
  GST_CL_BORDER_REFLECT_101,
  GST_CL_BORDER_REPLICATE,
  GST_CL_BORDER_REFLECT,
  GST_CL_BORDER_WRAP,
  GST_CL_BORDER_CONSTANT,
} GstCLBorder;

GType gst_cl_border_get_type (void);

GST_CL_END_API
