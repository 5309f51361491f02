/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllens.h"

#include <math.h>

typedef gdouble Coordinate;
#include <kernels/geometry/lens.h>

G_STATIC_ASSERT (sizeof (Lens) == sizeof (gfloat) * GST_CL_LENS_COEFFICIENTS);

/* The two numbers that may follow those of a Lens. */
enum {
  TILT_X = GST_CL_LENS_COEFFICIENTS,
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

  if (count == 4 || count == 5 || count == 8 || count == 12 || count == N_COEFFICIENTS)
    memcpy (k, distortion.values, count * sizeof *k);
  else if (count)
    gst_cl_job_fail (job, "distortion must be 4, 5, 8, 12 or 14 numbers, not %u", count);

  warp->mapping = GST_CL_MAPPING_LENS;
  warp->to_ray = gst_cl_homography_invert (&ideal);
  for (gint i = 0; i < GST_CL_LENS_COEFFICIENTS; i++)
    warp->distortion[i] = (gfloat) k[i];
  warp->matrix = gst_cl_homography_chain (tilt (k[TILT_X], k[TILT_Y]), real);
}

gboolean
gst_cl_lens_look_up (gconstpointer data, gdouble *x, gdouble *y)
{
  const GstCLWarp *warp = data;
  Lens lens;

  memcpy (&lens, warp->distortion, sizeof lens);
  gst_cl_homography_move (&warp->to_ray, x, y);
  distort (lens, x, y);
  return gst_cl_homography_move (&warp->matrix, x, y);
}
