/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces each value by one of two outcomes, as it is above a threshold or not.
 *
 *   OFFSETS     if the values are the brightness of RGB, those of red, green and blue in a pixel
 *   PIXEL_SIZE  of such a pixel */

#include "pixel.h"

/* The bits of a value that stay, and those that are set, for each of four values in turn. As
 * Outcome on the host. */
typedef struct {
  uint kept, set;
} Outcome;

#ifdef OFFSETS

#include "grey.h"
#include "ops/pairs.h"

INLINE Ushorts
apply (Outcome outcome, Ushorts values)
{
  return (values & (ushort) (uchar) outcome.kept) | (ushort) (uchar) outcome.set;
}

kernel void
threshold (INPUT (source), OUTPUT (target), int threshold, Outcome dark, Outcome bright)
{
  OPEN (source);
  OPEN (target);
  const int offsets[3] = { OFFSETS };

  FOR_EACH_PAIR (x, y, target) {
    Records pairs = load_pairs (source, x, y, PIXEL_SIZE), results = fill_records (0);

    UNROLLED (i, 2) {
      Ushorts grey = get_opencv_grey (get_byte (&pairs, i * PIXEL_SIZE + offsets[0]),
          get_byte (&pairs, i * PIXEL_SIZE + offsets[1]),
          get_byte (&pairs, i * PIXEL_SIZE + offsets[2]));

      set_byte (&results, i, grey > (ushort) threshold ? apply (bright, grey) : apply (dark, grey));
    }
    store_pairs (target, x, y, 1, &results);
  }
}

#else

#include "ops/lanes.h"

INLINE Bytes
apply (Outcome outcome, Bytes values)
{
  return (values & repeat_bytes (outcome.kept)) | repeat_bytes (outcome.set);
}

kernel void
threshold (INPUT (source), OUTPUT (target), int threshold, Outcome dark, Outcome bright)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    Bytes values = load_span (source, x, y);

    store_span (target, x, y,
        blend_bytes (
            apply (dark, values), apply (bright, values), as_bytes (values > (uchar) threshold)));
  }
}

#endif
