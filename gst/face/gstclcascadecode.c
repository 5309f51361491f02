/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcascadecode.h"

#include <math.h>

/* Scores are integers, so that their sum is the same in any order. A stage's stay within this. */
#define SCORE_RANGE (1 << 29)

/* OpenCV lowers each threshold by this much, to let in the samples that training put right on it.
 */
#define THRESHOLD_MARGIN 1e-5f

/* Code runs faster than the tables, but takes time to build. An LBP node counts several times. */
#define CODED_NODES 140
#define LBP_NODE_COST 3

/* Code sums a feature in integers, which cannot overflow with weights up to this. */
#define MAX_CODED_WEIGHT 16

#define CORNERS 4

typedef struct {
  gint x, y, weight;
} Corner;

/* These two are the structures of kernels/face/stage.h. */
typedef struct {
  gint32 first_tree, end_tree, threshold;
} Stage;

typedef struct {
  union {
    struct {
      gint32 corners[GST_CL_CASCADE_MAX_RECTS][CORNERS];
      gfloat weights[GST_CL_CASCADE_MAX_RECTS], threshold;
    } haar;
    struct {
      gint32 columns[CORNERS], rows[CORNERS];
      guint32 subset[GST_CL_CASCADE_SUBSET_WORDS];
    } lbp;
  };
  gint32 scores[2], next[2];
} Node;

static void
measure_tile (GstCLTileShape *shape, const GstCLCascade *cascade)
{
  gint half = GST_ROUND_UP_N (shape->columns + cascade->width / 2 + 1, shape->lanes);
  gsize windows = (gsize) shape->columns * shape->rows;

  /* An odd stride spreads a column over the banks of a GPU's local memory. */
  shape->stride = 2 * half - (shape->lanes == 1);
  shape->height = 2 * shape->rows - 1 + cascade->height;

  gsize planes = cascade->tilted ? 2 : 1;
  gsize image = (gsize) shape->stride * shape->height * (1 + planes * sizeof (guint32));
  gsize lists = 2 * (sizeof (guint32) + windows / shape->lanes * sizeof (guint16));
  gsize rest = (windows + shape->group) * sizeof (guint32);
  shape->scratch_size = GST_ROUND_UP_64 (image + lists + rest);
}

static GstCLTileShape
choose_shape (const GstCLCascade *cascade, const GstCLDevice *device)
{
  static const GstCLTileShape cpu = {
    .lanes = 8, .batch = 1, .group = 1, .columns = 64, .rows = 64
  };
  static const GstCLTileShape gpu = {
    .lanes = 1, .batch = 2, .group = 256, .columns = 32, .rows = 24
  };
  GstCLTileShape best = device->gpu_shapes ? gpu : cpu;

  /* An LBP node is enough work by itself. A batch of one stays in registers. */
  if (cascade->lbp || device->garbles_arrays)
    best.batch = 1;
  best.group =
      (gint) MIN ((gsize) best.group, MIN (device->max_group_size, device->max_group_extent[0]));
  measure_tile (&best, cascade);

  /* Below a quarter of the rows, a tile would be mostly margin. */
  for (GstCLTileShape shape = best; shape.rows >= best.rows / 4; shape.rows -= best.rows / 4) {
    measure_tile (&shape, cascade);
    shape.local_scratch = shape.scratch_size < device->local_memory;
    if (shape.local_scratch)
      return shape;
  }
  return best;
}

static const GstCLCascadeTree *
tree_of (const GstCLCascade *cascade, const GstCLCascadeStage *stage, guint index)
{
  return &g_array_index (cascade->trees, GstCLCascadeTree, stage->first_tree + index);
}

static const GstCLCascadeNode *
node_of (const GstCLCascade *cascade, const GstCLCascadeTree *tree, guint index)
{
  return &g_array_index (cascade->nodes, GstCLCascadeNode, tree->first_node + index);
}

/* The score that stands for a leaf of 1. */
static gdouble
score_unit (const GstCLCascade *cascade, const GstCLCascadeStage *stage)
{
  gdouble range = fabsf (stage->threshold) + THRESHOLD_MARGIN;

  for (guint t = 0; t < stage->n_trees; t++) {
    const GstCLCascadeTree *tree = tree_of (cascade, stage, t);
    gfloat largest = 0;

    for (guint n = 0; n < tree->n_nodes; n++) {
      const gfloat *leaf = node_of (cascade, tree, n)->leaf;
      largest = MAX (largest, MAX (fabsf (leaf[0]), fabsf (leaf[1])));
    }
    range += largest;
  }
  return SCORE_RANGE / range;
}

static gint32
score_of (gfloat leaf, gdouble unit)
{
  return (gint32) lrint (leaf * unit);
}

/* A rectangle's sum is the integral image at the first and last corner, less the other two. */
static Corner
corner_of (const GstCLCascadeFeature *feature, guint rect, guint index)
{
  const GstCLCascadeRect *r = &feature->rects[rect];
  gint across = index & 1 ? r->width : 0, down = index & 2 ? r->height : 0;
  gint sign = index == 0 || index == CORNERS - 1 ? 1 : -1;

  if (feature->tilted)
    return (Corner){ r->x + across - down, r->y + across + down, sign };
  return (Corner){ r->x + across, r->y + down, sign };
}

/* As column() in kernels/face/tile.h. */
static gint32
column_offset (const GstCLTileShape *shape, gint x, gboolean split)
{
  return split ? x % 2 * (shape->stride / 2) + x / 2 : x;
}

static Node
make_node (const GstCLCascade *cascade, const GstCLCascadeNode *from, const GstCLTileShape *shape,
    gboolean split)
{
  const GstCLCascadeFeature *feature = &from->feature;
  Node node = { .next = { (gint32) from->next[0], (gint32) from->next[1] } };

  if (cascade->lbp) {
    const GstCLCascadeRect *cell = &feature->rects[0];

    for (gint i = 0; i < CORNERS; i++) {
      node.lbp.columns[i] = column_offset (shape, cell->x + i * cell->width, split);
      node.lbp.rows[i] = (cell->y + i * cell->height) * shape->stride;
    }
    for (guint i = 0; i < GST_CL_CASCADE_SUBSET_WORDS; i++)
      node.lbp.subset[i] = from->subset[i];
    return node;
  }

  for (guint r = 0; r < feature->n_rects; r++) {
    for (guint i = 0; i < CORNERS; i++) {
      Corner corner = corner_of (feature, r, i);
      gint row = corner.y + (feature->tilted ? shape->height : 0);
      node.haar.corners[r][i] = row * shape->stride + column_offset (shape, corner.x, split);
    }
    node.haar.weights[r] = feature->rects[r].weight;
  }
  node.haar.threshold = from->threshold;
  return node;
}

/* Where tiles may split their columns, the nodes follow a second time with the offsets for that. */
static void
make_tables (GstCLCascadeCode *self, const GstCLCascade *cascade)
{
  guint n_layouts = self->shape.lanes > 1 ? 2 : 1, n_nodes = cascade->nodes->len;
  Stage *stages = g_new (Stage, cascade->stages->len);
  gint32 *trees = g_new (gint32, cascade->trees->len + 1);
  Node *nodes = g_new (Node, (gsize) n_layouts * n_nodes);

  for (guint t = 0; t < cascade->trees->len; t++)
    trees[t] = (gint32) g_array_index (cascade->trees, GstCLCascadeTree, t).first_node;
  trees[cascade->trees->len] = (gint32) n_nodes;

  for (guint s = 0; s < cascade->stages->len; s++) {
    const GstCLCascadeStage *stage = &g_array_index (cascade->stages, GstCLCascadeStage, s);
    const GstCLCascadeTree *last = tree_of (cascade, stage, stage->n_trees - 1);
    gdouble unit = score_unit (cascade, stage);

    stages[s] = (Stage){ (gint32) stage->first_tree, (gint32) (stage->first_tree + stage->n_trees),
      score_of (stage->threshold - THRESHOLD_MARGIN, unit) };
    for (guint n = tree_of (cascade, stage, 0)->first_node; n < last->first_node + last->n_nodes;
         n++) {
      const GstCLCascadeNode *from = &g_array_index (cascade->nodes, GstCLCascadeNode, n);

      for (guint split = 0; split < n_layouts; split++) {
        Node *node = &nodes[split * n_nodes + n];
        *node = make_node (cascade, from, &self->shape, split != 0);
        node->scores[0] = score_of (from->leaf[0], unit);
        node->scores[1] = score_of (from->leaf[1], unit);
      }
    }
  }
  self->stages = g_bytes_new_take (stages, cascade->stages->len * sizeof (Stage));
  self->trees = g_bytes_new_take (trees, (cascade->trees->len + 1) * sizeof (gint32));
  self->nodes = g_bytes_new_take (nodes, (gsize) n_layouts * n_nodes * sizeof (Node));
}

/* A feature's rectangles mostly share corners, which are then read once. */
static guint
merge_corners (const GstCLCascadeFeature *feature, Corner *corners)
{
  guint count = 0;

  for (guint i = 0; i < feature->n_rects * CORNERS; i++) {
    Corner corner = corner_of (feature, i / CORNERS, i % CORNERS);
    guint at = 0;

    while (at < count && (corners[at].x != corner.x || corners[at].y != corner.y))
      at++;
    if (at == count)
      corners[count++] = (Corner){ corner.x, corner.y, 0 };
    corners[at].weight += corner.weight * (gint) feature->rects[i / CORNERS].weight;
  }
  return count;
}

static void
write_haar_test (GString *text, const GstCLCascadeNode *node)
{
  Corner corners[GST_CL_CASCADE_MAX_RECTS * CORNERS];
  guint count = merge_corners (&node->feature, corners);
  gchar threshold[G_ASCII_DTOSTR_BUF_SIZE];

  /* Corners of equal weight share a multiplication. */
  g_string_append (text, "is_below (0u");
  for (guint i = 0; i < count; i++) {
    gint weight = ABS (corners[i].weight);

    if (weight == 0)
      continue;
    g_string_append_printf (text, " + %du * (", weight);
    for (guint j = i; j < count; j++) {
      if (ABS (corners[j].weight) != weight)
        continue;
      g_string_append_printf (text, " %c %s (w, %d, %d)", corners[j].weight < 0 ? '-' : '+',
          node->feature.tilted ? "tilted_at" : "upright_at", corners[j].x, corners[j].y);
      corners[j].weight = 0;
    }
    g_string_append (text, ")");
  }
  g_string_append_printf (
      text, ", norm, %sf)", g_ascii_formatd (threshold, sizeof threshold, "%.9e", node->threshold));
}

static void
write_lbp_test (GString *text, const GstCLCascadeNode *node)
{
  const GstCLCascadeRect *cell = &node->feature.rects[0];

  g_string_append_printf (text, "has_pattern_at (w, %d, %d, %d, %d, (uint8) (", cell->x, cell->y,
      cell->width, cell->height);
  for (guint i = 0; i < GST_CL_CASCADE_SUBSET_WORDS; i++)
    g_string_append_printf (text, "%s0x%xu", i ? ", " : "", node->subset[i]);
  g_string_append (text, "))");
}

/* Scores count from one of the tree's leaves, which makes a stump's choice a mere mask. Returns
 * that leaf's score. */
static gint32
write_tree (GString *text, const GstCLCascade *cascade, const GstCLCascadeTree *tree, gdouble unit)
{
  gint32 base = score_of (node_of (cascade, tree, tree->n_nodes - 1)->leaf[1], unit);

  for (guint n = tree->n_nodes; n-- > 0;) {
    const GstCLCascadeNode *node = node_of (cascade, tree, n);

    g_string_append_printf (text, "  Ints node%u = ", tree->first_node + n);
    (cascade->lbp ? write_lbp_test : write_haar_test) (text, node);
    for (guint branch = 0; branch < 2; branch++) {
      g_string_append (text, branch ? " : " : " ? ");
      if (node->next[branch])
        g_string_append_printf (text, "node%u", tree->first_node + node->next[branch]);
      else
        g_string_append_printf (text, "(Ints) (%d)", score_of (node->leaf[branch], unit) - base);
    }
    g_string_append (text, ";\n");
  }
  g_string_append_printf (text, "  score += node%u;\n", tree->first_node);
  return base;
}

static void
write_stage (GString *text, const GstCLCascade *cascade, guint index)
{
  const GstCLCascadeStage *stage = &g_array_index (cascade->stages, GstCLCascadeStage, index);
  gdouble unit = score_unit (cascade, stage);
  gint32 base = 0;

  g_string_append_printf (
      text, "INLINE Ints stage%u (Window w, Floats norm)\n{\n  Ints score = 0;\n", index);
  for (guint t = 0; t < stage->n_trees; t++)
    base += write_tree (text, cascade, tree_of (cascade, stage, t), unit);
  g_string_append_printf (text, "  return score + %d;\n}\nSPECIALISE (stage%u)\n", base, index);
}

static gboolean
has_small_whole_weights (const GstCLCascadeFeature *feature)
{
  for (guint r = 0; r < feature->n_rects; r++) {
    gfloat weight = feature->rects[r].weight;
    if (weight != floorf (weight) || fabsf (weight) > MAX_CODED_WEIGHT)
      return FALSE;
  }
  return TRUE;
}

static guint
count_coded_stages (const GstCLCascade *cascade)
{
  guint budget = CODED_NODES / (cascade->lbp ? LBP_NODE_COST : 1);
  guint n_nodes = 0, n_stages = 0;

  while (n_nodes < MIN (budget, cascade->nodes->len) &&
      has_small_whole_weights (&g_array_index (cascade->nodes, GstCLCascadeNode, n_nodes).feature))
    n_nodes++;
  for (; n_stages < cascade->stages->len; n_stages++) {
    const GstCLCascadeStage *stage = &g_array_index (cascade->stages, GstCLCascadeStage, n_stages);
    const GstCLCascadeTree *last = tree_of (cascade, stage, stage->n_trees - 1);

    if (last->first_node + last->n_nodes > n_nodes)
      break;
  }
  return n_stages;
}

static GstCLSource *
make_source (const GstCLCascade *cascade, const GstCLTileShape *shape, guint n_coded)
{
  const struct {
    const gchar *name;
    gint64 value;
  } constants[] = {
    { "WINDOW_WIDTH", cascade->width },
    { "WINDOW_HEIGHT", cascade->height },
    { "LBP", cascade->lbp },
    { "TILTED", cascade->tilted },
    { "STUMPS", cascade->nodes->len == cascade->trees->len },
    { "STAGES", cascade->stages->len },
    { "CODED_STAGES", n_coded },
    { "NODES", cascade->nodes->len },
    { "BATCH", shape->batch },
    { "GROUP", shape->group },
    { "COLUMNS", shape->columns },
    { "ROWS", shape->rows },
    { "STRIDE", shape->stride },
    { "HEIGHT", shape->height },
    { "SCRATCH_SIZE", (gint64) shape->scratch_size },
    { "LOCAL_SCRATCH", shape->local_scratch },
  };
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (constants); i++)
    g_string_append_printf (
        text, "#define %s %" G_GINT64_FORMAT "\n", constants[i].name, constants[i].value);
  g_string_append (text, "#include \"face/stage.h\"\n");

  for (guint s = 0; s < n_coded; s++)
    write_stage (text, cascade, s);
  g_string_append (text,
      "INLINE Ints score_by_code (int stage, Window w, Floats norm)\n{\n  switch (stage) {\n");
  for (guint s = 0; s < n_coded; s++)
    g_string_append_printf (text, "    case %u: return SPECIALISED (stage%u, w, norm);\n", s, s);
  g_string_append (text, "    default: return 0;\n  }\n}\n#include \"face/cascade.cl\"\n");

  return gst_cl_source_new ("cascade", text->str);
}

GstCLCascadeCode *
gst_cl_cascade_code_new (const GstCLCascade *cascade, const GstCLDevice *device)
{
  GstCLCascadeCode *self = g_new0 (GstCLCascadeCode, 1);

  self->shape = choose_shape (cascade, device);
  self->source = make_source (cascade, &self->shape, count_coded_stages (cascade));
  make_tables (self, cascade);
  return self;
}

void
gst_cl_cascade_code_free (GstCLCascadeCode *self)
{
  gst_cl_source_free (self->source);
  g_bytes_unref (self->stages);
  g_bytes_unref (self->trees);
  g_bytes_unref (self->nodes);
  g_free (self);
}
