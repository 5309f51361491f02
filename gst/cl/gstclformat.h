/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a buffer holds: a picture or a matrix. */
#pragma once

#include <gst/cl/gstclprelude.h>
#include <gst/video/video.h>

GST_CL_BEGIN_API

/* Signed and fractional data. The caps have the fields "type" (f32, s32 or u64), "channels" (1 to
 * 4), "width", "height" and "framerate". Rows are tightly packed, in the host's byte order. */
#define GST_CL_MATRIX_MEDIA_TYPE "application/x-cl-matrix"

#define GST_CL_MAX_SIZE 16384

typedef enum {
  GST_CL_U8,
  GST_CL_U16,
  GST_CL_S16,
  GST_CL_S32,
  GST_CL_F32,
  GST_CL_U64, /* two uint to a kernel, as not every device has 64-bit integers */
} GstCLType;

gint gst_cl_type_get_size (GstCLType type);

typedef struct {
  gint width, height;
  GstVideoFormat video; /* GST_VIDEO_FORMAT_UNKNOWN for a matrix */

  /* Pictures */
  GstVideoColorimetry colorimetry;
  GstVideoChromaSite chroma_site;
  gint par_n, par_d; /* pixel aspect ratio */

  /* Matrices */
  GstCLType type;
  gint channels;
} GstCLFormat;

GstCLFormat gst_cl_format_matrix (gint width, gint height, gint channels, GstCLType type);

/* A picture of @format's size. It keeps the colorimetry as far as that applies to @video. */
GstCLFormat gst_cl_format_with_video (const GstCLFormat *format, GstVideoFormat video);

gboolean gst_cl_format_is_matrix (const GstCLFormat *format);
gboolean gst_cl_format_is_rgb (const GstCLFormat *format);
gboolean gst_cl_format_is_yuv (const GstCLFormat *format);
gboolean gst_cl_format_has_alpha (const GstCLFormat *format);

/* The byte of each pixel that holds alpha or padding, or -1 unless @format is RGB of four bytes. */
gint gst_cl_format_get_spare_byte (const GstCLFormat *format);

/* Whether the same bytes mean the same in both. */
gboolean gst_cl_format_is_equal (const GstCLFormat *a, const GstCLFormat *b);

/* Fails if @format is beyond the limits on size. */
gboolean gst_cl_format_check (const GstCLFormat *format, GError **error);

gboolean gst_cl_format_from_caps (GstCLFormat *format, const GstCaps *caps);

/* The default strides, offsets and size. A matrix is described as its bytes, in GRAY8. */
void gst_cl_format_get_layout (const GstCLFormat *format, GstVideoInfo *layout);

GST_CL_END_API
