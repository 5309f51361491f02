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
    global const Value *from = ROW (Value, source, y) + x * SOURCE_CHANNELS;
    global Value *to = ROW (Value, target, y) + x * TARGET_CHANNELS;

    UNROLLED (i, TARGET_CHANNELS)
      to[i] = i < SOURCE_CHANNELS ? from[i] : one * (i == 3);
  }
}
