/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclparameter.h"

#include <math.h>

typedef struct {
  const gchar *name;
  gdouble lowest, highest;
  guint size;
  gboolean is_real;
} Scalar;

static const Scalar scalars[] = {
  { "float", -G_MAXFLOAT, G_MAXFLOAT, 4, TRUE },
  { "int", G_MININT32, G_MAXINT32, 4 },
  { "uint", 0, G_MAXUINT32, 4 },
  { "short", G_MININT16, G_MAXINT16, 2 },
  { "ushort", 0, G_MAXUINT16, 2 },
  { "char", G_MININT8, G_MAXINT8, 1 },
  { "uchar", 0, G_MAXUINT8, 1 },
};

/* Takes apart a type such as "uint", "float4" or "float*". Returns NULL for any other. */
static const Scalar *
parse_type (const GstCLArgument *argument, guint *lanes)
{
  static const guint widths[] = { 1, 2, 3, 4, 8, 16 };

  for (const Scalar *scalar = scalars; scalar < scalars + G_N_ELEMENTS (scalars); scalar++) {
    if (!g_str_has_prefix (argument->type, scalar->name))
      continue;

    gchar *rest = argument->type + strlen (scalar->name);
    *lanes = g_ascii_isdigit (*rest) ? (guint) g_ascii_strtoull (rest, &rest, 10) : 1;
    for (gsize i = 0; i < G_N_ELEMENTS (widths); i++) {
      if (*lanes == widths[i] && g_str_equal (rest, argument->is_table ? "*" : ""))
        return scalar;
    }
  }
  return NULL;
}

/* Arrays within arrays are read row by row. */
static gboolean
collect_numbers (const GValue *value, GArray *numbers)
{
  g_auto (GValue) converted = G_VALUE_INIT;
  gboolean valid = TRUE;

  if (GST_VALUE_HOLDS_ARRAY (value)) {
    for (guint i = 0; valid && i < gst_value_array_get_size (value); i++)
      valid = collect_numbers (gst_value_array_get_value (value, i), numbers);
    return valid;
  }
  g_value_init (&converted, G_TYPE_DOUBLE);
  if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_double (&converted, g_value_get_boolean (value));
  else
    valid = g_value_transform (value, &converted);
  g_array_append_vals (numbers, &(gdouble){ g_value_get_double (&converted) }, 1);
  return valid;
}

static gboolean
store_number (const Scalar *scalar, gdouble number, gpointer place)
{
  if (!(number >= scalar->lowest && number <= scalar->highest) ||
      (!scalar->is_real && number != floor (number)))
    return FALSE;
  if (scalar->is_real)
    *(gfloat *) place = (gfloat) number;
  else if (scalar->size == 4)
    *(guint32 *) place = (guint32) (gint64) number;
  else if (scalar->size == 2)
    *(guint16 *) place = (guint16) (gint) number;
  else
    *(guint8 *) place = (guint8) (gint) number;
  return TRUE;
}

/* Returns NULL if @numbers do not suit the type. One number fills a whole vector. */
static GBytes *
pack (const GArray *numbers, const Scalar *scalar, guint lanes, gboolean is_table)
{
  guint count = numbers->len == 1 ? lanes : numbers->len;
  gsize room = lanes == 3 ? 4 : lanes, size = count / lanes * room * scalar->size;

  if (is_table ? !count || count % lanes : count != lanes)
    return NULL;

  guint8 *data = g_malloc0 (size);
  g_autoptr (GBytes) bytes = g_bytes_new_take (data, size);
  for (guint i = 0; i < count; i++) {
    if (!store_number (scalar, g_array_index (numbers, gdouble, i % numbers->len),
            data + (i / lanes * room + i % lanes) * scalar->size))
      return NULL;
  }
  return g_steal_pointer (&bytes);
}

void
gst_cl_kernel_add_parameter (
    GstCLKernel *kernel, GstCLJob *job, const GstCLArgument *argument, const GValue *value)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GBytes) bytes = NULL;
  guint lanes = 1;
  const Scalar *scalar = parse_type (argument, &lanes);

  if (scalar && value && collect_numbers (value, numbers))
    bytes = pack (numbers, scalar, lanes, argument->is_table);

  if (bytes) {
    (argument->is_table ? gst_cl_kernel_add_table : gst_cl_kernel_add_value) (
        kernel, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  } else if (!scalar) {
    gst_cl_job_fail (job,
        "The kernel's argument \"%s %s\" is not INPUT, OUTPUT, an image2d_t, a number of up to 32 "
        "bits, a vector of those, or a pointer to constant ones",
        argument->type, argument->name);
  } else if (!value) {
    gst_cl_job_fail (job, "The kernel takes \"%s %s\": give it as parameters=\"p,%s=VALUE\"",
        argument->type, argument->name, argument->name);
  } else {
    g_autofree gchar *text = gst_value_serialize (value);

    gst_cl_job_fail (job, "parameters has %s=%s, which does not suit the kernel's \"%s %s\"",
        argument->name, GST_STR_NULL (text), argument->type, argument->name);
  }
}
