/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's model of a lens. This is both C and OpenCL C, so that meta moves as the pixels do.
 * Define the type Coordinate first. */

/* In OpenCV's order: k is radial, p tangential, and s the thin prism. */
typedef struct {
  float k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4;
} Lens;

/* Moves a ray's point at a depth of 1 to where the lens shows it. */
static inline void
distort (Lens lens, Coordinate *x, Coordinate *y)
{
  Coordinate r2 = *x * *x + *y * *y;
  Coordinate radial = (1 + r2 * (lens.k1 + r2 * (lens.k2 + r2 * lens.k3))) /
      (1 + r2 * (lens.k4 + r2 * (lens.k5 + r2 * lens.k6)));
  Coordinate gain = radial + 2 * lens.p1 * *y + 2 * lens.p2 * *x;

  *x = *x * gain + r2 * (lens.p2 + lens.s1 + r2 * lens.s2);
  *y = *y * gain + r2 * (lens.p1 + lens.s3 + r2 * lens.s4);
}
