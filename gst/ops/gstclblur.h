/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gaussian blur, as OpenCV's GaussianBlur. Planes are as gstclseparable.h says. */
#pragma once

#include "gstclseparable.h"

G_BEGIN_DECLS

/* @sigma and @size are in pixels of the picture, and shrink with a plane's subsampling. @size is
 * odd and at most GST_CL_MAX_TAPS. One that is 0 follows from the other. */
void gst_cl_blur (GstCLJob *job, const GstCLPlanes *planes, gdouble sigma, gint size);

/* The size that it uses on a plane of @type that is not subsampled. */
gint gst_cl_get_blur_size (gdouble sigma, gint size, GstCLType type);

/* gst_cl_blur for one plane, or for a crop of one, whose edges are then the border. */
void gst_cl_blur_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target,
    gdouble sigma, gint size, GstCLBorder border);

G_END_DECLS
