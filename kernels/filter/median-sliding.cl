/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Large medians on a GPU, by Huang's method. Each work-item slides the histogram of a window down a
 * column, so a result costs two rows of the window. */

#include "ops/window.h"

#define LEVELS 256

/* Level n of a column's histogram is counts[n * COLUMNS]. */
typedef struct {
  SHARED ushort *counts;
  int median, below; /* the last result, and how many values are less than that */
} Histogram;

INLINE void
count (Histogram *histogram, int level, int change)
{
  histogram->counts[level * COLUMNS] += change;
  histogram->below += level < histogram->median ? change : 0;
}

INLINE int
find_median (Histogram *histogram, int rank)
{
  while (histogram->below > rank)
    histogram->below -= histogram->counts[--histogram->median * COLUMNS];
  while (histogram->below + histogram->counts[histogram->median * COLUMNS] <= rank)
    histogram->below += histogram->counts[histogram->median++ * COLUMNS];
  return histogram->median;
}

kernel void
median (int size, TILES)
{
  OPEN_TILE (tile);
  int radius = size / 2, channels = tile.source.channels;
  Window corner = load_window (tile, radius, radius) - radius * (WINDOW_STRIDE + channels);
  SHARED ushort *counts =
      (SHARED ushort *) (tile.workspace + WINDOW_STRIDE * (round_up (tile.rows, ROWS) + size - 1));

  SHARE_COLUMNS (x, tile.columns, 1) {
    Histogram histogram = { counts + x, corner[radius * (WINDOW_STRIDE + channels) + x], 0 };

    for (int level = 0; level < LEVELS; level++)
      histogram.counts[level * COLUMNS] = 0;
    for (int y = 0; y < size; y++)
      for (int i = 0; i < size; i++)
        count (&histogram, corner[y * WINDOW_STRIDE + x + i * channels], 1);

    for (int y = 0; y < tile.rows; y++) {
      Window leaving = corner + (y - 1) * WINDOW_STRIDE + x;

      for (int i = 0; i < size && y > 0; i++) {
        int old = leaving[i * channels], new = leaving[size * WINDOW_STRIDE + i * channels];

        count (&histogram, old, -1);
        count (&histogram, new, 1);
      }
      row (tile.target, tile.y + y)[tile.x + x] = find_median (&histogram, size * size / 2);
    }
  }
}
