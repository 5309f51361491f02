/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A conversion that only moves the bytes of each pixel, which a CPU does in one shuffle for four.
 *
 *   SOURCE_SIZE, TARGET_SIZE  bytes of a pixel
 *   ORDER                     for each byte of the target, that of the source, or -1 for 255 */

#include "pixel.h"

#define PIXELS 4
#define SHUFFLES 4 /* for each step of the loop */

/* Reads and writes LANES bytes, which may be more than the pixels have. */
INLINE void
reorder_pixels (global const uchar *from, global uchar *to)
{
  const int order[4] = { ORDER };
  ByteLanes old = { load_bytes (from) }, moved, opaque;

  UNROLLED (i, LANES) {
    int byte = order[i % TARGET_SIZE];

    moved.lane[i] = old.lane[i / TARGET_SIZE % PIXELS * SOURCE_SIZE + (byte < 0 ? 0 : byte)];
    opaque.lane[i] = byte < 0 ? 255 : 0;
  }
  STORE (Bytes, global, to, moved.vector | opaque.vector);
}

kernel void
reorder (INPUT (source), OUTPUT (target))
{
  OPEN (source);
  OPEN (target);
  const int order[4] = { ORDER };
  int last = source.width - (SHUFFLES - 1) * PIXELS - cover (LANES, min (SOURCE_SIZE, TARGET_SIZE));

  FOR_EACH_CELL (unused, y, 1, source.height) {
    global const uchar *from = row (source, y);
    global uchar *to = row (target, y);
    int x = 0;

    for (; x <= last; x += SHUFFLES * PIXELS) {
      fetch_early (from + source.stride + x * SOURCE_SIZE);
      fetch_early (to + target.stride + x * TARGET_SIZE);
      UNROLLED (n, SHUFFLES)
        reorder_pixels (from + (x + n * PIXELS) * SOURCE_SIZE, to + (x + n * PIXELS) * TARGET_SIZE);
    }
    for (; x < source.width; x++)
      UNROLLED (i, TARGET_SIZE)
        to[x * TARGET_SIZE + i] = order[i] < 0 ? 255 : from[x * SOURCE_SIZE + order[i]];
  }
}
