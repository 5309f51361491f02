/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists that work-items append to: see gstcllist.h. */

#include "vector.h"

typedef struct {
  int count; /* goes on beyond the capacity, so that the host knows how much room to make */
  int unused[3];
} List;

#define LIST(name) global List *name, int name##_capacity
#define ITEMS(type, name) ((global type *) (name + 1))

/* The index of the first of @count new items, or -1 if there is no room for them. */
#define RESERVE(name, count) reserve (name, name##_capacity, count)

INLINE int
reserve (global List *list, int capacity, int count)
{
  int first = count ? atomic_add (&list->count, count) : 0;

  return first + count <= capacity ? first : -1;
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
