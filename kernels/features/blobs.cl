/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The area, bounds and moments of each connected region. */

#include "features/list.h"
#include "features/runs.h"

/* As in gstclblobs.c. */
typedef struct {
  uint place; /* of its first pixel */
  uint area, left, right, bottom, unused;
  uint x_sum[2], y_sum[2]; /* the low word, then the high */
} Blob;

kernel void
link (INPUT (mask), global int *parents, int diagonals)
{
  OPEN (mask);

  FOR_EACH_MASK_SPAN (x, y, mask)
    link_span (mask, parents, x, y, diagonals);
}

INLINE uint
starts_in_span (Plane mask, int x, int y)
{
  return (run_starts (mask, x / WORD, y) & bits_of_span (x)) >> x % WORD;
}

/* Starts a blob for each region, and labels the region with the complement of its index. */
kernel void
label (INPUT (mask), global int *parents, LIST (blobs))
{
  OPEN (mask);
  OPEN_LIST (blobs);

  FOR_EACH_MASK_SPAN (span, y, mask) {
    uint roots = 0;

    FOR_EACH_BIT (bit, starts_in_span (mask, span, y)) {
      int run = run_number (mask, span + bit, y);

      roots |= (uint) (parents[run] == run) << bit;
    }

    int index = reserve (blobs, popcount (roots));

    FOR_EACH_BIT (bit, index < 0 ? 0 : roots) {
      uint x = span + bit;

      parents[run_number (mask, x, y)] = ~index;
      ITEMS (Blob, blobs)[index++] = (Blob){ pack_place (x, y), 0, x };
    }
  }
}

/* The first clear pixel from @x on. */
INLINE int
run_end (Plane mask, int x, int y)
{
  int i = x / WORD;
  uint gaps = ~word_at (mask, i, y) & ~0u << x % WORD;

  while (!gaps)
    gaps = ~word_at (mask, ++i, y);
  return i * WORD + lowest_bit (gaps);
}

/* Runs of one blob. A work-group collects them here first, since all would queue at a large blob.
 */
typedef struct {
  int index; /* of the blob, or -1 */
  uint area, left, right, bottom, x_sum, y_sum;
} Part;

#define PARTS 16

/* Up to this, a part has room in its sums for one more run. A GPU's group has at most 8 rows, and
 * so no more than this. */
#define MAX_PART_AREA (1 << 17)

INLINE void
add_wide (global uint *sum, uint value)
{
  if (atomic_add (sum, value) > ~value)
    atomic_inc (sum + 1);
}

INLINE void
add_part (Part part, List blobs)
{
  if (part.index < 0)
    return;

  global Blob *blob = ITEMS (Blob, blobs) + part.index;

  atomic_add (&blob->area, part.area);
  atomic_min (&blob->left, part.left);
  atomic_max (&blob->right, part.right);
  atomic_max (&blob->bottom, part.bottom);
  add_wide (blob->x_sum, part.x_sum);
  add_wide (blob->y_sum, part.y_sum);
}

/* Returns what is left to add to a blob, because @part cannot hold both. */
INLINE Part
collect (local Part *part, Part run)
{
#if GPU
  int owner = atomic_cmpxchg (&part->index, -1, run.index);

  if (owner >= 0 && owner != run.index)
    return run;
  atomic_add (&part->area, run.area);
  atomic_min (&part->left, run.left);
  atomic_max (&part->right, run.right);
  atomic_max (&part->bottom, run.bottom);
  atomic_add (&part->x_sum, run.x_sum);
  atomic_add (&part->y_sum, run.y_sum);
#else
  Part old = *part; /* a work-group is one work-item */

  if (old.index != run.index || old.area > MAX_PART_AREA) {
    *part = run;
    return old;
  }
  *part = (Part){ run.index, old.area + run.area, min (old.left, run.left),
    max (old.right, run.right), run.bottom, old.x_sum + run.x_sum, old.y_sum + run.y_sum };
#endif
  return (Part){ -1 };
}

kernel void
add_up (INPUT (mask), global int *parents, LIST (blobs))
{
  OPEN (mask);
  OPEN_LIST (blobs);
  int me = get_local_id (1) * get_local_size (0) + get_local_id (0);
  int size = get_local_size (0) * get_local_size (1);
  bool labelled = length_of (blobs) > 0;
  local Part parts[PARTS];

  for (int i = me; i < PARTS; i += size)
    parts[i] = (Part){ -1, 0, UINT_MAX };
  barrier (CLK_LOCAL_MEM_FENCE);

  FOR_EACH_MASK_SPAN (x, y, mask) {
    FOR_EACH_BIT (bit, labelled ? starts_in_span (mask, x, y) : 0) {
      uint start = x + bit, last = run_end (mask, start, y) - 1, length = last + 1 - start;
      int index = ~find_root (parents, run_number (mask, start, y));
      Part run = { index, length, start, last, y, length * (start + last) / 2, length * y };

      add_part (collect (&parts[index % PARTS], run), blobs);
    }
  }
  barrier (CLK_LOCAL_MEM_FENCE);

  for (int i = me; i < PARTS; i += size)
    add_part (parts[i], blobs);
}
