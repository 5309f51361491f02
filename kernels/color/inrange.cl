/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives each pixel the colour of the first range that it lies in, or else the fill colour.
 *
 *   TESTED_SIZE  the bytes of a pixel that is tested
 *   PIXEL_SIZE   and of one that is written
 *   KEEPS        1 if a pixel in a range stays as it is: in @frame if brightness is tested */

#include "ops/pairs.h"

/* For each byte of a pixel. As Range on the host. */
typedef struct {
  uchar lowest[4], highest[4];
  uint color;
} Range;

/* Of pixel @i of each pair: all ones where it is in the range. */
INLINE Ushorts
contains (global const Range *range, const Records *pairs, int i)
{
  Shorts margins = 0;

  UNROLLED (c, TESTED_SIZE) {
    Shorts value = to_shorts (get_byte (pairs, i * TESTED_SIZE + c));

    margins |= (value - (short) range->lowest[c]) | ((short) range->highest[c] - value);
  }
  return to_ushorts (~margins >> (short) 15);
}

/* Of pairs that have one colour, with its byte n in byte n of @color. */
INLINE Ushorts
word_of (uint color, int word)
{
  uchar low = color >> 2 * word % PIXEL_SIZE * 8, high = color >> (2 * word + 1) % PIXEL_SIZE * 8;

  return (ushort) (low | high << 8);
}

kernel void
select_ranges (INPUT (tested), INPUT (frame), OUTPUT (target), global const Range *restrict ranges,
    int n_ranges, uint fill)
{
  OPEN (tested);
  OPEN (frame);
  OPEN (target);

  FOR_EACH_PAIR (x, y, target) {
    const Records pairs = load_pairs (tested, x, y, TESTED_SIZE);
    const Records kept = KEEPS && TESTED_SIZE == 1 ? load_pairs (frame, x, y, PIXEL_SIZE) : pairs;
    Records result = fill_records (0);

    UNROLLED (word, PIXEL_SIZE)
      result.word[word] = word_of (fill, word);
    for (int n = n_ranges - 1; n >= 0; n--) {
      const Ushorts inside[2] = { contains (ranges + n, &pairs, 0),
        contains (ranges + n, &pairs, 1) };

      UNROLLED (word, PIXEL_SIZE) {
        int low = 2 * word, high = low + 1;
        Ushorts mask = (inside[low / PIXEL_SIZE] & (ushort) 0x00ff) |
            (inside[high / PIXEL_SIZE] & (ushort) 0xff00);
        Ushorts chosen = KEEPS ? kept.word[word] : word_of (ranges[n].color, word);

        result.word[word] = (result.word[word] & ~mask) | (chosen & mask);
      }
    }
    store_pairs (target, x, y, PIXEL_SIZE, &result);
  }
}
