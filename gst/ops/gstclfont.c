/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfont.h"

#include <string.h>

#define GLYPHS_ACROSS 12

/* From the space to the tilde, in the order of ASCII. */
static const gchar sheets[][GST_CL_GLYPH_HEIGHT][GLYPHS_ACROSS * GST_CL_GLYPH_WIDTH + 1] = {
  {
      "        #    # #          #   ##  #  ##     #      #   #                ",
      "        #    # #   # #   #### ##  # #  #    #     #     #   # # #   #   ",
      "        #         ##### # #      #  #  #          #     #    ###    #   ",
      "        #          # #   ###    #    ##           #     #   # # # ##### ",
      "        #          # #    # #  #    # # #         #     #           #   ",
      "                  ##### ####  #  ## #  #          #     #           #   ",
      "        #          # #    #   #  ##  ## #          #   #                ",
      "                                                                        ",
  },
  {
      "                      #  ###    #    ###  ####  #  #  #####  ###  ##### ",
      "                     #  #   #  ##   #   #     # #  #  #     #         # ",
      "                     #  #   # # #       #     # #  #  #     #        #  ",
      "       ###          #   # # #   #     ##   ###  ##### ####  ####     #  ",
      "                   #    #   #   #    #        #    #      # #   #   #   ",
      "  #                #    #   #   #   #         #    #      # #   #   #   ",
      "  #           #   #      ###  ##### ##### ####     #  ####   ###    #   ",
      " #                                                                      ",
  },
  {
      " ###   ###                                 ###   ###    #   ####   #### ",
      "#   # #   #                #         #    #   # #   #  # #  #   # #     ",
      "#   # #   #   #     #     #   #####   #       # # ### #   # #   # #     ",
      " ###   ####              #             #    ##  # # # #   # ####  #     ",
      "#   #     #               #   #####   #     #   # ### ##### #   # #     ",
      "#   #     #   #     #      #         #          #     #   # #   # #     ",
      " ###   ###          #                       #    #### #   # ####   #### ",
      "                   #                                                    ",
  },
  {
      "####  ##### #####  #### #   # #####   ### #   # #     #   # #   #  ###  ",
      "#   # #     #     #     #   #   #       # #   # #     ## ## ##  # #   # ",
      "#   # #     #     #     #   #   #       # #  #  #     # # # ##  # #   # ",
      "#   # ####  ####  #  ## #####   #       # ###   #     #   # # # # #   # ",
      "#   # #     #     #   # #   #   #       # #  #  #     #   # #  ## #   # ",
      "#   # #     #     #   # #   #   #   #   # #   # #     #   # #  ## #   # ",
      "####  ##### #      #### #   # #####  ###  #   # ##### #   # #   #  ###  ",
      "                                                                        ",
  },
  {
      "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####   ##  ",
      "#   # #   # #   # #       #   #   # #   # #   #  # #  #   #     #   #   ",
      "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #    #   ",
      "#   # #   # ####   ###    #   #   #  # #  # # #   #     #     #     #   ",
      "####  #   # #  #      #   #   #   #  # #  # # #  # #    #    #      #   ",
      "#     # # # #   #     #   #   #   #   #   ## ##  # #    #   #       #   ",
      "#      ###  #   # ####    #    ###    #   #   # #   #   #   #####   ##  ",
      "         ##                                                             ",
  },
  {
      "#      ##     #          #          #               #         ###       ",
      " #      #    # #          #         #               #        #          ",
      " #      #   #   #              #### ####   ####  ####  ###  ####   #### ",
      "  #     #                     #   # #   # #     #   # #   #  #    #   # ",
      "   #    #                     #   # #   # #     #   # #####  #    #   # ",
      "   #    #                     #  ## #   # #     #   # #      #     #### ",
      "    #  ##                      ## # ####   ####  ####  ####  #        # ",
      "                  #####                                           ####  ",
  },
  {
      "#       #      #  #     ###                                             ",
      "#                 #       #                                             ",
      "####  ###    ###  #   #   #   ####  ####   ###  ####   #### # ###  #### ",
      "#   #   #      #  #  #    #   # # # #   # #   # #   # #   # ##    #     ",
      "#   #   #      #  ###     #   # # # #   # #   # #   # #   # #      ###  ",
      "#   #   #      #  #  #    #   # # # #   # #   # ####   #### #         # ",
      "#   # #####    #  #   #    ## # # # #   #  ###  #         # #     ####  ",
      "            ###                                 #         #             ",
  },
  {
      " #                                           ##   #   ##                ",
      " #                                          #     #     #               ",
      "####  #   # #   # #   # #   # #   # #####   #     #     #    #          ",
      " #    #   # #   # # # #  # #  #   #    #  ##      #      ## # # #       ",
      " #    #   #  # #  # # #   #   #   #   #     #     #     #      #        ",
      " #    #   #  # #  # # #  # #   ####  #      #     #     #               ",
      "  ###  ####   #    # #  #   #     # #####    ##   #   ##                ",
      "                              ####                #                     ",
  },
};

typedef guint8 Glyph[GST_CL_GLYPH_HEIGHT];

static gpointer
read_sheets (gpointer data)
{
  static Glyph glyphs[G_N_ELEMENTS (sheets) * GLYPHS_ACROSS];

  for (gsize i = 0; i < G_N_ELEMENTS (glyphs); i++) {
    for (guint y = 0; y < GST_CL_GLYPH_HEIGHT; y++) {
      const gchar *row = sheets[i / GLYPHS_ACROSS][y] + i % GLYPHS_ACROSS * GST_CL_GLYPH_WIDTH;

      for (guint x = 0; x < GST_CL_GLYPH_WIDTH; x++)
        glyphs[i][y] |= (row[x] == '#') << x;
    }
  }
  return glyphs;
}

void
gst_cl_font_get_glyph (gunichar character, guint8 rows[GST_CL_GLYPH_HEIGHT])
{
  static GOnce once = G_ONCE_INIT;
  Glyph *glyphs = g_once (&once, read_sheets, NULL);

  if (character > '~')
    g_unichar_fully_decompose (character, FALSE, &character, 1);
  memcpy (
      rows, glyphs[(character >= ' ' && character <= '~' ? character : '?') - ' '], sizeof (Glyph));
}
