/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cllaplacian
 *
 * Adds up the second derivatives in x and y, exactly as OpenCV's Laplacian. The output is as that
 * of clsobel: absolute values in a picture, or signed ones in an application/x-cl-matrix.
 *
 * With kernel-size=1, neighbors picks the pixels that each one is compared with: 2 are left and
 * right, 4 adds above and below, and 8 the diagonals. Larger sizes need neighbors=4.
 *
 * gst-launch-1.0 v4l2src ! cllaplacian kernel-size=3 ! videoconvert ! autovideosink
 */
#include "gstclderivative.h"

typedef struct {
  gint kernel_size, neighbors;
  gdouble scale, delta;
  GstCLBorder border;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, kernel_size, "3, 5 or 7; 1 for 3 without smoothing", 1,
      GST_CL_MAX_DERIVATIVE_SIZE, 1),
  GST_CL_INT (
      Settings, neighbors, "2, 4 or 8: the pixels to compare with at kernel-size=1", 2, 8, 4),
  GST_CL_DOUBLE (Settings, scale, "Multiplies the result", -1e6, 1e6, 1),
  GST_CL_DOUBLE (Settings, delta, "Is then added to it", -1e6, 1e6, 0),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

static GstCLDerivative
describe (gint size, gint neighbors)
{
  if (neighbors == 8)
    return (GstCLDerivative){ 3, 2, { { 1, 1, 1 }, { 0, -9, 0 } }, { { 1, 1, 1 }, { 0, 1, 0 } } };

  GstCLDerivative derivative = { .size = MAX (size, 3), .n_terms = neighbors / 2 };
  for (gint term = 0; term < derivative.n_terms; term++) {
    gst_cl_get_sobel_weights (size, term == 0 ? 2 : 0, derivative.across[term]);
    gst_cl_get_sobel_weights (size, term == 0 ? 0 : 2, derivative.down[term]);
  }
  return derivative;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint size = settings->kernel_size, neighbors = settings->neighbors;

  if (size % 2 == 0) {
    gst_cl_job_fail (job, "kernel-size must be odd, not %d", size);
  } else if (neighbors != 2 && neighbors != 4 && neighbors != 8) {
    gst_cl_job_fail (job, "neighbors must be 2, 4 or 8, not %d", neighbors);
  } else if (neighbors != 4 && size != 1) {
    gst_cl_job_fail (job, "neighbors=%d needs kernel-size=1, not %d", neighbors, size);
  } else {
    GstCLDerivative derivative = describe (size, neighbors);

    gst_cl_derive (job, &derivative, settings->scale, settings->delta, settings->border);
  }
}

const GstCLElementInfo gst_cl_laplacian = {
  .name = "cllaplacian",
  .title = "Laplacian",
  .klass = "Filter/Effect/Video",
  .description = "Finds edges with the sum of the second derivatives",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_MAY_GIVE_MATRIX | GST_CL_REPEATS,
  .run = run,
};
