/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All planes of a picture in one launch, since a launch costs a GPU as much as a plane. */
#pragma once

#include <gst/cl/cl.h>

/* The constants and arguments of ALL_PLANES in kernels/ops/planes.h. The images are planar, and
 * have the same video format. @source may be NULL. */
void gst_cl_kernel_add_planes (
    GstCLKernel *kernel, const GstCLImage *source, const GstCLImage *target);

/* A chroma plane if there is one. All have the same size and siting. */
static inline const GstCLPlane *
gst_cl_image_get_last_plane (const GstCLImage *image)
{
  return &image->planes[MAX (image->n_planes, 1) - 1];
}
