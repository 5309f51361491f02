/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies pixels into fewer or more channels, of bytes or of WORDS. Added channels are as
 * read_imagef would give them: 0, and @one for the fourth. */

#include "pixel.h"

#if WORDS
typedef uint Value;
#else
typedef uchar Value;
#endif

kernel void
change_channels (INPUT (source), OUTPUT (target), uint one)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_CELL (x, y, target.width, target.height) {
    UNROLLED (i, TARGET_CHANNELS) {
      ROW (Value, target, y)
      [x * TARGET_CHANNELS + i] =
          i < SOURCE_CHANNELS ? ROW (Value, source, y)[x * SOURCE_CHANNELS + i] : one * (i == 3);
    }
  }
}
