/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclonnx.h"

#include <gst/cl/gstclfile.h>
#include <math.h>

/* Two bytes of a file can ask for a whole node, so unpacking has a budget. */
#define MEMORY_BUDGET (2 * (gsize) GST_CL_MAX_FILE_SIZE)
#define COST_OF_ALLOCATION 256

#define MAX_LISTED_INTEGERS 8

enum {
  TYPE_FLOAT = 1,
  TYPE_INT64 = 7,
};

gboolean
gst_cl_onnx_fail (GError **error, const Onnx__Node *node, const gchar *format, ...)
{
  g_autoptr (GString) text = g_string_new (NULL);
  va_list arguments;

  if (node) {
    g_string_printf (text, "at the %.60s that gives \"%.60s\", ", node->op_type,
        node->n_output > 0 ? node->output[0] : "");
  }
  va_start (arguments, format);
  g_string_append_vprintf (text, format, arguments);
  va_end (arguments);

  g_autofree gchar *valid = g_utf8_make_valid (text->str, -1);
  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, valid);
  return FALSE;
}

static gpointer
allocate (gpointer data, gsize size)
{
  gsize *spent = data;

  *spent += MIN (size, MEMORY_BUDGET) + COST_OF_ALLOCATION;
  return *spent > MEMORY_BUDGET ? NULL : malloc (size);
}

static void
release (gpointer data, gpointer memory)
{
  free (memory);
}

/* Failed downloads are the usual reason, and each kind has its own remedy. */
static const gchar *
explain_failure (const gchar *data, gsize size)
{
  g_autofree gchar *start = g_ascii_strdown (data, (gssize) MIN (size, 1024));

  if (strstr (start, "version https://git-lfs"))
    return "it is a Git LFS pointer, not the model itself; download the raw file";
  if (strstr (start, "<!doctype html") || strstr (start, "<html"))
    return "it is a web page, not the model itself; download the raw file";
  return "it is truncated, or not an ONNX file";
}

GstCLOnnx *
gst_cl_onnx_parse (GBytes *bytes, GError **error)
{
  gsize size, spent = 0;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  ProtobufCAllocator allocator = { allocate, release, &spent };
  g_autoptr (GstCLOnnx) self = g_new0 (GstCLOnnx, 1);

  self->producers = g_hash_table_new (g_str_hash, g_str_equal);
  self->constants = g_hash_table_new (g_str_hash, g_str_equal);
  self->model = onnx__model__unpack (&allocator, size, data);
  if (!self->model || !self->model->graph) {
    // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
    gst_cl_onnx_fail (error, NULL, "%s",
        spent > MEMORY_BUDGET ? "it has too many parts to be a face detector"
                              : explain_failure (size ? data : "", size));
    return NULL;
  }

  const Onnx__Graph *graph = self->graph = self->model->graph;
  for (gsize i = 0; i < graph->n_node; i++) {
    if (graph->node[i]->n_output > 0)
      g_hash_table_insert (self->producers, graph->node[i]->output[0], graph->node[i]);
  }
  for (gsize i = 0; i < graph->n_initializer; i++)
    g_hash_table_insert (self->constants, graph->initializer[i]->name, graph->initializer[i]);
  return g_steal_pointer (&self);
}

void
gst_cl_onnx_free (GstCLOnnx *self)
{
  g_hash_table_unref (self->producers);
  g_hash_table_unref (self->constants);
  onnx__model__free_unpacked (self->model, NULL);
  g_free (self);
}

const gchar *
gst_cl_onnx_get_input (const Onnx__Node *node, guint index)
{
  return index < node->n_input ? node->input[index] : "";
}

/* Returns -1 for a shape that no file could fill. */
static gssize
count_values (const Onnx__Tensor *tensor)
{
  gint64 count = 1;

  for (gsize i = 0; i < tensor->n_dims; i++) {
    if (tensor->dims[i] < 0 || tensor->dims[i] > GST_CL_MAX_FILE_SIZE)
      return -1;
    count *= tensor->dims[i];
    if (count > GST_CL_MAX_FILE_SIZE)
      return -1;
  }
  return (gssize) count;
}

static const gchar *
find_fault (const Onnx__Tensor *tensor, gint type)
{
  if (!tensor)
    return "is not among the file's constants";
  if (tensor->data_location != 0)
    return "is kept in another file, which is unsupported";
  if (tensor->data_type != type)
    return type == TYPE_FLOAT ? "is not of 32-bit floats" : "is not of 64-bit integers";
  if (tensor->n_dims > GST_CL_ONNX_MAX_RANK)
    return "has more than 4 dimensions";

  gssize count = count_values (tensor);
  gsize value_size = type == TYPE_FLOAT ? sizeof (gfloat) : sizeof (gint64);
  gsize listed = type == TYPE_FLOAT ? tensor->n_float_data : tensor->n_int64_data;
  gsize size = tensor->has_raw_data ? tensor->raw_data.len : listed * value_size;

  return count < 0 || size != count * value_size ? "has data of another size than its shape" : NULL;
}

static const Onnx__Tensor *
find_constant (
    const GstCLOnnx *self, const Onnx__Node *node, guint index, gint type, GError **error)
{
  const gchar *name = gst_cl_onnx_get_input (node, index);
  const Onnx__Tensor *tensor = g_hash_table_lookup (self->constants, name);
  const gchar *fault = find_fault (tensor, type);

  if (!fault)
    return tensor;
  gst_cl_onnx_fail (error, node, "the tensor \"%.60s\" %s", name, fault);
  return NULL;
}

GstCLOnnxFloats *
gst_cl_onnx_read_floats (const GstCLOnnx *self, const Onnx__Node *node, guint index, GError **error)
{
  const Onnx__Tensor *tensor = find_constant (self, node, index, TYPE_FLOAT, error);

  if (!tensor)
    return NULL;

  gsize count = count_values (tensor);
  g_autofree GstCLOnnxFloats *floats = g_malloc0 (sizeof *floats + count * sizeof (gfloat));

  floats->rank = tensor->n_dims;
  for (gsize i = 0; i < tensor->n_dims; i++)
    floats->dims[i] = (gint) tensor->dims[i];
  for (gsize i = 0; i < count; i++) {
    floats->values[i] = tensor->has_raw_data
        ? GST_READ_FLOAT_LE (tensor->raw_data.data + i * sizeof (gfloat))
        : tensor->float_data[i];
    if (!isfinite (floats->values[i])) {
      // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
      gst_cl_onnx_fail (
          error, node, "the tensor \"%.60s\" has a value that is not finite", tensor->name);
      return NULL;
    }
  }
  return g_steal_pointer (&floats);
}

gboolean
gst_cl_onnx_read_integers (const GstCLOnnx *self, const Onnx__Node *node, guint index,
    gint64 *values, guint n_values, GError **error)
{
  const Onnx__Tensor *tensor = find_constant (self, node, index, TYPE_INT64, error);

  if (!tensor)
    return FALSE;
  if ((gsize) count_values (tensor) != n_values) {
    return gst_cl_onnx_fail (
        error, node, "the tensor \"%.60s\" does not have %u values", tensor->name, n_values);
  }
  for (gsize i = 0; i < n_values; i++) {
    values[i] = tensor->has_raw_data
        ? (gint64) GST_READ_UINT64_LE (tensor->raw_data.data + i * sizeof (gint64))
        : tensor->int64_data[i];
  }
  return TRUE;
}

static gchar *
format_attribute (const Onnx__Attribute *attribute)
{
  if (*attribute->s)
    return g_strdup (attribute->s);
  if (attribute->n_ints == 0)
    return g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) attribute->i);

  GString *text = g_string_new (NULL);
  for (gsize i = 0; i < MIN (attribute->n_ints, MAX_LISTED_INTEGERS); i++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, i ? "," : "", (gint64) attribute->ints[i]);
  return g_string_free (text, FALSE);
}

static gchar *
get_attribute (const Onnx__Node *node, const gchar *name, const gchar *fallback)
{
  for (gsize i = 0; i < node->n_attribute; i++) {
    if (g_str_equal (node->attribute[i]->name, name))
      return format_attribute (node->attribute[i]);
  }
  return g_strdup (fallback);
}

gboolean
gst_cl_onnx_check_attribute (const Onnx__Node *node, const gchar *name, const gchar *fallback,
    const gchar *wanted, GError **error)
{
  g_autofree gchar *value = get_attribute (node, name, fallback);

  return g_str_equal (value, wanted) ||
      gst_cl_onnx_fail (error, node, "%s=%.60s is unsupported; it must be %s", name, value, wanted);
}
