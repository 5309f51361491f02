/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclhomography.h"

#include <math.h>

/* A sum this much smaller than its terms is taken for their rounding error. */
#define CANCELLED 1e-12

GstCLHomography
gst_cl_homography_scaling (gdouble x_scale, gdouble y_scale, gdouble x_shift, gdouble y_shift)
{
  return (GstCLHomography){ { { x_scale, 0, x_shift }, { 0, y_scale, y_shift }, { 0, 0, 1 } } };
}

GstCLHomography
gst_cl_homography_chain (GstCLHomography first, GstCLHomography second)
{
  GstCLHomography both = { 0 };

  for (gint row = 0; row < 3; row++) {
    for (gint column = 0; column < 3; column++) {
      for (gint i = 0; i < 3; i++)
        both.m[row][column] += second.m[row][i] * first.m[i][column];
    }
  }
  return both;
}

/* The product down a diagonal of the minor, to the right for a @step of 1 and to the left for 2. */
static gdouble
diagonal (const GstCLHomography *self, gint row, gint column, gint step)
{
  return self->m[(row + 1) % 3][(column + step) % 3] *
      self->m[(row + 2) % 3][(column + 2 * step) % 3];
}

static gdouble
cofactor (const GstCLHomography *self, gint row, gint column)
{
  return diagonal (self, row, column, 1) - diagonal (self, row, column, 2);
}

static gdouble
determinant (const GstCLHomography *self)
{
  gdouble sum = 0;

  for (gint i = 0; i < 3; i++)
    sum += self->m[0][i] * cofactor (self, 0, i);
  return sum;
}

gboolean
gst_cl_homography_is_singular (const GstCLHomography *self)
{
  gdouble terms = 0;

  for (gint i = 0; i < 3; i++) {
    terms +=
        fabs (self->m[0][i]) * (fabs (diagonal (self, 0, i, 1)) + fabs (diagonal (self, 0, i, 2)));
  }
  return !(fabs (determinant (self)) > CANCELLED * terms);
}

GstCLHomography
gst_cl_homography_invert (const GstCLHomography *self)
{
  GstCLHomography inverse;
  gdouble divisor = determinant (self);

  for (gint row = 0; row < 3; row++) {
    for (gint column = 0; column < 3; column++)
      inverse.m[column][row] = cofactor (self, row, column) / divisor;
  }
  return inverse;
}

static gdouble
apply_row (const gdouble row[3], gdouble x, gdouble y)
{
  return row[0] * x + row[1] * y + row[2];
}

gboolean
gst_cl_homography_move (gconstpointer self, gdouble *x, gdouble *y)
{
  const GstCLHomography *h = self;
  gdouble across = apply_row (h->m[0], *x, *y), down = apply_row (h->m[1], *x, *y);
  gdouble depth = apply_row (h->m[2], *x, *y);

  *x = across / depth;
  *y = down / depth;
  return depth > 0 && isfinite (*x) && isfinite (*y);
}

static GstCLHomography
with_columns (const gdouble *a, const gdouble *b, const gdouble *c)
{
  return (GstCLHomography){ { { a[0], b[0], c[0] }, { a[1], b[1], c[1] }, { 1, 1, 1 } } };
}

GstCLHomography
gst_cl_homography_to_points (const gdouble *points, guint n_points)
{
  GstCLHomography result = with_columns (points, points + 2, points + 4);

  /* By Cramer's rule, weigh the columns so that they add up to the fourth point. */
  for (gint i = 0; n_points == 4 && i < 3; i++) {
    const gdouble *corners[3] = { points, points + 2, points + 4 };

    corners[i] = points + 6;

    GstCLHomography triangle = with_columns (corners[0], corners[1], corners[2]);
    gdouble weight = gst_cl_homography_is_singular (&triangle) ? 0 : determinant (&triangle);

    for (gint row = 0; row < 3; row++)
      result.m[row][i] *= weight;
  }
  return result;
}
