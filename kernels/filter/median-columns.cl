/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Large medians on a CPU, by Perreault and Hebert's method: the cost does not grow with the window.
 * Each column has a histogram, and the window's is the sum of those. A coarse one gives the high
 * four bits of the median, and the fine one of that bin gives the rest. All hold running totals, so
 * that finding a rank is one comparison. LANES is 16. */

#include "ops/window.h"

#define BINS 16

/* Column x has coarse[x], and fine[bin * COUNTED_COLUMNS + x]. */
typedef struct {
  SHARED Bytes *coarse, *fine;
} Columns;

#define FROM(n) \
  (Bytes) (n <= 0, n <= 1, n <= 2, n <= 3, n <= 4, n <= 5, n <= 6, n <= 7, n <= 8, n <= 9, \
      n <= 10, n <= 11, n <= 12, n <= 13, n <= 14, 1)

/* What a value in each bin adds to the running totals. */
constant Bytes steps[BINS] = { FROM (0), FROM (1), FROM (2), FROM (3), FROM (4), FROM (5), FROM (6),
  FROM (7), FROM (8), FROM (9), FROM (10), FROM (11), FROM (12), FROM (13), FROM (14), FROM (15) };

INLINE void
count_row (Columns columns, Window values, size_t channels, size_t width, bool add)
{
  for (size_t x = 0; x < width; x++) {
    size_t level = values[x * channels], bin = level / BINS;
    SHARED Bytes *fine = &columns.fine[bin * COUNTED_COLUMNS + x];

    columns.coarse[x] = add ? columns.coarse[x] + steps[bin] : columns.coarse[x] - steps[bin];
    *fine = add ? *fine + steps[level % BINS] : *fine - steps[level % BINS];
  }
}

/* The first bin whose total exceeds @rank. */
INLINE uint
find_bin (Shorts totals, short rank)
{
#if defined(__AVX2__) && NATIVE_VECTORS
  typedef char Wide __attribute__ ((vector_size (32)));

  return __builtin_ctz (__builtin_ia32_pmovmskb256 ((Wide) (totals > rank))) / 2;
#else
  Shorts all = totals <= rank;
  short8 eight = all.lo + all.hi;
  short4 four = eight.lo + eight.hi;

  return -(four.s0 + four.s1 + four.s2 + four.s3);
#endif
}

INLINE Shorts
sum_columns (SHARED const Bytes *columns, int size)
{
  Shorts sum = 0;

  for (int i = 0; i < size; i++)
    sum += to_shorts (columns[i]);
  return sum;
}

/* Moves the sum of @size columns on by one, to those from @columns on. */
INLINE Shorts
slide (Shorts sum, SHARED const Bytes *columns, int size)
{
  return sum + to_shorts (as_char16 (columns[size - 1] - columns[-1]));
}

INLINE void
find_medians (Columns columns, int size, int width, global uchar *target, size_t channels)
{
  /* A fine histogram is brought up to date only when the median is in its bin. */
  Shorts coarse = sum_columns (columns.coarse, size), fine[BINS], current = 0;
  int fine_x[BINS];
  uint last_bin = BINS;
  union {
    Shorts vectors[2];
    short lanes[2 * BINS];
  } totals = { { 0, 0 } };
  short rank = size * size / 2;

  UNROLLED (bin, BINS)
    fine_x[bin] = -size;
  for (int x = 0; x < width; x++) {
    if (x > 0)
      coarse = slide (coarse, columns.coarse + x, size);

    uint bin = find_bin (coarse, rank);
    SHARED const Bytes *of_bin = columns.fine + bin * COUNTED_COLUMNS;

    if (bin == last_bin) {
      current = slide (current, of_bin + x, size);
    } else if (2 * (x - fine_x[bin]) >= size) {
      current = sum_columns (of_bin + x, size);
    } else {
      current = fine[bin];
      for (int behind = fine_x[bin] + 1; behind <= x; behind++)
        current = slide (current, of_bin + behind, size);
    }
    fine[bin] = current;
    fine_x[bin] = x;
    last_bin = bin;
    totals.vectors[1] = coarse;
    target[x * channels] = bin * BINS + find_bin (current, rank - totals.lanes[BINS - 1 + bin]);
  }
}

kernel void
median (int size, TILES)
{
  OPEN_TILE (tile);
  int radius = size / 2, channels = tile.source.channels;
  Window corner = load_window (tile, radius, radius) - radius * (WINDOW_STRIDE + channels);
  SHARED Bytes *counts = (SHARED Bytes *) (tile.workspace + WINDOW_STRIDE * (tile.rows + size - 1));
  Columns columns = { counts, counts + COUNTED_COLUMNS };

  for (int first = 0; first < min (channels, tile.columns); first++) {
    int width = cover (tile.columns - first, channels);

    for (int i = 0; i < (1 + BINS) * COUNTED_COLUMNS; i++)
      counts[i] = 0;
    for (int y = 1 - size; y < tile.rows; y++) {
      Window top = corner + y * WINDOW_STRIDE + first;

      count_row (columns, top + (size - 1) * WINDOW_STRIDE, channels, width + size - 1, true);
      if (y < 0)
        continue;
      find_medians (columns, size, width, row (tile.target, tile.y + y) + tile.x + first, channels);
      count_row (columns, top, channels, width + size - 1, false);
    }
  }
}
