/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bitmap font for labels. */
#pragma once

#include <glib.h>

/* The width includes the blank column after a character. */
#define GST_CL_GLYPH_WIDTH 6
#define GST_CL_GLYPH_HEIGHT 8

/* Gives the rows from the top, with the leftmost pixel in bit 0. The font has printable ASCII: an
 * accented letter gives its base letter, and anything else a question mark. */
void gst_cl_font_get_glyph (gunichar character, guint8 rows[GST_CL_GLYPH_HEIGHT]);
