/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsort.h"

#include <string.h>

#define KEY_BITS 64
#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

static void
sort_by_digit (const guint64 *from, guint64 *to, guint count, guint shift)
{
  guint starts[DIGITS + 1] = { 0 };

  for (guint i = 0; i < count; i++)
    starts[(from[i] >> shift) % DIGITS + 1]++;
  for (guint digit = 1; digit < DIGITS; digit++)
    starts[digit] += starts[digit - 1];
  for (guint i = 0; i < count; i++)
    to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
}

void
gst_cl_sort_keys (guint64 *keys, guint count, guint payload_bits)
{
  g_autofree guint64 *sorted = g_new (guint64, count);
  guint64 differing = 0;

  for (guint i = 0; i < count; i++)
    differing |= keys[i] ^ keys[0];
  for (guint shift = payload_bits; shift < KEY_BITS; shift += DIGIT_BITS) {
    if ((differing >> shift) % DIGITS == 0)
      continue;
    sort_by_digit (keys, sorted, count, shift);
    memcpy (keys, sorted, count * sizeof *keys);
  }
}
