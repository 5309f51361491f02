/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcolor.h"

#include "gstclformat-private.h"

static GstCLColorMatrix
multiply (const GstCLColorMatrix *second, const GstCLColorMatrix *first)
{
  GstCLColorMatrix product = { 0 };

  for (gint i = 0; i < 3; i++) {
    product.m[i][3] = second->m[i][3];
    for (gint j = 0; j < 4; j++) {
      for (gint k = 0; k < 3; k++)
        product.m[i][j] += second->m[i][k] * first->m[k][j];
    }
  }
  return product;
}

/* Between levels and numbers from 0 to 1, or for chroma from -0.5 to 0.5. */
static GstCLColorMatrix
get_range (const GstCLFormat *format, gboolean to_levels)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  gboolean limited = gst_cl_format_is_limited (format);
  gdouble full = 256.0 - 256.0 / (1 << info->depth[0]);
  GstCLColorMatrix matrix = { 0 };

  for (guint i = 0; i < MIN (info->n_components, 3); i++) {
    gboolean chroma = i > 0 && gst_cl_format_is_yuv (format);
    gdouble span = !limited ? full : chroma ? 224 : 219;
    gdouble zero = chroma ? 128 : limited ? 16 : 0;

    matrix.m[i][i] = to_levels ? span : 1 / span;
    matrix.m[i][3] = to_levels ? zero : -zero / span;
  }
  return matrix;
}

static GstCLColorMatrix
get_model (const GstCLFormat *format, gboolean from_rgb)
{
  gdouble r = 0.299, b = 0.114; /* grey has BT.601's weights, as in OpenCV */

  if (gst_cl_format_is_rgb (format) ||
      (gst_cl_format_is_yuv (format) &&
          !gst_video_color_matrix_get_Kr_Kb (format->colorimetry.matrix, &r, &b)))
    return (GstCLColorMatrix){ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };

  gdouble g = 1 - r - b, u = 2 * (1 - b), v = 2 * (1 - r);
  if (from_rgb)
    return (GstCLColorMatrix){ { { r, g, b }, { -r / u, -g / u, 0.5 }, { 0.5, -g / v, -b / v } } };
  return (GstCLColorMatrix){ { { 1, 0, v }, { 1, -b * u / g, -r * v / g }, { 1, u, 0 } } };
}

GstCLColorMatrix
gst_cl_color_matrix (const GstCLFormat *from, const GstCLFormat *to)
{
  gboolean to_grey = !gst_cl_format_is_rgb (to) && !gst_cl_format_is_yuv (to);
  GstCLColorMatrix steps[] = { get_model (from, FALSE),
    /* The grey of YUV is its own Y, whatever its matrix. */
    get_model (to_grey && gst_cl_format_is_yuv (from) ? from : to, TRUE), get_range (to, TRUE) };
  GstCLColorMatrix matrix = get_range (from, FALSE);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    matrix = multiply (&steps[i], &matrix);
  return matrix;
}
