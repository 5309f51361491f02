/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclarrays.h"

#include <math.h>
#include <string.h>

#define NPY_MAGIC "\x93NUMPY"
#define NPY_VERSION_AT 6
#define NPY_HEADER_SIZE_AT 8

#define FAIL(error, ...) \
  (g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, __VA_ARGS__), FALSE)

static void
free_array (gpointer data)
{
  GstCLArray *array = data;

  g_free (array->name);
  g_free (array->values);
  g_free (array);
}

GPtrArray *
gst_cl_arrays_new (void)
{
  return g_ptr_array_new_with_free_func (free_array);
}

static gsize
count_values (const GstCLArray *array)
{
  return (gsize) array->rows * array->columns * array->channels;
}

/* Fails if the file has room for only @room values. */
static GstCLArray *
add_array (GPtrArray *arrays, const GstCLArray *shape, gsize room, GError **error)
{
  if (count_values (shape) > room) {
    (void) FAIL (error, "it ends before its array of %dx%d does", shape->columns, shape->rows);
    return NULL;
  }

  GstCLArray *array = g_memdup2 (shape, sizeof *shape);

  array->name = g_strdup (shape->name);
  array->values = g_new (gfloat, count_values (shape));
  g_ptr_array_add (arrays, array);
  return array;
}

/* A group of up to 5 digits, so that no product of three overflows. */
static gint
fetch_size (const GMatchInfo *match, const gchar *group, gint absent)
{
  g_autofree gchar *digits = g_match_info_fetch_named (match, group);

  return digits && *digits ? (gint) g_ascii_strtoll (digits, NULL, 10) : absent;
}

static gboolean
has_group (const GMatchInfo *match, const gchar *group)
{
  gint start = -1;

  return g_match_info_fetch_named_pos (match, group, &start, NULL) && start >= 0;
}

/* @type is NumPy's: a byte order, a kind and a size. */
static gfloat
read_npy_value (const guint8 *at, const gchar *type)
{
  gint size = type[2] - '0', spare = 64 - 8 * size;
  union {
    guint64 bits;
    gdouble f8;
  } wide = { 0 };

  for (gint i = 0; i < size; i++)
    wide.bits = wide.bits << 8 | at[type[0] == '>' ? i : size - 1 - i];

  union {
    guint32 bits;
    gfloat f4;
  } narrow = { (guint32) wide.bits };

  if (type[1] == 'f')
    return size == 4 ? narrow.f4 : (gfloat) wide.f8;
  return type[1] == 'u' ? (gfloat) wide.bits : (gfloat) ((gint64) (wide.bits << spare) >> spare);
}

static gboolean
parse_npy (GPtrArray *arrays, const guint8 *data, gsize size, GError **error)
{
  gboolean is_old = data[NPY_VERSION_AT] == 1;
  gsize start = NPY_HEADER_SIZE_AT + (is_old ? 2 : 4);

  if (size < start)
    return FAIL (error, "it ends within its header");

  gsize length = is_old ? GST_READ_UINT16_LE (data + NPY_HEADER_SIZE_AT)
                        : GST_READ_UINT32_LE (data + NPY_HEADER_SIZE_AT);

  if (length > size - start)
    return FAIL (error, "it ends within its header");

  g_autoptr (GMatchInfo) match = NULL;
  g_autoptr (GRegex) header = g_regex_new (
      "^(?=.*'descr': *'(?<type>[<>|](f[48]|[iu][1248]))')"
      "(?=.*'fortran_order': *((?<fortran>True)|False))"
      "(?=.*'shape': *\\((?<a>\\d{1,5})L?, *(?<b>\\d{1,5})L?(, *(?<c>\\d{1,5})L?)?,? *\\))",
      G_REGEX_RAW, 0, NULL);

  if (!g_regex_match_full (
          header, (const gchar *) data + start, (gssize) MIN (length, 1024), 0, 0, &match, NULL))
    return FAIL (error, "its array does not have 2 or 3 dimensions of integers or floats");

  g_autofree gchar *type = g_match_info_fetch_named (match, "type");
  gint sizes[] = { fetch_size (match, "a", 0), fetch_size (match, "b", 0),
    fetch_size (match, "c", 1) };
  gsize steps[] = { (gsize) sizes[1] * sizes[2], sizes[2], 1 };
  gsize bytes = type[2] - '0';

  if (has_group (match, "fortran")) {
    steps[0] = 1;
    steps[1] = sizes[0];
    steps[2] = (gsize) sizes[0] * sizes[1];
  }

  /* np.array ([x, y]) has the channels first. */
  gint y = sizes[0] == 2 && sizes[2] > 2, x = y + 1, c = (y + 2) % 3;
  GstCLArray shape = { "", sizes[y], sizes[x], sizes[c], type[1] != 'f' };
  GstCLArray *array = add_array (arrays, &shape, (size - start - length) / bytes, error);

  if (!array)
    return FALSE;

  gfloat *value = array->values;

  for (gint row = 0; count_values (array) && row < shape.rows; row++) {
    for (gint column = 0; column < shape.columns; column++) {
      for (gint channel = 0; channel < shape.channels; channel++) {
        gsize index = row * steps[y] + column * steps[x] + channel * steps[c];

        *value++ = read_npy_value (data + start + length + index * bytes, type);
      }
    }
  }
  return TRUE;
}

/* Reads the list at @text, and moves past it. */
static gboolean
parse_values (GstCLArray *array, const gchar **text, GError **error)
{
  static const gchar separators[] = ", \t\r\n";

  for (gsize i = 0; i < count_values (array); i++) {
    const gchar *start = *text + strspn (*text, separators);

    array->values[i] = (gfloat) g_ascii_strtod (start, (gchar **) text);
    if (*text == start) {
      return FAIL (error, "value %" G_GSIZE_FORMAT " of the %dx%d in %s is missing or not a number",
          i + 1, array->columns, array->rows, array->name);
    }
  }
  *text += strspn (*text, separators);
  if (**text != ']' && **text != '<')
    return FAIL (
        error, "%s does not end after its %dx%d values", array->name, array->columns, array->rows);
  return TRUE;
}

/* The three syntaxes have the same words in the same order, with other marks between them. */
static gboolean
parse_storage (GPtrArray *arrays, const gchar *text, gsize size, GError **error)
{
  g_autoptr (GRegex) header = g_regex_new (
      "(?<![\\w-])(?<name>[\\w-]{1,200}+)\\W{1,200}+(type_id\\W++)?opencv-matrix\\W++"
      "rows\\W++(?<rows>\\d{1,5})\\W++(rows\\W++)?cols\\W++(?<cols>\\d{1,5})\\W++(cols\\W++)?"
      "dt\\W++(?<channels>\\d?)((?<whole>[ucwsi])|[fdh])\\W++(dt\\W++)?data\"?[:>][\\s[]*+",
      G_REGEX_RAW, 0, NULL);
  const gchar *end = text + size;
  guint before = arrays->len;

  while (TRUE) {
    g_autoptr (GMatchInfo) match = NULL;
    gint length = 0;

    if (!g_regex_match_full (header, text, end - text, 0, 0, &match, NULL))
      break;

    g_autofree gchar *name = g_match_info_fetch_named (match, "name");
    GstCLArray shape = { name, fetch_size (match, "rows", 0), fetch_size (match, "cols", 0),
      fetch_size (match, "channels", 1), has_group (match, "whole") };

    g_match_info_fetch_pos (match, 0, NULL, &length);
    text += length;
    if (g_str_has_prefix (text, "!!binary") || g_str_has_prefix (text, "\"$base64$"))
      return FAIL (error, "%s is in Base64: save it without that flag", name);

    GstCLArray *array = add_array (arrays, &shape, (end - text) / 2, error);

    if (!array || !parse_values (array, &text, error))
      return FALSE;
  }
  return arrays->len > before ||
      FAIL (error, "it is neither a .npy file nor one with matrices from OpenCV's FileStorage");
}

gboolean
gst_cl_arrays_parse (GPtrArray *arrays, const gchar *data, gsize size, GError **error)
{
  if (g_str_has_prefix (data, NPY_MAGIC))
    return parse_npy (arrays, (const guint8 *) data, size, error);
  if (g_str_has_prefix (data, "PK\3\4"))
    return FAIL (error, "it is an archive: unzip it, or use numpy.save in place of numpy.savez");
  if (g_str_has_prefix (data, "\x1f\x8b"))
    return FAIL (error, "it is compressed: unpack it with gunzip");
  return parse_storage (arrays, data, size, error);
}
