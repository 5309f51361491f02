/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists that work-items append to: see gstcllist.h. */

#include "vector.h"

/* The counter goes on beyond the capacity, so that the host knows how much room to make. */
typedef struct {
  uint counter, earlier_counter, unused[2];
} Header;

typedef struct {
  global Header *header;
  uint start, capacity;
} List;

/* A kernel takes a list as LIST (name), and starts with OPEN_LIST (name). */
#define LIST(name) global Header *name##_header, uint2 name##_limits
#define OPEN_LIST(name) const List name = { name##_header, name##_limits.x, name##_limits.y }

/* Through bytes, since Rusticl 22.3 drops the index of a pointer that is cast from a struct's. */
#define ITEMS(type, list) ((global type *) ((global uchar *) (list).header + sizeof (Header)))

/* The index of the first of @count new items, or -1 if there is no room for them. */
INLINE int
reserve (List list, int count)
{
  uint first = count ? atomic_add (&list.header->counter, count) - list.start : 0;

  return first + count <= list.capacity ? first : -1;
}

/* The same for all work-items of a group at once, which keeps a GPU from queueing at the counter.
 * @shared is one int. */
INLINE int
reserve_together (List list, int count, local int *shared)
{
#if GPU
  bool leads = get_local_id (0) == 0 && get_local_id (1) == 0;

  if (leads)
    *shared = 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  int offset = count ? atomic_add (shared, count) : 0;
  barrier (CLK_LOCAL_MEM_FENCE);
  if (leads)
    *shared = reserve (list, *shared);
  barrier (CLK_LOCAL_MEM_FENCE);
  return *shared < 0 ? -1 : *shared + offset;
#else
  return reserve (list, count); /* a work-group is one work-item */
#endif
}

/* The items that earlier kernels have appended; none if they did not fit. */
INLINE int
length_of (List list)
{
  uint count = list.header->counter - list.start;

  return count <= list.capacity ? count : 0;
}

/* Lets the host learn the length of a finished list when it reads the next. */
INLINE void
pass_on (List list, List next)
{
  if (get_global_id (0) == 0 && get_global_id (1) == 0)
    next.header->earlier_counter = list.header->counter;
}

/* A pixel's place as one number, which sorts in reading order. */
INLINE uint
pack_place (int x, int y)
{
  return (uint) y << 16 | x;
}

INLINE int2
unpack_place (uint place)
{
  return (int2) (place & 0xffff, place >> 16);
}
