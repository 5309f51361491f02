/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The graph is matched backwards from its outputs, so that a layer is fused only into the forms in
 * which it is really used. */
#include "gstclnetwork.h"

#include "gstcllayer.h"

#define GROUP GST_CL_NETWORK_GROUP
#define COLORS 3
#define TAPS 9
#define STEM_STRIDE 2

/* Also what ends a cycle. */
#define MAX_DEPTH (3 * GST_CL_NETWORK_MAX_UNITS)

typedef gfloat Row[GROUP];

typedef struct {
  const GstCLOnnx *onnx;
  GstCLNetwork *network;
  GHashTable *units; /* by their Relu */
  GHashTable *sums; /* GstCLTensor by their Add */
  guint depth;
  GError **error;
} Reader;

static const struct {
  const gchar *name;
  gint first, channels;
  gboolean is_probability;
} outputs[] = {
  { "cls", GST_CL_HEAD_CLASS, 1, TRUE },
  { "obj", GST_CL_HEAD_OBJECT, 1, TRUE },
  { "bbox", GST_CL_HEAD_BOX, GST_CL_HEAD_LANDMARKS - GST_CL_HEAD_BOX, FALSE },
  { "kps", GST_CL_HEAD_LANDMARKS, GROUP - GST_CL_HEAD_LANDMARKS, FALSE },
};

static GstCLTensor *read_tensor (Reader *reader, const Onnx__Node *user, guint index);

/* Like gst_cl_onnx_fail, for functions that return a pointer. */
#define REFUSE(reader, node, ...) (gst_cl_onnx_fail ((reader)->error, node, __VA_ARGS__), NULL)

static const Onnx__Node *
find_producer (const Reader *reader, const Onnx__Node *user, guint index)
{
  return g_hash_table_lookup (reader->onnx->producers, gst_cl_onnx_get_input (user, index));
}

static gboolean
is_op (const Onnx__Node *node, const gchar *op)
{
  return node && g_str_equal (node->op_type, op);
}

/* The node that gives the first input of @user, which may be NULL after an error. */
static const Onnx__Node *
follow (const Reader *reader, const Onnx__Node *user, const gchar *op)
{
  if (!user)
    return NULL;

  const Onnx__Node *node = find_producer (reader, user, 0);
  if (is_op (node, op))
    return node;
  return REFUSE (reader, user, "an input from %.60s is unsupported; it must come from %s",
      node ? node->op_type : "outside the graph", op);
}

gint
gst_cl_unit_count_inputs (const GstCLUnit *unit)
{
  return unit->source ? gst_cl_network_pad_channels (unit->source->channels) : GROUP;
}

gint
gst_cl_unit_count_rows (const GstCLUnit *unit)
{
  return 1 + gst_cl_unit_count_inputs (unit) + 1 + TAPS;
}

static void
init_unit (Reader *reader, GstCLUnit *unit, guint index, GstCLTensor *source, gint channels)
{
  GArray *weights = reader->network->weights;

  *unit = (GstCLUnit){ .index = index,
    .source = source,
    .stride = source ? source->stride : STEM_STRIDE,
    .channels = channels,
    .first_row = (gint) weights->len };
  if (source)
    source->last_reader = MAX (source->last_reader, index);
  g_array_set_size (weights,
      unit->first_row +
          gst_cl_network_pad_channels (channels) / GROUP * gst_cl_unit_count_rows (unit));
}

/* Makes the two layers the channels of @unit from @first on. */
static void
set_weights (Reader *reader, const GstCLUnit *unit, gint first, const GstCLLayer *mix,
    const GstCLLayer *filter)
{
  for (gint i = 0; i < mix->outputs; i++) {
    gint group = (first + i) / GROUP, lane = (first + i) % GROUP;
    Row *rows = &g_array_index (
        reader->network->weights, Row, unit->first_row + group * gst_cl_unit_count_rows (unit));

    rows[0][lane] = mix->bias->values[i];
    for (gint input = 0; input < mix->inputs; input++)
      rows[1 + input][lane] = mix->weights->values[i * mix->inputs + input];
    rows += 1 + gst_cl_unit_count_inputs (unit);
    rows[0][lane] = filter->bias->values[i];
    for (gint tap = 0; tap < TAPS; tap++)
      rows[1 + tap][lane] = filter->weights->values[i * TAPS + tap];
  }
}

/* Whether the input of @mix is the stem's result. */
static gboolean
follows_stem (const Reader *reader, const Onnx__Node *mix)
{
  const Onnx__Node *relu = find_producer (reader, mix, 0);
  const Onnx__Node *conv = is_op (relu, "Relu") ? find_producer (reader, relu, 0) : NULL;

  return is_op (conv, "Conv") && !find_producer (reader, conv, 0);
}

static gboolean
is_graph_input (const Reader *reader, const gchar *name)
{
  const Onnx__Graph *graph = reader->onnx->graph;

  for (gsize i = 0; i < graph->n_input; i++) {
    if (g_str_equal (graph->input[i]->name, name))
      return !g_hash_table_contains (reader->onnx->constants, name);
  }
  return FALSE;
}

/* Returns the number of its channels, or 0. */
static gint
read_stem (Reader *reader, const Onnx__Node *node)
{
  g_auto (GstCLLayer) stem = { 0 };
  const gchar *input = gst_cl_onnx_get_input (node, 0);

  if (!is_graph_input (reader, input))
    return gst_cl_onnx_fail (reader->error, node, "nothing gives the input \"%.60s\"", input);
  if (reader->network->n_units > 0)
    return gst_cl_onnx_fail (reader->error, node, "a second branch is unsupported");
  if (!gst_cl_layer_read (&stem, reader->onnx, node, GST_CL_LAYER_STEM, COLORS, reader->error))
    return 0;

  Row *rows = (Row *) reader->network->weights->data;
  for (gint i = 0; i < stem.outputs; i++) {
    rows[0][i] = stem.bias->values[i];
    for (gint color = 0; color < COLORS; color++) {
      for (gint tap = 0; tap < TAPS; tap++)
        rows[1 + tap * COLORS + color][i] = stem.weights->values[(i * COLORS + color) * TAPS + tap];
    }
  }
  return stem.outputs;
}

/* A 1x1 convolution, and the 3x3 one that follows it. */
typedef struct {
  GstCLTensor *source; /* NULL for the stem's result */
  GstCLLayer mix, filter;
} Pair;

static void
clear_pair (Pair *pair)
{
  gst_cl_layer_clear (&pair->mix);
  gst_cl_layer_clear (&pair->filter);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Pair, clear_pair)

/* Reads the pair that gives the first input of @user. */
static gboolean
read_pair (Reader *reader, const Onnx__Node *user, Pair *pair)
{
  const Onnx__Node *filter = follow (reader, user, "Conv"), *mix = follow (reader, filter, "Conv");
  gint inputs;

  if (!mix)
    return FALSE;
  if (follows_stem (reader, mix)) {
    inputs = read_stem (reader, find_producer (reader, find_producer (reader, mix, 0), 0));
  } else {
    pair->source = read_tensor (reader, mix, 0);
    inputs = pair->source ? pair->source->channels : 0;
  }
  return inputs > 0 &&
      gst_cl_layer_read (&pair->mix, reader->onnx, mix, GST_CL_LAYER_MIX, inputs, reader->error) &&
      gst_cl_layer_read (&pair->filter, reader->onnx, filter, GST_CL_LAYER_FILTER,
          pair->mix.outputs, reader->error);
}

static GstCLTensor *
want (GstCLUnit *unit, GstCLTensor *tensor, gint stride)
{
  tensor->unit = unit;
  tensor->stride = stride;
  tensor->channels = unit->channels;
  return tensor;
}

/* Returns the unit that ends in @relu, which may be NULL after an error. */
static GstCLUnit *
read_unit (Reader *reader, const Onnx__Node *relu)
{
  GstCLNetwork *network = reader->network;
  GstCLUnit *unit = g_hash_table_lookup (reader->units, relu);
  g_auto (Pair) pair = { 0 };

  if (unit || !read_pair (reader, relu, &pair))
    return unit;
  if (network->n_units == GST_CL_NETWORK_MAX_UNITS)
    return REFUSE (
        reader, relu, "the limit of %u pairs of convolutions is passed", network->n_units);

  unit = &network->units[network->n_units];
  init_unit (reader, unit, network->n_units++, pair.source, pair.mix.outputs);
  set_weights (reader, unit, 0, &pair.mix, &pair.filter);
  g_hash_table_insert (reader->units, (gpointer) relu, unit);
  return unit;
}

static GstCLTensor *
read_pooled (Reader *reader, const Onnx__Node *node)
{
  if (!gst_cl_layer_check_pool (node, reader->error))
    return NULL;

  GstCLUnit *unit = read_unit (reader, follow (reader, node, "Relu"));
  if (unit && unit->stride == GST_CL_NETWORK_MAX_STRIDE)
    return REFUSE (reader, node, "pooling beyond a stride of %d is unsupported", unit->stride);
  return unit ? want (unit, &unit->pooled, 2 * unit->stride) : NULL;
}

static GstCLTensor *
read_sum (Reader *reader, const Onnx__Node *node)
{
  GstCLTensor *sum = g_hash_table_lookup (reader->sums, node);
  guint enlarged = is_op (find_producer (reader, node, 0), "Resize") ? 0 : 1;
  const Onnx__Node *resize = find_producer (reader, node, enlarged);

  if (sum)
    return sum;
  if (!is_op (resize, "Resize"))
    return REFUSE (reader, node, "a sum is unsupported unless one input comes from Resize");
  if (!gst_cl_layer_check_resize (reader->onnx, resize, reader->error))
    return NULL;

  GstCLTensor *lateral = read_tensor (reader, node, 1 - enlarged);
  GstCLUnit *unit = lateral ? read_unit (reader, follow (reader, resize, "Relu")) : NULL;
  if (!unit)
    return NULL;
  if (lateral->channels != unit->channels || 2 * lateral->stride != unit->stride)
    return REFUSE (reader, node, "the shapes of the two inputs differ");
  if (unit->lateral || lateral->unit->index >= unit->index)
    return REFUSE (reader, node, "only a later layer can be enlarged, and only for one sum");

  unit->lateral = lateral;
  lateral->last_reader = MAX (lateral->last_reader, unit->index);
  sum = want (unit, &unit->merged, lateral->stride);
  g_hash_table_insert (reader->sums, (gpointer) node, sum);
  return sum;
}

static GstCLTensor *
read_result (Reader *reader, const Onnx__Node *user, const Onnx__Node *node)
{
  if (is_op (node, "MaxPool"))
    return read_pooled (reader, node);
  if (is_op (node, "Add"))
    return read_sum (reader, node);
  if (!is_op (node, "Relu")) {
    return REFUSE (reader, user,
        "an input from %.60s is unsupported; it must come from Relu, MaxPool or Add",
        node ? node->op_type : "outside the graph");
  }

  GstCLUnit *unit = read_unit (reader, node);
  return unit ? want (unit, &unit->plain, unit->stride) : NULL;
}

static GstCLTensor *
read_tensor (Reader *reader, const Onnx__Node *user, guint index)
{
  if (reader->depth == MAX_DEPTH)
    return REFUSE (reader, user, "the graph is too deep, or has a cycle");

  reader->depth++;
  GstCLTensor *tensor = read_result (reader, user, find_producer (reader, user, index));
  reader->depth--;
  return tensor;
}

/* Checks the nodes that lay an output out cell by cell, and returns the first of them. */
static const Onnx__Node *
read_output (Reader *reader, guint output, gint stride)
{
  g_autofree gchar *name = g_strdup_printf ("%s_%d", outputs[output].name, stride);
  const gchar *op = outputs[output].is_probability ? "Sigmoid" : "Reshape";
  const Onnx__Node *node = g_hash_table_lookup (reader->onnx->producers, name);

  if (!is_op (node, op))
    return REFUSE (
        reader, NULL, "it is not YuNet of 2023: no %s gives the output \"%s\"", op, name);

  const Onnx__Node *reshape =
      outputs[output].is_probability ? follow (reader, node, "Reshape") : node;
  const Onnx__Node *transpose = follow (reader, reshape, "Transpose");
  if (!transpose ||
      !gst_cl_layer_check_reshape (
          reader->onnx, reshape, outputs[output].channels, reader->error) ||
      !gst_cl_onnx_check_attribute (transpose, "perm", "3,2,1,0", "0,2,3,1", reader->error))
    return NULL;
  return transpose;
}

static gboolean
read_head (Reader *reader, GstCLUnit *head, gint stride)
{
  for (guint i = 0; i < G_N_ELEMENTS (outputs); i++) {
    const Onnx__Node *node = read_output (reader, i, stride);
    g_auto (Pair) pair = { 0 };

    if (!read_pair (reader, node, &pair))
      return FALSE;
    if (!pair.source || pair.source->stride != stride || pair.mix.outputs != outputs[i].channels) {
      return gst_cl_onnx_fail (reader->error, node,
          "the shape must be %d channels at a stride of %d", outputs[i].channels, stride);
    }
    if (i == 0)
      init_unit (reader, head, G_MAXUINT, pair.source, GROUP);
    if (pair.source != head->source) {
      return gst_cl_onnx_fail (
          reader->error, node, "a level whose outputs have different inputs is unsupported");
    }
    set_weights (reader, head, outputs[i].first, &pair.mix, &pair.filter);
  }
  return TRUE;
}

static gboolean
check_operators (const Onnx__Graph *graph, GError **error)
{
  static const gchar *const supported[] = { "Conv", "Relu", "MaxPool", "Resize", "Add", "Transpose",
    "Reshape", "Sigmoid", NULL };

  for (gsize i = 0; i < graph->n_node; i++) {
    const Onnx__Node *node = graph->node[i];
    gboolean is_standard = !*node->domain || g_str_equal (node->domain, "ai.onnx");

    if (!is_standard || !g_strv_contains (supported, node->op_type)) {
      return gst_cl_onnx_fail (error, NULL,
          "the operator %.60s%s%.60s is unsupported; only YuNet in 32-bit floats can run",
          node->domain, *node->domain ? "." : "", node->op_type);
    }
  }
  return TRUE;
}

GstCLNetwork *
gst_cl_network_parse (GBytes *bytes, GError **error)
{
  g_autoptr (GstCLOnnx) onnx = gst_cl_onnx_parse (bytes, error);

  if (!onnx || !check_operators (onnx->graph, error))
    return NULL;

  g_autoptr (GstCLNetwork) self = g_new0 (GstCLNetwork, 1);
  g_autoptr (GHashTable) units = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) sums = g_hash_table_new (NULL, NULL);
  Reader reader = { .onnx = onnx, .network = self, .units = units, .sums = sums, .error = error };

  self->weights =
      g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Row)), GST_CL_NETWORK_STEM_ROWS);
  for (gint level = 0; level < GST_CL_NETWORK_LEVELS; level++) {
    if (!read_head (&reader, &self->heads[level], GST_CL_NETWORK_STRIDE (level)))
      return NULL; // NOLINT(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
  }
  return g_steal_pointer (&self);
}

void
gst_cl_network_free (GstCLNetwork *self)
{
  g_array_unref (self->weights);
  g_free (self);
}
