/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcascade.h"

#include "gstclxml.h"

#include <gst/cl/gstclfile.h>
#include <math.h>

#define MIN_WINDOW 3
#define LBP_CELLS 3
#define LBP_CODES 256

typedef struct {
  GstCLCascade *cascade;
  GArray *features; /* the new format lists them apart from the nodes */
  GError **error;
} Reader;

/* The numbers in an element's text, taken one after another. */
typedef struct {
  const GstCLXml *element;
  const gchar *rest;
} Numbers;

G_GNUC_PRINTF (3, 4)
static gboolean
refuse (const Reader *reader, const GstCLXml *where, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_set_error (reader->error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "Line %d: %s",
      where->line, cause);
  return FALSE;
}

static const GstCLXml *
require (const Reader *reader, const GstCLXml *parent, const gchar *name)
{
  const GstCLXml *child = gst_cl_xml_find (parent, name);

  if (child && (child->children || child->text))
    return child;
  refuse (reader, child ? child : parent, "<%s> is missing or empty", name);
  return NULL;
}

static Numbers
numbers_of (const GstCLXml *element)
{
  return (Numbers){ element, element->text ? element->text->str : "" };
}

static gboolean
open_numbers (const Reader *reader, const GstCLXml *parent, const gchar *name, Numbers *numbers)
{
  const GstCLXml *element = require (reader, parent, name);

  if (!element)
    return FALSE;
  *numbers = numbers_of (element);
  return TRUE;
}

static gboolean
take_number (const Reader *reader, Numbers *numbers, gdouble *value)
{
  gchar *end;

  *value = g_ascii_strtod (numbers->rest, &end);
  if (end == numbers->rest || (*end && !g_ascii_isspace (*end)) || !(fabs (*value) <= G_MAXFLOAT))
    return refuse (reader, numbers->element, "a number is missing or misspelt");
  while (g_ascii_isspace (*end))
    end++;
  numbers->rest = end;
  return TRUE;
}

static gboolean
take_float (const Reader *reader, Numbers *numbers, gfloat *value)
{
  gdouble number;
  gboolean taken = take_number (reader, numbers, &number);

  *value = taken ? (gfloat) number : 0;
  return taken;
}

static gboolean
take_int (
    const Reader *reader, Numbers *numbers, const gchar *what, gint min, gint max, gint *value)
{
  gdouble number;

  *value = min;
  if (!take_number (reader, numbers, &number))
    return FALSE;
  if (number < min || number > max || number != floor (number))
    return refuse (reader, numbers->element,
        "%s is out of range: %.10g is not a whole number from %d to %d", what, number, min, max);
  *value = (gint) number;
  return TRUE;
}

static gboolean
read_float (const Reader *reader, const GstCLXml *parent, const gchar *name, gfloat *value)
{
  Numbers numbers;

  return open_numbers (reader, parent, name, &numbers) && take_float (reader, &numbers, value);
}

static gboolean
read_int (const Reader *reader, const GstCLXml *parent, const gchar *name, gint min, gint max,
    gint *value)
{
  Numbers numbers;

  return open_numbers (reader, parent, name, &numbers) &&
      take_int (reader, &numbers, name, min, max, value);
}

static gboolean
fits_window (const GstCLCascade *cascade, const GstCLCascadeRect *rect, gboolean tilted)
{
  gint cells = cascade->lbp ? LBP_CELLS : 1;
  gint left = tilted ? rect->x - rect->height : rect->x;
  gint right = rect->x + cells * rect->width;
  gint bottom = rect->y + cells * rect->height + (tilted ? rect->width : 0);

  return left >= 0 && right <= cascade->width && bottom <= cascade->height;
}

static gboolean
add_rect (const Reader *reader, const GstCLXml *element, GstCLCascadeFeature *feature)
{
  if (feature->n_rects == GST_CL_CASCADE_MAX_RECTS)
    return refuse (reader, element, "a feature has over %d rectangles", GST_CL_CASCADE_MAX_RECTS);

  GstCLCascadeRect *rect = &feature->rects[feature->n_rects++];
  gint *fields[] = { &rect->x, &rect->y, &rect->width, &rect->height };
  Numbers numbers = numbers_of (element);

  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (!take_int (reader, &numbers, "a rectangle", 0, GST_CL_CASCADE_MAX_WINDOW, fields[i]))
      return FALSE;
  }
  if (!fits_window (reader->cascade, rect, feature->tilted))
    return refuse (reader, element, "a rectangle lies outside the %dx%d window",
        reader->cascade->width, reader->cascade->height);
  return reader->cascade->lbp || take_float (reader, &numbers, &rect->weight);
}

static gboolean
read_feature (const Reader *reader, const GstCLXml *element, GstCLCascadeFeature *feature)
{
  const GstCLXml *rects = require (reader, element, reader->cascade->lbp ? "rect" : "rects");

  if (!rects)
    return FALSE;
  if (reader->cascade->lbp)
    return add_rect (reader, rects, feature);

  if (gst_cl_xml_find (element, "tilted") &&
      !read_int (reader, element, "tilted", 0, 1, &feature->tilted))
    return FALSE;
  reader->cascade->tilted |= feature->tilted;
  for (const GstCLXml *rect = rects->children; rect; rect = rect->next) {
    if (!add_rect (reader, rect, feature))
      return FALSE;
  }
  return feature->n_rects > 0 || refuse (reader, rects, "a feature has no rectangle");
}

/* Branches that only lead forwards keep a tree free of loops. */
static gboolean
check_branches (const Reader *reader, const GstCLXml *element, const GstCLCascadeTree *tree)
{
  for (guint i = 0; i < tree->n_nodes; i++) {
    const GstCLCascadeNode *node =
        &g_array_index (reader->cascade->nodes, GstCLCascadeNode, tree->first_node + i);

    for (guint branch = 0; branch < 2; branch++) {
      guint next = node->next[branch];
      if (next != 0 && (next <= i || next >= tree->n_nodes))
        return refuse (reader, element, "a node index is out of range: node %u of %u leads to %u",
            i, tree->n_nodes, next);
    }
  }
  return tree->n_nodes > 0 || refuse (reader, element, "a tree has no node");
}

/* A node is: two branches (a node, or minus a leaf), a feature, and a threshold or a subset. */
static gboolean
take_node (const Reader *reader, Numbers *numbers, const GArray *leaves, GstCLCascadeNode *node)
{
  gint value;

  for (guint branch = 0; branch < 2; branch++) {
    gint n_leaves = (gint) leaves->len;
    if (!take_int (reader, numbers, "a node or leaf index", 1 - n_leaves, n_leaves, &value))
      return FALSE;
    if (value > 0)
      node->next[branch] = value;
    else
      node->leaf[branch] = g_array_index (leaves, gfloat, -value);
  }

  if (!take_int (reader, numbers, "a feature index", 0, (gint) reader->features->len - 1, &value))
    return FALSE;
  node->feature = g_array_index (reader->features, GstCLCascadeFeature, value);

  if (!reader->cascade->lbp)
    return take_float (reader, numbers, &node->threshold);
  for (guint i = 0; i < GST_CL_CASCADE_SUBSET_WORDS; i++) {
    if (!take_int (reader, numbers, "a subset", G_MININT32, G_MAXINT32, &value))
      return FALSE;
    node->subset[i] = (guint32) value;
  }
  return TRUE;
}

static gboolean
read_nodes (const Reader *reader, const GstCLXml *tree)
{
  g_autoptr (GArray) leaves = g_array_new (FALSE, FALSE, sizeof (gfloat));
  Numbers numbers;

  if (!open_numbers (reader, tree, "leafValues", &numbers))
    return FALSE;
  do {
    gfloat leaf;
    if (!take_float (reader, &numbers, &leaf))
      return FALSE;
    g_array_append_val (leaves, leaf);
  } while (*numbers.rest);

  if (!open_numbers (reader, tree, "internalNodes", &numbers))
    return FALSE;
  while (*numbers.rest) {
    GstCLCascadeNode node = { 0 };
    if (!take_node (reader, &numbers, leaves, &node))
      return FALSE;
    g_array_append_val (reader->cascade->nodes, node);
  }
  return TRUE;
}

static gboolean
read_old_nodes (const Reader *reader, const GstCLXml *tree)
{
  static const gchar *const nexts[] = { "left_node", "right_node" };
  static const gchar *const leaves[] = { "left_val", "right_val" };

  for (const GstCLXml *element = tree->children; element; element = element->next) {
    const GstCLXml *feature = require (reader, element, "feature");
    GstCLCascadeNode node = { 0 };

    if (!feature || !read_feature (reader, feature, &node.feature) ||
        !read_float (reader, element, "threshold", &node.threshold))
      return FALSE;
    for (guint branch = 0; branch < 2; branch++) {
      gint next = 0;
      if (gst_cl_xml_find (element, nexts[branch])
              ? !read_int (reader, element, nexts[branch], 1, G_MAXINT, &next)
              : !read_float (reader, element, leaves[branch], &node.leaf[branch]))
        return FALSE;
      node.next[branch] = next;
    }
    g_array_append_val (reader->cascade->nodes, node);
  }
  return TRUE;
}

static gboolean
read_stage (const Reader *reader, const GstCLXml *element, gboolean old)
{
  GstCLCascade *cascade = reader->cascade;
  GstCLCascadeStage stage = { .first_tree = cascade->trees->len };
  const GstCLXml *trees = require (reader, element, old ? "trees" : "weakClassifiers");

  if (!trees ||
      !read_float (reader, element, old ? "stage_threshold" : "stageThreshold", &stage.threshold))
    return FALSE;

  for (const GstCLXml *child = trees->children; child; child = child->next, stage.n_trees++) {
    GstCLCascadeTree tree = { .first_node = cascade->nodes->len };

    if (old ? !read_old_nodes (reader, child) : !read_nodes (reader, child))
      return FALSE;
    tree.n_nodes = cascade->nodes->len - tree.first_node;
    if (!check_branches (reader, child, &tree))
      return FALSE;
    g_array_append_val (cascade->trees, tree);
  }
  g_array_append_val (cascade->stages, stage);
  return stage.n_trees > 0 || refuse (reader, trees, "a stage has no tree");
}

static gboolean
read_old_header (const Reader *reader, const GstCLXml *root)
{
  GstCLCascade *cascade = reader->cascade;
  Numbers size;

  return open_numbers (reader, root, "size", &size) &&
      take_int (reader, &size, "width", MIN_WINDOW, GST_CL_CASCADE_MAX_WINDOW, &cascade->width) &&
      take_int (reader, &size, "height", MIN_WINDOW, GST_CL_CASCADE_MAX_WINDOW, &cascade->height);
}

static gboolean
read_feature_type (const Reader *reader, const GstCLXml *root)
{
  const GstCLXml *type = require (reader, root, "featureType");
  gint codes;

  if (!type)
    return FALSE;

  g_autofree gchar *name = g_strchomp (g_strdup (numbers_of (type).rest));
  if (g_str_equal (name, "HAAR"))
    return TRUE;
  if (!g_str_equal (name, "LBP"))
    return refuse (reader, type, "its features are \"%s\", not HAAR or LBP", name);

  const GstCLXml *parameters = require (reader, root, "featureParams");
  reader->cascade->lbp = TRUE;
  return parameters && read_int (reader, parameters, "maxCatCount", LBP_CODES, LBP_CODES, &codes);
}

static gboolean
read_header (const Reader *reader, const GstCLXml *root)
{
  GstCLCascade *cascade = reader->cascade;

  if (!read_feature_type (reader, root) ||
      !read_int (reader, root, "width", MIN_WINDOW, GST_CL_CASCADE_MAX_WINDOW, &cascade->width) ||
      !read_int (reader, root, "height", MIN_WINDOW, GST_CL_CASCADE_MAX_WINDOW, &cascade->height))
    return FALSE;

  const GstCLXml *features = require (reader, root, "features");
  if (!features)
    return FALSE;
  for (const GstCLXml *element = features->children; element; element = element->next) {
    GstCLCascadeFeature feature = { 0 };
    if (!read_feature (reader, element, &feature))
      return FALSE;
    g_array_append_val (reader->features, feature);
  }
  return TRUE;
}

static gboolean
read_document (const Reader *reader, const GstCLXml *document)
{
  const GstCLXml *storage = gst_cl_xml_find (document, "opencv_storage");
  const GstCLXml *root = storage ? storage->children : NULL;

  if (!root || !gst_cl_xml_find (root, "stages")) {
    g_set_error_literal (reader->error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
        "It has no <opencv_storage> with <stages>");
    return FALSE;
  }

  const GstCLXml *stages = gst_cl_xml_find (root, "stages");
  gboolean old = gst_cl_xml_find (root, "size") != NULL;

  if (old ? !read_old_header (reader, root) : !read_header (reader, root))
    return FALSE;
  for (const GstCLXml *stage = stages->children; stage; stage = stage->next) {
    if (!read_stage (reader, stage, old))
      return FALSE;
  }
  return stages->children || refuse (reader, stages, "there is no stage");
}

GstCLCascade *
gst_cl_cascade_parse (GBytes *bytes, GError **error)
{
  g_autoptr (GstCLCascade) self = g_new0 (GstCLCascade, 1);
  self->stages = g_array_new (FALSE, FALSE, sizeof (GstCLCascadeStage));
  self->trees = g_array_new (FALSE, FALSE, sizeof (GstCLCascadeTree));
  self->nodes = g_array_new (FALSE, FALSE, sizeof (GstCLCascadeNode));

  g_autoptr (GArray) features = g_array_new (FALSE, FALSE, sizeof (GstCLCascadeFeature));
  g_autoptr (GstCLXml) document = gst_cl_xml_parse (bytes, error);
  Reader reader = { self, features, error };

  return document && read_document (&reader, document) ? g_steal_pointer (&self) : NULL;
}

GstCLCascade *
gst_cl_cascade_read (const gchar *path, GError **error)
{
  g_autoptr (GBytes) bytes = gst_cl_read_file (path, error);
  if (!bytes)
    return NULL;

  g_autoptr (GError) cause = NULL;
  GstCLCascade *self = gst_cl_cascade_parse (bytes, &cause);
  if (!self) {
    g_autofree gchar *name = g_filename_display_name (path);
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "\"%s\" is not a valid OpenCV cascade. %s", name, cause->message);
  }
  return self;
}

void
gst_cl_cascade_free (GstCLCascade *self)
{
  g_array_unref (self->stages);
  g_array_unref (self->trees);
  g_array_unref (self->nodes);
  g_free (self);
}
