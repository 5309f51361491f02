/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclblur.h"

#include <math.h>

/* What OpenCV uses for sizes up to 9 when there is no sigma: the middle weight, then outwards. */
static const gdouble fixed_weights[][5] = { { 1 }, { 2, 1 }, { 6, 4, 1 }, { 18, 14, 7, 2 },
  { 60, 51, 30, 13, 4 } };

gint
gst_cl_get_blur_size (gdouble sigma, gint size, GstCLType type)
{
  gdouble from_sigma = rint (sigma * (type == GST_CL_U8 ? 6 : 8) + 1);

  return size > 0 ? size : (gint) fmin (from_sigma, GST_CL_MAX_TAPS) | 1;
}

static void
make_taps (GstCLTaps *taps, gdouble sigma, gint size, gint subsampling, GstCLType type)
{
  gdouble half[GST_CL_MAX_TAPS / 2 + 1], sum = 0;

  sigma /= subsampling;
  size = size > 0 ? size / subsampling | 1 : gst_cl_get_blur_size (sigma, 0, type);

  gint radius = size / 2;
  gboolean fixed = radius == 0 || (sigma == 0 && radius < (gint) G_N_ELEMENTS (fixed_weights));

  if (sigma == 0)
    sigma = 0.3 * (radius - 1) + 0.8;
  taps->size = size;
  for (gint i = 0; i <= radius; i++) {
    half[i] = fixed ? fixed_weights[radius][i] : exp (-0.5 * pow (i / sigma, 2));
    sum += i > 0 ? 2 * half[i] : half[i];
  }
  for (gint i = 0; i <= radius; i++)
    taps->weights[radius - i] = taps->weights[radius + i] = half[i] / sum;
}

void
gst_cl_blur (GstCLJob *job, const GstCLPlanes *planes, gdouble sigma, gint size)
{
  GstCLSeparable filters[GST_CL_MAX_PLANES];

  for (gint i = 0; i < planes->n_planes; i++) {
    const GstCLPlane *source = &planes->sources[i];

    make_taps (&filters[i].across, sigma, size, MAX (source->x_scale, 1), source->type);
    make_taps (&filters[i].down, sigma, size, MAX (source->y_scale, 1), source->type);
  }
  gst_cl_smooth (job, planes, filters);
}

void
gst_cl_blur_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, gdouble sigma,
    gint size, GstCLBorder border)
{
  GstCLPlanes planes = gst_cl_planes_single (source, target, border);

  gst_cl_blur (job, &planes, sigma, size);
}
