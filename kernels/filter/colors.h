/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pixels of four bytes as words. @shift is the bit at which their three colours start. */

#include "vector.h"

#define COLOR_MASK 0xffffffu

#define get_color(pixels, index, shift) (((pixels) >> (shift)) >> 8 * (index) &0xffu)

/* @colors has the first one in its lowest byte. */
#define with_colors(pixels, colors, shift) \
  (((pixels) & ~(COLOR_MASK << (shift))) | (colors) << (shift))
