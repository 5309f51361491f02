/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Windows below one another have most rows in common. Those are merged once, and cut down to the
 * values that can still be the median. Then the windows are split in halves, which have more rows
 * in common, until each stands alone. */
#include "gstclnetwork.h"

#define MAX_VALUES 225

typedef enum {
  PIXEL,
  LESSER,
  GREATER
} Kind;

typedef struct {
  Kind kind;
  guint a, b; /* a pixel's column and row, or the operands' numbers */
  gboolean written;
} Node;

typedef struct {
  gint size;
  GArray *nodes;
  GHashTable *numbers; /* from a node's fields to its number + 1 */
  GString *text;
} Network;

/* Nodes whose values rise. */
typedef struct {
  gint length;
  guint nodes[MAX_VALUES];
} Sorted;

/* Equal nodes are one, so nothing is computed twice. */
static guint
add_node (Network *self, Kind kind, guint a, guint b)
{
  gpointer key = GUINT_TO_POINTER ((guint) kind << 30 | a << 15 | b);

  if (!g_hash_table_contains (self->numbers, key)) {
    Node node = { kind, a, b, FALSE };

    g_array_append_val (self->nodes, node);
    g_hash_table_insert (self->numbers, key, GUINT_TO_POINTER (self->nodes->len));
  }
  return GPOINTER_TO_UINT (g_hash_table_lookup (self->numbers, key)) - 1;
}

static Sorted
slice (const Sorted *list, gint start, gint end, gint step)
{
  Sorted part = { 0 };

  for (gint i = start; i < MIN (end, list->length); i += step)
    part.nodes[part.length++] = list->nodes[i];
  return part;
}

static void
append_in_order (Network *self, Sorted *list, guint a, guint b)
{
  list->nodes[list->length++] = add_node (self, LESSER, a, b);
  list->nodes[list->length++] = add_node (self, GREATER, a, b);
}

/* Batcher's odd-even merge. */
static Sorted
merge (Network *self, Sorted a, Sorted b)
{
  Sorted merged = { 0 };

  if (a.length == 0 || b.length == 0)
    return a.length ? a : b;
  if (a.length == 1 && b.length == 1) {
    append_in_order (self, &merged, a.nodes[0], b.nodes[0]);
    return merged;
  }

  Sorted even = merge (self, slice (&a, 0, a.length, 2), slice (&b, 0, b.length, 2));
  Sorted odd = merge (self, slice (&a, 1, a.length, 2), slice (&b, 1, b.length, 2));

  merged.nodes[merged.length++] = even.nodes[0];
  for (gint i = 0; i < MAX (even.length - 1, odd.length); i++) {
    if (i + 1 < even.length && i < odd.length)
      append_in_order (self, &merged, odd.nodes[i], even.nodes[i + 1]);
    else
      merged.nodes[merged.length++] = i < odd.length ? odd.nodes[i] : even.nodes[i + 1];
  }
  return merged;
}

static Sorted
sort_columns (Network *self, gint row, gint start, gint end)
{
  gint middle = (start + end) / 2;

  if (end - start == 1)
    return (Sorted){ 1, { add_node (self, PIXEL, start, row) } };
  return merge (
      self, sort_columns (self, row, start, middle), sort_columns (self, row, middle, end));
}

/* Splits where other ranges of rows do, so that they share the parts. */
static Sorted
sort_rows (Network *self, gint start, gint end)
{
  if (end - start <= 1)
    return start < end ? sort_columns (self, start, 0, self->size) : (Sorted){ 0 };

  gint middle = start + 1;
  for (gint row = middle; row < end; row++)
    middle = g_bit_nth_lsf (row + 1, -1) > g_bit_nth_lsf (middle + 1, -1) ? row : middle;
  return merge (self, sort_rows (self, start, middle), sort_rows (self, middle, end));
}

/* Writes only what a result needs. */
static void
write_node (Network *self, guint number)
{
  Node *node = &g_array_index (self->nodes, Node, number);

  if (node->written)
    return;
  node->written = TRUE;
  if (node->kind == PIXEL) {
    g_string_append_printf (
        self->text, "  Ranked v%u = load_values (squares, %u, %u);\n", number, node->a, node->b);
    return;
  }
  write_node (self, node->a);
  write_node (self, node->b);
  g_string_append_printf (self->text, "  Ranked v%u = %s (v%u, v%u);\n", number,
      node->kind == LESSER ? "lower" : "higher", node->a, node->b);
}

/* For the windows whose top rows are @first to @last. @common has the rows that all of them cover,
 * less values that are too small or too large. The median has @rank among it and the other rows. */
static void
write_medians (Network *self, gint first, gint last, Sorted common, gint rank)
{
  gint size = self->size, dropped = MAX (rank - (last - first) * size, 0);

  common = slice (&common, dropped, rank + 1, 1);
  rank -= dropped;
  if (first == last) {
    write_node (self, common.nodes[0]);
    g_string_append_printf (self->text, "  medians[%d] = v%u;\n", first, common.nodes[0]);
    return;
  }

  gint middle = (first + last) / 2;
  write_medians (self, first, middle, merge (self, common, sort_rows (self, middle, last)), rank);
  write_medians (self, middle + 1, last,
      merge (self, common, sort_rows (self, first + size, middle + 1 + size)), rank);
}

GstCLSource *
gst_cl_write_median_network (gint size, gint rows)
{
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  g_autoptr (GString) text =
      g_string_new ("#include \"filter/median-network.cl\"\n"
                    "INLINE void\n"
                    "find_medians (Squares squares, Ranked medians[ROWS])\n{\n");
  Network self = { size, nodes, numbers, text };
  gint together = MIN (rows, size < 5 ? 2 : 4);

  for (gint first = 0; first < rows; first += together) {
    gint last = first + together - 1;

    write_medians (&self, first, last, sort_rows (&self, last, first + size), size * size / 2);
  }
  g_string_append (text, "}\n");
  return gst_cl_source_new ("median network", text->str);
}
