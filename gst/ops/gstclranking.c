/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclranking.h"

#include <string.h>

#define MIN_DIGIT_BITS 8
#define MAX_DIGIT_BITS 11
#define FEW 64

/* A digit of a key is its distance from @least, without @shift low bits, modulo @count. */
typedef struct {
  guint64 least;
  guint shift, count;
} Digits;

static guint
count_digit_bits (gsize n_keys)
{
  return CLAMP (g_bit_storage (n_keys), MIN_DIGIT_BITS, MAX_DIGIT_BITS);
}

/* Keys with the same digit keep their order. */
static void
order_by_digit (const guint64 *from, guint64 *to, gsize count, Digits digits)
{
  guint32 ends[1 << MAX_DIGIT_BITS];

  memset (ends, 0, digits.count * sizeof *ends);
  for (gsize i = 0; i < count; i++)
    ends[(from[i] - digits.least) >> digits.shift & (digits.count - 1)]++;
  for (guint digit = 1; digit < digits.count; digit++)
    ends[digit] += ends[digit - 1];
  for (gsize i = count; i-- > 0;)
    to[--ends[(from[i] - digits.least) >> digits.shift & (digits.count - 1)]] = from[i];
}

static void
sort_few (guint64 *keys, gsize count)
{
  for (gsize i = 1; i < count; i++) {
    guint64 key = keys[i];
    gsize at = i;

    for (; at > 0 && keys[at - 1] > key; at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

/* The bits that the order depends on. A low half that only numbers the keys is in order already. */
static guint64
find_bits_to_sort (const guint64 *keys, gsize count)
{
  guint64 differing = 0;
  gboolean is_numbered = TRUE;

  for (gsize i = 1; i < count; i++) {
    differing |= keys[i] ^ keys[0];
    is_numbered &= (guint32) keys[i - 1] <= (guint32) keys[i];
  }
  return is_numbered ? differing >> 32 << 32 : differing;
}

void
gst_cl_sort (guint64 *keys, gsize count)
{
  if (count <= FEW) {
    sort_few (keys, count);
    return;
  }

  g_autofree guint64 *spare = g_new (guint64, count);
  guint64 *latest = keys, bits = find_bits_to_sort (keys, count);
  guint digit_bits = count_digit_bits (count);

  for (guint shift = 0; shift < 64; shift++) {
    if (bits >> shift & 1) {
      guint64 *target = latest == keys ? spare : keys;

      order_by_digit (latest, target, count, (Digits){ 0, shift, 1U << digit_bits });
      latest = target;
      shift += digit_bits - 1;
    }
  }
  if (latest != keys)
    memcpy (keys, latest, count * sizeof *keys);
}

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
  guint n_digits = 1U << count_digit_bits (count);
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

  order_by_digit (copy, keys, count, (Digits){ self.least, self.shift, n_digits });
  return self;
}

/* Sorts the unsorted keys that have the greatest first digit. */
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

guint64
gst_cl_ranking_take (GstCLRanking *self)
{
  if (self->n_unsorted == self->count)
    sort_more (self);
  return self->keys[--self->count];
}
