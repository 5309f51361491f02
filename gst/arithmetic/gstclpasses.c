/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclpasses.h"

guint32
gst_cl_get_special_bytes (const GstCLFormat *format)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  gint spare = gst_cl_format_get_spare_byte (format);

  if (info->pixel_stride[0] == 2)
    return ~(0x00ff00ffU << 8 * info->poffset[0]);
  return spare < 0 ? 0 : 0xffU << 8 * spare;
}

static gboolean
goes_on (const GstCLPass *pass, const GstCLImage *const *images, gint n_images, gint index)
{
  for (gint i = 0; i < n_images; i++) {
    const GstCLPlane *above = &pass->planes[i], *below = &images[i]->planes[index];

    if (below->storage != above->storage || below->stride != above->stride ||
        below->offset != above->offset + above->height * above->stride ||
        gst_cl_plane_get_row_size (below) != gst_cl_plane_get_row_size (above))
      return FALSE;
  }
  return TRUE;
}

gint
gst_cl_plan_passes (
    const GstCLImage *const *images, gint n_images, GstCLPass passes[GST_CL_MAX_PLANES])
{
  gint count = 0;

  for (gint index = 0; index < images[0]->n_planes; index++) {
    if (count > 0 && goes_on (&passes[count - 1], images, n_images, index)) {
      for (gint i = 0; i < n_images; i++)
        passes[count - 1].planes[i].height += images[i]->planes[index].height;
      continue;
    }
    for (gint i = 0; i < n_images; i++)
      passes[count].planes[i] = images[i]->planes[index];
    passes[count].special_bytes = gst_cl_get_special_bytes (&images[0]->format);
    passes[count++].special_row = index == 0 ? images[0]->format.height : 0;
  }
  return count;
}
