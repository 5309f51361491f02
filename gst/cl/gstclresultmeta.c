/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/cl/gstclresultmeta.h>

#include <math.h>

#define RADIANS_PER_DEGREE (G_PI / 180)

/* Moving */

static gboolean
move_point (const GstCLMove *move, GstCLPoint *point)
{
  gdouble x = point->x, y = point->y;

  if (!move->func (move->data, &x, &y))
    return FALSE;
  *point = (GstCLPoint){ x, y };
  return TRUE;
}

static gboolean
move_into_frame (const GstCLMove *move, GstCLPoint *point)
{
  return move_point (move, point) && point->x >= -0.5 && point->x <= move->width - 0.5 &&
      point->y >= -0.5 && point->y <= move->height - 0.5;
}

static gboolean
move_keypoint (const GstCLMove *move, gpointer item, gpointer values)
{
  GstCLKeypoint *keypoint = item;
  gdouble angle = MAX (keypoint->angle, 0) * RADIANS_PER_DEGREE, dx = cos (angle), dy = sin (angle);
  GstCLPoint centre = { keypoint->x, keypoint->y };
  GstCLPoint ahead = { centre.x + dx, centre.y + dy }, aside = { centre.x - dy, centre.y + dx };

  if (!move_into_frame (move, &centre) || !move_point (move, &ahead) || !move_point (move, &aside))
    return FALSE;
  dx = ahead.x - centre.x;
  dy = ahead.y - centre.y;
  keypoint->x = centre.x;
  keypoint->y = centre.y;
  keypoint->size *= sqrt (fabs (dx * (aside.y - centre.y) - dy * (aside.x - centre.x)));
  if (keypoint->angle >= 0)
    keypoint->angle = fmod (atan2 (dy, dx) / RADIANS_PER_DEGREE + 360, 360);
  return TRUE;
}

static gboolean
move_line (const GstCLMove *move, gpointer item, gpointer values)
{
  GstCLLine *line = item;

  if (!move_point (move, &line->start) || !move_point (move, &line->end))
    return FALSE;

  gdouble dx = line->end.x - line->start.x, dy = line->end.y - line->start.y;
  gdouble theta = fmod (atan2 (-dx, dy) + G_PI, G_PI);

  line->theta = theta;
  line->rho = line->start.x * cos (theta) + line->start.y * sin (theta);
  return TRUE;
}

/* A contour stays even if it has no points left, since others name it by its index. */
static gboolean
move_contour (const GstCLMove *move, gpointer item, gpointer values)
{
  GstCLContour *contour = item;
  GstCLPoint *points = (GstCLPoint *) values + contour->points.first;
  guint kept = 0;

  for (guint i = 0; i < contour->points.length; i++) {
    if (move_point (move, &points[i]))
      points[kept++] = points[i];
  }
  contour->points.length = kept;
  gst_cl_contour_measure (contour, points);
  return TRUE;
}

static gboolean
move_statistics (const GstCLMove *move, gpointer item, gpointer values)
{
  GstCLStatistics *statistics = item;
  GstCLPoint *places[] = { &statistics->min_place, &statistics->max_place };

  for (guint i = 0; i < G_N_ELEMENTS (places); i++) {
    if (places[i]->x <= -1 || !move_into_frame (move, places[i]))
      *places[i] = (GstCLPoint){ -1, -1 };
  }
  return TRUE;
}

/* Spelling out */

#define NUMBER(name, value) name, G_TYPE_DOUBLE, (gdouble) (value)
#define INTEGER(name, value) name, G_TYPE_INT, (gint) (value)

static GstStructure *
describe_keypoint (gconstpointer item, gconstpointer values)
{
  const GstCLKeypoint *point = item;

  return gst_structure_new ("keypoint", NUMBER ("x", point->x), NUMBER ("y", point->y),
      NUMBER ("size", point->size), NUMBER ("angle", point->angle),
      NUMBER ("response", point->response), NULL);
}

static GstStructure *
describe_line (gconstpointer item, gconstpointer values)
{
  const GstCLLine *line = item;

  return gst_structure_new ("line", NUMBER ("rho", line->rho), NUMBER ("theta", line->theta),
      INTEGER ("votes", line->votes), NULL);
}

static GstStructure *
describe_contour (gconstpointer item, gconstpointer values)
{
  const GstCLContour *contour = item;

  return gst_structure_new ("contour", INTEGER ("x", contour->box.x), INTEGER ("y", contour->box.y),
      INTEGER ("width", contour->box.w), INTEGER ("height", contour->box.h),
      NUMBER ("area", contour->area), INTEGER ("parent", contour->parent), "hole", G_TYPE_BOOLEAN,
      contour->is_hole, NULL);
}

static GstStructure *
describe_histogram (gconstpointer item, gconstpointer values)
{
  const GstCLHistogram *histogram = item;
  GstStructure *fields = gst_structure_new ("histogram", "channels", G_TYPE_STRING,
      histogram->channels, INTEGER ("bins", histogram->bins), NULL);
  GValue counts = G_VALUE_INIT, count = G_VALUE_INIT;

  /* A joint histogram may have millions of counts, which are left to "values". */
  if (histogram->counts.length > 256)
    return fields;
  gst_value_array_init (&counts, histogram->counts.length);
  g_value_init (&count, G_TYPE_UINT);
  for (guint i = 0; i < histogram->counts.length; i++) {
    GValue copy = count; /* several times faster than g_value_copy */

    g_value_set_uint (&copy, ((const guint32 *) values)[histogram->counts.first + i]);
    gst_value_array_append_and_take_value (&counts, &copy);
  }
  gst_structure_take_value (fields, "counts", &counts);
  return fields;
}

static GstStructure *
describe_statistics (gconstpointer item, gconstpointer values)
{
  const GstCLStatistics *of = item;

  return gst_structure_new ("statistics", "channel", G_TYPE_STRING, of->channel,
      NUMBER ("mean", of->mean), NUMBER ("stddev", of->stddev), NUMBER ("min", of->min),
      NUMBER ("max", of->max), INTEGER ("min-x", of->min_place.x),
      INTEGER ("min-y", of->min_place.y), INTEGER ("max-x", of->max_place.x),
      INTEGER ("max-y", of->max_place.y), NULL);
}

static GstStructure *
describe_cluster (gconstpointer item, gconstpointer values)
{
  const GstCLCluster *cluster = item;

  return gst_structure_new ("cluster", NUMBER ("red", cluster->red),
      NUMBER ("green", cluster->green), NUMBER ("blue", cluster->blue),
      NUMBER ("share", cluster->share), NUMBER ("variance", cluster->variance), NULL);
}

static const struct {
  const gchar *name;
  gsize item_size, value_size;
  GstStructure *(*describe) (gconstpointer item, gconstpointer values);
  gboolean (*move) (const GstCLMove *move, gpointer item, gpointer values); /* FALSE drops it */
} kinds[] = {
  [GST_CL_RESULT_KEYPOINTS] = { "keypoints", sizeof (GstCLKeypoint), sizeof (gfloat),
      describe_keypoint, move_keypoint },
  [GST_CL_RESULT_LINES] = { "lines", sizeof (GstCLLine), 0, describe_line, move_line },
  [GST_CL_RESULT_CONTOURS] = { "contours", sizeof (GstCLContour), sizeof (GstCLPoint),
      describe_contour, move_contour },
  [GST_CL_RESULT_HISTOGRAMS] = { "histograms", sizeof (GstCLHistogram), sizeof (guint32),
      describe_histogram, NULL },
  [GST_CL_RESULT_STATISTICS] = { "statistics", sizeof (GstCLStatistics), 0, describe_statistics,
      move_statistics },
  [GST_CL_RESULT_CLUSTERS] = { "clusters", sizeof (GstCLCluster), 0, describe_cluster, NULL },
};

/* The meta */

static gboolean
init_meta (GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  return TRUE;
}

static void
free_meta (GstMeta *meta, GstBuffer *buffer)
{
  GstCLResultMeta *self = (GstCLResultMeta *) meta;

  g_bytes_unref (self->items);
  g_bytes_unref (self->values);
}

static GBytes *
copy_bytes (GBytes *bytes)
{
  return g_bytes_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

static void
add_moved (GstBuffer *buffer, const GstCLResultMeta *self, const GstCLMove *move)
{
  gsize item_size = kinds[self->kind].item_size, size = 0;
  guint8 *items = g_malloc (self->count * item_size);
  GBytes *values =
      self->kind == GST_CL_RESULT_CONTOURS ? copy_bytes (self->values) : g_bytes_ref (self->values);

  for (guint i = 0; i < self->count; i++) {
    memcpy (items + size, g_bytes_get_region (self->items, item_size, i * item_size, 1), item_size);
    if (kinds[self->kind].move (move, items + size, (gpointer) g_bytes_get_data (values, NULL)))
      size += item_size;
  }
  gst_cl_buffer_add_result (
      buffer, g_quark_to_string (self->source), self->kind, g_bytes_new_take (items, size), values);
}

static gboolean
scale_point (gconstpointer data, gdouble *x, gdouble *y)
{
  const GstVideoMetaTransform *scale = data;

  *x = (*x + 0.5) * scale->out_info->width / scale->in_info->width - 0.5;
  *y = (*y + 0.5) * scale->out_info->height / scale->in_info->height - 0.5;
  return TRUE;
}

static gboolean
transform_meta (GstBuffer *target, GstMeta *meta, GstBuffer *source, GQuark type, gpointer data)
{
  const GstCLResultMeta *self = (GstCLResultMeta *) meta;

  if (GST_META_TRANSFORM_IS_COPY (type) || !kinds[self->kind].move) {
    gst_cl_buffer_add_result (target, g_quark_to_string (self->source), self->kind,
        g_bytes_ref (self->items), g_bytes_ref (self->values));
  } else if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoInfo *info = ((GstVideoMetaTransform *) data)->out_info;

    add_moved (target, self, &(GstCLMove){ scale_point, data, info->width, info->height });
  } else if (type == g_quark_from_static_string (GST_CL_META_MOVE)) {
    add_moved (target, self, data);
  } else {
    return FALSE;
  }
  return TRUE;
}

GType
gst_cl_result_meta_api_get_type (void)
{
  /* With any other tag, videoconvert and videoscale would drop the meta. */
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  static GType type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstCLResultMetaAPI", tags));
  return type;
}

static const GstMetaInfo *
get_meta_info (void)
{
  static const GstMetaInfo *info;

  if (g_once_init_enter (&info)) {
    g_once_init_leave (&info,
        gst_meta_register (GST_CL_RESULT_META_API_TYPE, "GstCLResultMeta", sizeof (GstCLResultMeta),
            init_meta, free_meta, transform_meta));
  }
  return info;
}

GstCLResultMeta *
gst_cl_buffer_add_result (
    GstBuffer *buffer, const gchar *source, GstCLResultKind kind, GBytes *items, GBytes *values)
{
  g_return_val_if_fail (gst_buffer_is_writable (buffer) && kind < G_N_ELEMENTS (kinds), NULL);

  GstCLResultMeta *self = (GstCLResultMeta *) gst_buffer_add_meta (buffer, get_meta_info (), NULL);

  self->source = g_quark_from_string (source);
  self->kind = kind;
  self->items = items ? items : g_bytes_new (NULL, 0);
  self->values = values ? values : g_bytes_new (NULL, 0);
  self->count = g_bytes_get_size (self->items) / kinds[kind].item_size;
  return self;
}

GstCLResultMeta *
gst_cl_buffer_iterate_results (GstBuffer *buffer, gpointer *state)
{
  return (GstCLResultMeta *) gst_buffer_iterate_meta_filtered (
      buffer, state, GST_CL_RESULT_META_API_TYPE);
}

GstCLResultMeta *
gst_cl_buffer_get_result (GstBuffer *buffer, const gchar *source)
{
  GstCLResultMeta *result, *latest = NULL;
  gpointer state = NULL;

  while ((result = gst_cl_buffer_iterate_results (buffer, &state))) {
    if (result->source == g_quark_try_string (source))
      latest = result;
  }
  return latest;
}

gconstpointer
gst_cl_result_meta_get_items (const GstCLResultMeta *self)
{
  return g_bytes_get_data (self->items, NULL);
}

gconstpointer
gst_cl_result_meta_get_values (const GstCLResultMeta *self, GstCLRange range)
{
  gsize size = kinds[self->kind].value_size;

  return size ? g_bytes_get_region (self->values, size, range.first * size, range.length) : NULL;
}

void
gst_cl_contour_measure (GstCLContour *contour, const GstCLPoint *points)
{
  guint length = contour->points.length;

  contour->box = (GstVideoRectangle){ 0 };
  contour->area = 0;
  if (length == 0)
    return;

  GstCLPoint last = points[length - 1], low = last, high = last;
  gdouble twice_area = 0;

  for (guint i = 0; i < length; last = points[i++]) {
    twice_area += (gdouble) last.x * points[i].y - (gdouble) last.y * points[i].x;
    low = (GstCLPoint){ MIN (low.x, points[i].x), MIN (low.y, points[i].y) };
    high = (GstCLPoint){ MAX (high.x, points[i].x), MAX (high.y, points[i].y) };
  }
  contour->area = fabs (twice_area) / 2;
  contour->box.x = lrintf (low.x);
  contour->box.y = lrintf (low.y);
  contour->box.w = lrintf (high.x) - contour->box.x + 1;
  contour->box.h = lrintf (high.y) - contour->box.y + 1;
}

/* The message */

GstStructure *
gst_cl_result_meta_describe_item (const GstCLResultMeta *self, guint index)
{
  g_return_val_if_fail (self && index < self->count, NULL);

  const guint8 *items = gst_cl_result_meta_get_items (self);

  return kinds[self->kind].describe (
      items + index * kinds[self->kind].item_size, g_bytes_get_data (self->values, NULL));
}

static GstStructure *
describe (const GstCLResultMeta *self)
{
  GstStructure *fields =
      gst_structure_new (g_quark_to_string (self->source), "count", G_TYPE_UINT, self->count, NULL);
  guint listed = MIN (self->count, GST_CL_MAX_LISTED);
  GValue list = G_VALUE_INIT;

  gst_value_array_init (&list, listed);
  for (guint i = 0; i < listed; i++) {
    GValue item = G_VALUE_INIT;

    g_value_init (&item, GST_TYPE_STRUCTURE);
    g_value_take_boxed (&item, gst_cl_result_meta_describe_item (self, i));
    gst_value_array_append_and_take_value (&list, &item);
  }
  gst_structure_take_value (fields, kinds[self->kind].name, &list);
  gst_structure_set (
      fields, "items", G_TYPE_BYTES, self->items, "values", G_TYPE_BYTES, self->values, NULL);
  return fields;
}

void
gst_cl_job_publish (GstCLJob *job, GstCLResultKind kind, GBytes *items, GBytes *values)
{
  GstBuffer *buffer = gst_cl_job_get_output_buffer (job);
  GstElementFactory *factory = gst_element_get_factory (gst_cl_job_get_element (job));

  if (gst_cl_job_has_failed (job)) {
    g_clear_pointer (&items, g_bytes_unref);
    g_clear_pointer (&values, g_bytes_unref);
    return;
  }
  gst_cl_job_post (job,
      describe (gst_cl_buffer_add_result (buffer, GST_OBJECT_NAME (factory), kind, items, values)));
}
