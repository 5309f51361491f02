/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Follows the borders of a mask, in short pieces that the host joins.
 *
 * A border passes each end of each run once: downwards at a left end, and upwards at a right end.
 * Such an end is a side. A side's place is that of the pixel to its right, which may be the clear
 * one after the row. Borders are cut at each side that could be a contour's first, and at all sides
 * in every CUT_ROWS-th row, which bounds the steps in a piece. */

#include "features/list.h"
#include "features/mask.h"

#define CUT_ROWS (GPU ? 16 : 64)

typedef struct {
  int x, y; /* of the set pixel */
  int heading; /* 1 for down, -1 for up */
} Side;

/* As in gstclfindcontours.c. */
typedef struct {
  uint place; /* of the first side */
  int next; /* the piece that follows */
  int neighbor; /* a piece of the nearest border to the left, or -1 */
  int first_point, n_points;
  uchar is_right_end, first_move, last_move, unused;
} Piece;

/* The first pixel from @x on, going by @step, where row @set_y is set or row @clear_y is clear. */
INLINE int
scan (Plane mask, int x, int step, int set_y, int clear_y)
{
  int i = x >> 5;
  uint ahead = step > 0 ? ~0u << (x & (WORD - 1)) : ~0u >> (~x & (WORD - 1));
  uint stops = (word_at (mask, i, set_y) | ~word_at (mask, i, clear_y)) & ahead;

  while (!stops) {
    i += step;
    stops = word_at (mask, i, set_y) | ~word_at (mask, i, clear_y);
  }
  return i * WORD + (step > 0 ? lowest_bit (stops) : highest_bit (stops));
}

INLINE uint
sides_in_word (Plane mask, int i, int y)
{
  return word_at (mask, i, y) ^ left_of_word (mask, i, y);
}

/* Those of @sides in a word at which a contour may start: at a run with nothing above it, or at a
 * gap that is covered all over. */
INLINE uint
possible_starts (Plane mask, int i, int y, uint sides)
{
  uint here = word_at (mask, i, y), above = word_at (mask, i, y - 1), starts = 0;
  uint runs = here & ~widened_word (mask, i, y - 1), gaps = ~here & above;

  FOR_EACH_BIT (bit, sides & (runs | gaps)) {
    /* A run must end before the row above is set, and a gap before the row above is clear. */
    uint is_run = here >> bit & 1;
    int stop = scan (mask, i * WORD + bit, 1, y - is_run, y - !is_run);

    starts |= (uint) (bit_at (mask, stop, y - is_run) != is_run) << bit;
  }
  return starts;
}

kernel void
cut (INPUT (mask), OUTPUT (cuts), OUTPUT (ranks), LIST (pieces))
{
  OPEN (mask);
  OPEN (cuts);
  OPEN (ranks);
  OPEN_LIST (pieces);
  local int shared;
  int count = 0;

  FOR_EACH_CELL (i, y, cuts.width, cuts.height) {
    uint bits = sides_in_word (mask, i, y);

    if (bits && y % CUT_ROWS != 0)
      bits = possible_starts (mask, i, y, bits);
    ROW (uint, cuts, y)[i] = bits;
    count += popcount (bits);
  }

  int next = reserve_together (pieces, count, &shared);

  FOR_EACH_CELL (i, y, cuts.width, next < 0 ? 0 : cuts.height) {
    ROW (int, ranks, y)[i] = next;
    FOR_EACH_BIT (bit, ROW (uint, cuts, y)[i])
      ITEMS (Piece, pieces)[next++].place = pack_place (i * WORD + bit, y);
  }
}

/* The index of the piece that starts at a cut. */
INLINE int
rank_of (Plane cuts, Plane ranks, int2 place)
{
  return ROW (int, ranks, place.y)[place.x / WORD] +
      popcount (ROW (uint, cuts, place.y)[place.x / WORD] & low_bits (place.x % WORD));
}

/* Takes down the places of the pixels at which a border turns, or of all. It keeps the first
 * PEN_ROOM of them to itself, unless it has a target. */
#define PEN_ROOM (GPU ? 24 : 512)

typedef struct {
  uint *kept;
  global uint *target;
  bool every_pixel;
  bool keeps; /* .kept cannot tell, since on Rusticl a private address may be 0 */
  int count;
  uchar first_move, last_move; /* 0 for none */
} Pen;

INLINE void
take_down (Pen *pen, int index, uint place)
{
  if (pen->target)
    pen->target[index] = place;
  else if (pen->keeps)
    pen->kept[min (index, PEN_ROOM)] = place;
}

/* From (x, y), @length pixels in one of the eight directions. */
INLINE void
move (Pen *pen, int x, int y, int dx, int dy, int length)
{
  uchar code = length ? 1 + (dx + 1) + 3 * (dy + 1) : pen->last_move;

  pen->first_move = pen->count ? pen->first_move : code;
  if (pen->every_pixel) {
    for (int i = 0; i < length; i++)
      take_down (pen, pen->count++, pack_place (x + i * dx, y + i * dy));
  } else {
    /* Writing a place that does not count is faster than a branch. */
    if (!pen->target || code != pen->last_move)
      take_down (pen, pen->count, pack_place (x, y));
    pen->count += code != pen->last_move;
  }
  pen->last_move = code;
}

INLINE Side
next_side (Plane mask, Side side, Pen *pen)
{
  int x = side.x, y = side.y, step = side.heading, other_y = y + side.heading;

  if (bit_at (mask, x - step, other_y)) {
    /* The next row juts out: go onto it, and outwards along it. */
    move (pen, x, y, -step, step, 1);
    step = -step;
    x += step;
    other_y = y;
    y += side.heading;
  } else if (bit_at (mask, x, other_y)) {
    move (pen, x, y, 0, step, 1);
    return (Side){ x, other_y, step };
  }

  /* Along row y, until it ends or meets the other row. */
  int stop = scan (mask, x + step, step, other_y, y), last = stop - step;

  move (pen, x, y, step, 0, (last - x) * step);
  if (!bit_at (mask, stop, other_y))
    return (Side){ last, y, -step };
  move (pen, last, y, step, step, 1);
  return (Side){ stop, other_y, step };
}

INLINE Side
side_at (Plane mask, int2 place)
{
  return bit_at (mask, place.x, place.y) ? (Side){ place.x, place.y, 1 }
                                         : (Side){ place.x - 1, place.y, -1 };
}

/* Goes from the side at @place to the next cut, and returns that one's place. */
INLINE int2
follow (Plane mask, Plane cuts, int2 place, Pen *pen)
{
  Side side = side_at (mask, place);

  do {
    side = next_side (mask, side, pen);
    place = (int2) (side.x + (side.heading < 0), side.y);
  } while (!bit_at (cuts, place.x, place.y));
  return place;
}

INLINE int
find_neighbor (Plane mask, Plane cuts, Plane ranks, int2 place)
{
  int i = place.x / WORD;
  uint sides = sides_in_word (mask, i, place.y) & low_bits (place.x % WORD);
  Pen pen = { 0 };

  while (!sides && i > 0)
    sides = sides_in_word (mask, --i, place.y);
  if (!sides)
    return -1;
  place.x = i * WORD + highest_bit (sides);
  if (!bit_at (cuts, place.x, place.y))
    place = follow (mask, cuts, place, &pen);
  return rank_of (cuts, ranks, place);
}

kernel void
trace (INPUT (mask), INPUT (cuts), INPUT (ranks), int every_pixel, LIST (pieces), LIST (points))
{
  OPEN (mask);
  OPEN (cuts);
  OPEN (ranks);
  OPEN_LIST (pieces);
  OPEN_LIST (points);

  FOR_EACH_CELL (i, only, length_of (pieces), 1) {
    global Piece *piece = ITEMS (Piece, pieces) + i;
    uint start = piece->place, kept[PEN_ROOM + 1];
    int2 place = unpack_place (start);
    Pen pen = { kept, 0, every_pixel, true };
    int2 next = follow (mask, cuts, place, &pen);
    bool may_be_first = pack_place (next.x, next.y) >= start &&
        possible_starts (mask, place.x / WORD, place.y, 1u << place.x % WORD);
    int first = reserve (points, pen.count);
    global uint *target = ITEMS (uint, points) + max (first, 0);

    *piece = (Piece){ start, rank_of (cuts, ranks, next),
      may_be_first ? find_neighbor (mask, cuts, ranks, place) : -1, first, pen.count,
      !bit_at (mask, place.x, place.y), pen.first_move, pen.last_move };
    if (first < 0)
      continue;
    if (pen.count > PEN_ROOM) {
      pen = (Pen){ 0, target, every_pixel };
      follow (mask, cuts, place, &pen);
    } else {
      for (int k = 0; k < pen.count; k++)
        target[k] = kept[k];
    }
  }
}
