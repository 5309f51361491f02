/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces each value by one of two outcomes, as it is above a threshold or not. */

#include "ops/lanes.h"

/* The bits of a value that stay, and those that are set, for each of four values in turn. As
 * Outcome on the host. */
typedef struct {
  uint kept, set;
} Outcome;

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

    fetch_early (row (source, y + 1) + x);
    fetch_early (row (target, y + 1) + x);
    store_span (target, x, y,
        blend_bytes (
            apply (dark, values), apply (bright, values), as_bytes (values > (uchar) threshold)));
  }
}
