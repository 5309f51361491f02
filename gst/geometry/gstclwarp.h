/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sampler: each output pixel takes the colour at some place in the input. */
#pragma once

#include <gst/ops/gstclresize.h>

#include "gstclhomography.h"

typedef struct {
  GstCLInterpolation interpolation;
  GstCLBorder border;
  guint fill_color;
} GstCLSampling;

/* GstCLInterpolation without "area". */
GType gst_cl_warp_interpolation_get_type (void);

/* The properties for settings that have the fields of GstCLSampling. */
#define GST_CL_SAMPLING_PROPERTIES(Settings) \
  GST_CL_ENUM (Settings, interpolation, "How colours between pixels are found", \
      gst_cl_warp_interpolation_get_type, GST_CL_INTERPOLATION_LINEAR), \
      GST_CL_BORDER (Settings, GST_CL_BORDER_CONSTANT), \
      GST_CL_UINT (Settings, fill_color, "Colour of a constant border, as 0xAARRGGBB", 0, \
          G_MAXUINT32, 0xff000000)
#define GST_CL_SAMPLING(settings) \
  { \
    (settings)->interpolation, (settings)->border, (settings)->fill_color \
  }

#define GST_CL_OUTPUT_SIZE_PROPERTIES(Settings) \
  GST_CL_INT ( \
      Settings, output_width, "Width of the output; 0 for the input's", 0, GST_CL_MAX_SIZE, 0), \
      GST_CL_INT (Settings, output_height, "Height of the output; 0 for the input's", 0, \
          GST_CL_MAX_SIZE, 0)

static inline void
gst_cl_format_override_size (GstCLFormat *format, gint width, gint height)
{
  format->width = width ? width : format->width;
  format->height = height ? height : format->height;
}

/* Users may also give all rows as one. */
static inline gboolean
gst_cl_numbers_have_shape (GstCLNumbers numbers, guint rows, guint columns)
{
  return numbers.rows * numbers.columns == rows * columns &&
      (numbers.rows == 1 || numbers.rows == rows);
}

/* Each is a program of its own. kernels/geometry/warp.cl has the same values. */
typedef enum {
  GST_CL_MAPPING_AFFINE,
  GST_CL_MAPPING_PERSPECTIVE,
  GST_CL_MAPPING_LENS,
  GST_CL_MAPPING_MAP,
} GstCLMapping;

#define GST_CL_LENS_COEFFICIENTS 12

/* The sampler reads this many points of a map at once, so rows are padded to a multiple of it. */
#define GST_CL_MAP_RUN 16

static inline gint
gst_cl_get_map_stride (const GstCLPlane *plane)
{
  return GST_ROUND_UP_N (plane->width, GST_CL_MAP_RUN);
}

/* Where in the input each pixel of the output comes from. */
typedef struct {
  GstCLSampling sampling;
  GstCLMapping mapping;
  GstCLHomography matrix; /* for a lens, what follows the distortion */

  /* A lens: a scaling from pixels to its coordinates, and OpenCV's coefficients. */
  GstCLHomography to_ray;
  gfloat distortion[GST_CL_LENS_COEFFICIENTS];

  /* A map: a float x and y for each pixel of the first plane, and then for each of the second, in
   * that plane's own coordinates. */
  GstCLStorage *map;
} GstCLWarp;

/* Makes the job's output from its input. Meta moves too, except through a lens or a map. */
void gst_cl_warp (GstCLJob *job, const GstCLWarp *warp);
