/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <math.h>

#include "gstclmeta-private.h"

/* Points along each side of a box, since a warp may bend it. */
#define SAMPLES 5

gboolean
gst_cl_move_box (const GstCLMove *move, GstVideoRectangle *box)
{
  gdouble left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;

  for (gint row = 0; row < SAMPLES; row++) {
    for (gint column = 0; column < SAMPLES; column++) {
      gdouble x = box->x - 0.5 + (gdouble) box->w * column / (SAMPLES - 1);
      gdouble y = box->y - 0.5 + (gdouble) box->h * row / (SAMPLES - 1);

      if (move->func (move->data, &x, &y)) {
        left = fmin (left, x + 0.5);
        top = fmin (top, y + 0.5);
        right = fmax (right, x + 0.5);
        bottom = fmax (bottom, y + 0.5);
      }
    }
  }

  const gdouble slack = 1e-6;
  if (!(right > slack && bottom > slack && left < move->width - slack &&
          top < move->height - slack))
    return FALSE;
  box->x = (gint) lround (CLAMP (left, 0, move->width - 1));
  box->y = (gint) lround (CLAMP (top, 0, move->height - 1));
  box->w = (gint) lround (CLAMP (right, box->x + 1, move->width)) - box->x;
  box->h = (gint) lround (CLAMP (bottom, box->y + 1, move->height)) - box->y;
  return TRUE;
}

GstStructure *
gst_cl_move_parameters (const GstCLMove *move, const GstStructure *parameters)
{
  GstStructure *moved = gst_structure_copy (parameters);

  for (gint i = 0; i < gst_structure_n_fields (parameters); i++) {
    const gchar *x_name = gst_structure_nth_field_name (parameters, i);
    gdouble x, y;

    if (!g_str_has_suffix (x_name, "-x"))
      continue;

    g_autofree gchar *y_name = g_strdup (x_name);
    y_name[strlen (y_name) - 1] = 'y';
    if (!gst_structure_get_double (parameters, x_name, &x) ||
        !gst_structure_get_double (parameters, y_name, &y))
      continue;
    if (move->func (move->data, &x, &y))
      gst_structure_set (moved, x_name, G_TYPE_DOUBLE, x, y_name, G_TYPE_DOUBLE, y, NULL);
    else
      gst_structure_remove_fields (moved, x_name, y_name, NULL);
  }
  return moved;
}

GstVideoRectangle
gst_cl_roi_get_box (const GstVideoRegionOfInterestMeta *roi)
{
  const guint most = G_MAXINT / 2;

  return (GstVideoRectangle){ (gint) MIN (roi->x, most), (gint) MIN (roi->y, most),
    (gint) MIN (roi->w, most), (gint) MIN (roi->h, most) };
}

static void
move_roi (GstBuffer *to, const GstVideoRegionOfInterestMeta *roi, const GstCLMove *move)
{
  GstVideoRectangle box = gst_cl_roi_get_box (roi);

  if (!gst_cl_move_box (move, &box))
    return;

  GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id (
      to, roi->roi_type, box.x, box.y, box.w, box.h);
  moved->id = roi->id;
  moved->parent_id = roi->parent_id;
  for (const GList *item = roi->params; item; item = item->next)
    gst_video_region_of_interest_meta_add_param (moved, gst_cl_move_parameters (move, item->data));
}

static gboolean
scale_point (gconstpointer data, gdouble *x, gdouble *y)
{
  const GstCLMetaChange *change = data;

  *x = (*x + 0.5) * change->to->width / change->from->width - 0.5;
  *y = (*y + 0.5) * change->to->height / change->from->height - 0.5;
  return TRUE;
}

static gboolean
has_tag (const GstMeta *meta, const gchar *tag)
{
  return gst_meta_api_type_has_tag (meta->info->api, g_quark_from_static_string (tag));
}

static gboolean
is_outdated (const GstMeta *meta, const GstCLMetaChange *change)
{
  GType api = meta->info->api;

  return !meta->info->transform_func || has_tag (meta, GST_META_TAG_MEMORY_STR) ||
      api == GST_VIDEO_META_API_TYPE || api == GST_VIDEO_CROP_META_API_TYPE ||
      api == GST_PARENT_BUFFER_META_API_TYPE ||
      (has_tag (meta, GST_META_TAG_VIDEO_COLORSPACE_STR) &&
          change->from->video != change->to->video);
}

#if GST_CHECK_VERSION(1, 28, 0)
/* Fails unless the move is affine. GStreamer's coordinates start at a pixel's corner. */
static gboolean
fit_matrix (const GstCLMetaChange *change, gfloat matrix[3][3])
{
  const gdouble size[] = { change->from->width, change->from->height }, tolerance = 0.01;
  gdouble points[][2] = { { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 }, { 0.5, 0.5 } };

  for (gsize i = 0; i < G_N_ELEMENTS (points); i++) {
    for (gint axis = 0; axis < 2; axis++)
      points[i][axis] = points[i][axis] * size[axis] - 0.5;
    if (!change->func (change->data, &points[i][0], &points[i][1]))
      return FALSE;
  }
  for (gint axis = 0; axis < 2; axis++) {
    gdouble origin = points[0][axis], right = points[1][axis], below = points[2][axis];

    if (fabs (right + below - origin - points[3][axis]) > tolerance ||
        fabs ((right + below) / 2 - points[4][axis]) > tolerance)
      return FALSE;
    /* GStreamer moves a box only if it stays exactly upright. */
    matrix[axis][0] = fabs (right - origin) < tolerance ? 0 : (gfloat) ((right - origin) / size[0]);
    matrix[axis][1] = fabs (below - origin) < tolerance ? 0 : (gfloat) ((below - origin) / size[1]);
    matrix[axis][2] = (gfloat) (origin + 0.5);
  }
  return TRUE;
}
#endif

/* Meta is left behind where GStreamer has no way to describe the move. */
static void
move_foreign_meta (GstBuffer *to, GstBuffer *from, GstMeta *meta, const GstCLMetaChange *change)
{
  GstVideoInfo before, after;

  gst_video_info_set_format (
      &before, GST_VIDEO_FORMAT_GRAY8, change->from->width, change->from->height);
  gst_video_info_set_format (&after, GST_VIDEO_FORMAT_GRAY8, change->to->width, change->to->height);
  if (!change->func) {
    meta->info->transform_func (to, meta, from, gst_video_meta_transform_scale_get_quark (),
        &(GstVideoMetaTransform){ &before, &after });
    return;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  GstVideoRectangle whole = { 0, 0, after.width, after.height };
  GstVideoMetaTransformMatrix move = { &before, whole, &after, whole, { [2] = { 0, 0, 1 } } };

  if (fit_matrix (change, move.matrix))
    meta->info->transform_func (
        to, meta, from, gst_video_meta_transform_matrix_get_quark (), &move);
#endif
}

static void
copy_meta (GstBuffer *to, GstBuffer *from, GstMeta *meta, const GstCLMetaChange *change)
{
  GstMetaTransformFunction transform = meta->info->transform_func;
  GstCLMove move = { change->func ? change->func : scale_point,
    change->func ? change->data : change, change->to->width, change->to->height };
  gboolean moves =
      change->func || change->from->width != move.width || change->from->height != move.height;

  if (moves && meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    move_roi (to, (GstVideoRegionOfInterestMeta *) meta, &move);
  } else if (!moves ||
      !(has_tag (meta, GST_META_TAG_VIDEO_SIZE_STR) ||
          has_tag (meta, GST_META_TAG_VIDEO_ORIENTATION_STR))) {
    transform (to, meta, from, _gst_meta_transform_copy, &(GstMetaTransformCopy){ FALSE, 0, -1 });
  } else if (!transform (to, meta, from, g_quark_from_static_string (GST_CL_META_MOVE), &move)) {
    move_foreign_meta (to, from, meta, change);
  }
}

void
gst_cl_meta_copy (GstBuffer *to, GstBuffer *from, const GstCLMetaChange *change)
{
  gpointer state = NULL;
  GstMeta *meta;

  gst_buffer_copy_into (to, from, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  while ((meta = gst_buffer_iterate_meta (from, &state))) {
    if (!is_outdated (meta, change))
      copy_meta (to, from, meta, change);
  }
}
