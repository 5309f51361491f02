/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clsobel
 *
 * Finds edges with a derivative, exactly as OpenCV's Sobel. A picture gets the absolute value, as
 * from convertScaleAbs, of each colour or of luma: chroma becomes grey and alpha stays. Ask for
 * application/x-cl-matrix downstream to get the signed values as floats.
 *
 * With magnitude=true the result is the length of the gradient, from the derivatives in x and in y
 * of the higher of the two orders.
 *
 * gst-launch-1.0 v4l2src ! clsobel magnitude=true ! videoconvert ! autovideosink
 */
#include "gstclderivative.h"

#define SCHARR (-1)

typedef struct {
  gint x_order, y_order, kernel_size;
  gboolean magnitude;
  gdouble scale, delta;
  GstCLBorder border;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, x_order, "Order of the derivative in x", 0, 6, 1),
  GST_CL_INT (Settings, y_order, "Order of the derivative in y", 0, 6, 0),
  GST_CL_INT (Settings, kernel_size, "3, 5 or 7; 1 for 3 without smoothing; -1 for Scharr's 3",
      SCHARR, GST_CL_MAX_DERIVATIVE_SIZE, 3),
  GST_CL_BOOLEAN (Settings, magnitude, "Give the length of the gradient", FALSE),
  GST_CL_DOUBLE (Settings, scale, "Multiplies the result", -1e6, 1e6, 1),
  GST_CL_DOUBLE (Settings, delta, "Is then added to it", -1e6, 1e6, 0),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

static void
get_weights (gint size, gint order, gint *weights)
{
  if (size == SCHARR && order == 0)
    memcpy (weights, (gint[]){ 3, 10, 3 }, 3 * sizeof (gint));
  else
    gst_cl_get_sobel_weights (size == SCHARR ? 3 : size, order, weights);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint size = settings->kernel_size, order = MAX (settings->x_order, settings->y_order);
  gint x_order = settings->magnitude ? order : settings->x_order;
  gint y_order = settings->magnitude ? 0 : settings->y_order;
  GstCLDerivative derivative = {
    .size = MAX (size, 3), .n_terms = settings->magnitude ? 2 : 1, .magnitude = settings->magnitude
  };

  if (size % 2 == 0) {
    gst_cl_job_fail (job, "kernel-size must be odd, not %d", size);
  } else if (order == 0) {
    gst_cl_job_fail (job, "x-order and y-order cannot both be 0");
  } else if (size == SCHARR && x_order + y_order != 1) {
    gst_cl_job_fail (job, "x-order and y-order must add up to 1 with kernel-size=-1");
  } else if (order >= derivative.size) {
    gst_cl_job_fail (
        job, "x-order and y-order must be below %d with kernel-size=%d", derivative.size, size);
  } else {
    for (gint term = 0; term < derivative.n_terms; term++) {
      get_weights (size, term == 0 ? x_order : y_order, derivative.across[term]);
      get_weights (size, term == 0 ? y_order : x_order, derivative.down[term]);
    }
    gst_cl_derive (job, &derivative, settings->scale, settings->delta, settings->border);
  }
}

const GstCLElementInfo gst_cl_sobel = {
  .name = "clsobel",
  .title = "Sobel derivative",
  .klass = "Filter/Effect/Video",
  .description = "Finds edges with a first or higher derivative",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_MAY_GIVE_MATRIX | GST_CL_REPEATS,
  .run = run,
};
