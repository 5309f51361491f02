/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A libFuzzer target for clremap's reader, and for what is made of the maps that it accepts. */
#include "gst/geometry/gstclarrays.h"
#include "gst/geometry/gstclinverse.h"
#include "gst/geometry/gstclmap.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

static void
use (const GstCLMap *map)
{
  const GstCLMove move = { gst_cl_map_look_up, map, map->width, map->height };
  const GstCLImage image = {
    .n_planes = 2,
    .planes = {
      { .width = map->width, .height = map->height, .x_scale = 1, .y_scale = 1 },
      { .width = (map->width + 1) / 2, .height = (map->height + 1) / 2, .x_scale = 2, .y_scale = 2, .y_site = 0.5F },
    },
  };
  gdouble x = 1, y = 2;

  g_bytes_unref (gst_cl_map_for_planes (map, &image));
  gst_cl_move_backwards (&move, &x, &y);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree gchar *text = g_malloc0 (size + 1);
  g_autoptr (GPtrArray) arrays = gst_cl_arrays_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCLMap) map = NULL;

  memcpy (text, data, size);
  if (gst_cl_arrays_parse (arrays, text, size, &error))
    map = gst_cl_map_new_from_arrays (arrays, &error);
  g_assert_true ((map == NULL) == (error != NULL));
  if (map)
    use (map);
  return 0;
}
