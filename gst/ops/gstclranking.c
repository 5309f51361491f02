/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclranking.h"

#include <string.h>

#define MAX_DIGIT_BITS 11
#define FEW 24

static guint
digit_of (const GstCLRanking *self, guint64 key)
{
  return (key - self->least) >> self->shift;
}

/* Orders the keys by their first digit, which spans just the range that they have. */
GstCLRanking
gst_cl_ranking_start (guint64 *keys, gsize count)
{
  GstCLRanking self = { keys, count, count, G_MAXUINT64 };
  guint n_digits = 1u << MIN (g_bit_storage (count), MAX_DIGIT_BITS);
  guint32 starts[1 << MAX_DIGIT_BITS];
  guint64 greatest = 0;

  for (gsize i = 0; i < count; i++) {
    self.least = MIN (self.least, keys[i]);
    greatest = MAX (greatest, keys[i]);
  }
  while ((greatest - self.least) >> self.shift >= n_digits)
    self.shift++;
  if (greatest <= self.least) {
    self.n_unsorted = 0;
    return self;
  }

  g_autofree guint64 *copy = g_memdup2 (keys, count * sizeof *keys);

  memset (starts, 0, n_digits * sizeof *starts);
  for (gsize i = 0; i < count; i++)
    starts[digit_of (&self, copy[i])]++;
  for (guint digit = 1; digit < n_digits; digit++)
    starts[digit] += starts[digit - 1];
  for (gsize i = count; i-- > 0;)
    keys[--starts[digit_of (&self, copy[i])]] = copy[i];
  return self;
}

/* Sorts the unsorted keys that have the greatest first digit. A digit has at least 5 bits, which
 * bounds the recursion. */
static void
sort_more (GstCLRanking *self)
{
  gsize end = self->n_unsorted, start = end - 1;
  guint digit = digit_of (self, self->keys[start]);

  while (start > 0 && digit_of (self, self->keys[start - 1]) == digit)
    start--;
  gst_cl_sort (self->keys + start, end - start);
  self->n_unsorted = start;
}

void
gst_cl_sort (guint64 *keys, gsize count)
{
  if (count > FEW) {
    for (GstCLRanking rest = gst_cl_ranking_start (keys, count); rest.n_unsorted > 0;)
      sort_more (&rest);
    return;
  }
  for (gsize i = 1; i < count; i++) {
    guint64 key = keys[i];
    gsize at = i;

    for (; at > 0 && keys[at - 1] > key; at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

guint64
gst_cl_ranking_take (GstCLRanking *self)
{
  if (self->n_unsorted == self->count)
    sort_more (self);
  return self->keys[--self->count];
}
