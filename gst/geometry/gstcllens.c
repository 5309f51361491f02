/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllens.h"

#include <math.h>

enum {
  K1,
  K2,
  P1,
  P2,
  K3,
  K4,
  K5,
  K6,
  S1,
  S2,
  S3,
  S4,
  TILT_X,
  TILT_Y,
  N_COEFFICIENTS
};

static GstCLHomography
read_camera (GstCLJob *job, const gchar *name, GstCLNumbers numbers)
{
  const gdouble *m = numbers.values;

  if (gst_cl_numbers_have_shape (numbers, 3, 3) && m[0] != 0 && m[1] == 0 && m[3] == 0 &&
      m[4] != 0 && m[6] == 0 && m[7] == 0 && m[8] == 1)
    return gst_cl_homography_scaling (m[0], m[4], m[2], m[5]);
  gst_cl_job_fail (
      job, "%s must be <<fx, 0, cx>, <0, fy, cy>, <0, 0, 1>>, with fx and fy not 0", name);
  return gst_cl_homography_scaling (1, 1, 0, 0);
}

/* The projection on a sensor that is tilted about x and then y, with the axis at its origin. */
static GstCLHomography
tilt (gdouble x, gdouble y)
{
  return (GstCLHomography){ {
      { cos (x), 0, 0 },
      { -sin (x) * sin (y), cos (y), 0 },
      { sin (y), -cos (y) * sin (x), cos (y) * cos (x) },
  } };
}

void
gst_cl_lens_describe (GstCLJob *job, GstCLNumbers camera, GstCLNumbers distortion,
    GstCLNumbers new_camera, GstCLWarp *warp)
{
  GstCLHomography real = read_camera (job, "camera-matrix", camera);
  GstCLHomography ideal =
      new_camera.rows ? read_camera (job, "new-camera-matrix", new_camera) : real;
  guint count = distortion.rows * distortion.columns;
  gdouble k[N_COEFFICIENTS] = { 0 };

  if (count == K3 || count == K4 || count == S1 || count == TILT_X || count == N_COEFFICIENTS)
    memcpy (k, distortion.values, count * sizeof *k);
  else if (count)
    gst_cl_job_fail (job, "distortion must be 4, 5, 8, 12 or 14 numbers, not %u", count);

  warp->mapping = GST_CL_MAPPING_LENS;
  warp->to_ray = gst_cl_homography_invert (&ideal);
  memcpy (warp->distortion, k, sizeof warp->distortion);
  warp->matrix = gst_cl_homography_chain (tilt (k[TILT_X], k[TILT_Y]), real);
}

gboolean
gst_cl_lens_look_up (gconstpointer warp, gdouble *x, gdouble *y)
{
  const GstCLWarp *lens = warp;
  const gdouble *k = lens->distortion;

  gst_cl_homography_move (&lens->to_ray, x, y);

  gdouble r2 = *x * *x + *y * *y;
  gdouble radial = (1 + r2 * (k[K1] + r2 * (k[K2] + r2 * k[K3]))) /
      (1 + r2 * (k[K4] + r2 * (k[K5] + r2 * k[K6])));
  gdouble gain = radial + 2 * k[P1] * *y + 2 * k[P2] * *x;

  *x = *x * gain + r2 * (k[P2] + k[S1] + r2 * k[S2]);
  *y = *y * gain + r2 * (k[P1] + k[S3] + r2 * k[S4]);
  return gst_cl_homography_move (&lens->matrix, x, y);
}
