/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling. Kernels work out their own weights, so the host sends no tables.
 *
 *   METHOD       the interpolation
 *   TAPS         the source pixels along each axis that make one of the output, up to 4
 *   LARGE_BOXES  1 if an area has more than that */

#include "levels.h"
#include "ops/planes.h"
#include "ops/taps.h"

/* As GstCLInterpolation. */
enum {
  NEAREST,
  LINEAR,
  CUBIC,
  AREA,
};

/* Output pixel i has its first tap at (i * step + start) / unit. Whole numbers keep that exact. As
 * Axis on the host. */
typedef struct {
  int step, start, unit;
  int taps;
  float per_step, per_unit; /* their reciprocals */
} Axis;

typedef struct {
  Axis across, down;
} Scaling;

typedef struct {
  Ints first, remainder;
} Place;

INLINE Place
locate (Axis axis, Ints pixels)
{
  Ints position = pixels * axis.step + axis.start;
  Ints first = round_ints (to_floats (position) * axis.per_unit);
  Ints remainder = position - first * axis.unit;
  Ints too_far = remainder >> 31;

  return (Place){ first + too_far, remainder + (too_far & axis.unit) };
}

INLINE Levels
weight_of (Axis axis, Place place, int tap)
{
  Floats t = to_floats (place.remainder) * axis.per_unit;

  if (METHOD == CUBIC)
    return to_weights (CUBIC_WEIGHT (tap, t));
  if (METHOD != AREA)
    return to_weights (tap ? t : 1 - t);

  Ints covered = lesser (place.remainder + axis.step, (Ints) ((tap + 1) * axis.unit)) -
      greater (place.remainder, (Ints) (tap * axis.unit));

  return to_weights (to_floats (greater (covered, (Ints) 0)) * axis.per_step);
}

#if NATIVE_VECTORS
#include "ops/resize-lines.h"
#else
#include "ops/resize-pixels.h"
#endif

/* @n_spans, of each work-item, counts only with native vectors. */
kernel void
resize (ALL_PLANES, Scaling first, Scaling chroma, int n_spans)
{
  resize_planes (FIRST_PLANES, first, n_spans);
  FOR_EACH_CHROMA (i)
    resize_planes (CHROMA (i), chroma, n_spans);
}
