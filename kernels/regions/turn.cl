/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turned copies of a grey picture at half its size, for a detector rather than for the eye. */

#include "pixel.h"

/* As in gstcltilt.c. */
#define FRACTION_BITS 12

/* View pixel (x, y) is the mean of the 2x2 pixels from origin + x across + y down, in fixed point.
 */
typedef struct {
  int origin_x, origin_y, across_x, across_y, down_x, down_y;
} View;

/* The views are of one height, and lie below each other in @target. */
kernel void
turn (INPUT (source), OUTPUT (target), global const View *views, int view_height)
{
  OPEN (source);
  OPEN (target);

  FOR_EACH_SPAN (x, y, target) {
    View view = views[y / view_height];
    int down = y % view_height;
    int place_x = view.origin_x + x * view.across_x + down * view.down_x;
    int place_y = view.origin_y + x * view.across_y + down * view.down_y;

    FOR_EACH_LANE (i, target.width - x < LANES ? target.width - x : LANES) {
      int left = (place_x + i * view.across_x) >> FRACTION_BITS;
      int top = (place_y + i * view.across_y) >> FRACTION_BITS;
      int sum = 0;

      if ((uint) left < source.width - 1 && (uint) top < source.height - 1) {
        global const uchar *upper = row (source, top) + left, *lower = upper + source.stride;

        sum = upper[0] + upper[1] + lower[0] + lower[1] + 2;
      }
      row (target, y)[x + i] = sum >> 2;
    }
  }
}
