/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclxml.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* They bound the stack and the memory that a file can claim. */
#define MAX_DEPTH 32
#define MAX_ELEMENTS 2000000

typedef struct {
  GstCLXml *open[MAX_DEPTH];
  GstCLXml **link[MAX_DEPTH]; /* where the next child of each open element goes */
  guint depth;
  guint n_elements;
} Parser;

static void
on_start (GMarkupParseContext *context, const gchar *name, G_GNUC_UNUSED const gchar **attributes,
    G_GNUC_UNUSED const gchar **values, gpointer data, GError **error)
{
  Parser *parser = data;

  if (parser->depth + 1 == MAX_DEPTH || ++parser->n_elements > MAX_ELEMENTS) {
    g_set_error (error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
        "It has over %d elements, or nests them %d deep", MAX_ELEMENTS, MAX_DEPTH);
    return;
  }

  GstCLXml *element = g_new0 (GstCLXml, 1);
  element->name = g_strdup (name);
  g_markup_parse_context_get_position (context, &element->line, NULL);

  *parser->link[parser->depth] = element;
  parser->link[parser->depth] = &element->next;
  parser->depth++;
  parser->open[parser->depth] = element;
  parser->link[parser->depth] = &element->children;
}

static void
on_end (G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const gchar *name, gpointer data,
    G_GNUC_UNUSED GError **error)
{
  Parser *parser = data;

  parser->depth--;
}

static void
on_text (G_GNUC_UNUSED GMarkupParseContext *context, const gchar *text, gsize length, gpointer data,
    G_GNUC_UNUSED GError **error)
{
  Parser *parser = data;
  GstCLXml *element = parser->open[parser->depth];

  if (element->text) {
    g_string_append_len (element->text, text, (gssize) length);
    return;
  }
  for (gsize i = 0; i < length && !element->text; i++) {
    if (!g_ascii_isspace (text[i]))
      element->text = g_string_new_len (text + i, (gssize) (length - i));
  }
}

GstCLXml *
gst_cl_xml_parse (GBytes *bytes, GError **error)
{
  static const GMarkupParser callbacks = { on_start, on_end, on_text, NULL, NULL };
  g_autoptr (GstCLXml) document = g_new0 (GstCLXml, 1);
  Parser parser = { .open = { document }, .link = { &document->children } };
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&callbacks, 0, &parser, NULL);
  gsize size;
  const gchar *text = g_bytes_get_data (bytes, &size);

  /* XML allows the mark, and GMarkup does not. */
  if (size >= strlen (BYTE_ORDER_MARK) &&
      !memcmp (text, BYTE_ORDER_MARK, strlen (BYTE_ORDER_MARK))) {
    text += strlen (BYTE_ORDER_MARK);
    size -= strlen (BYTE_ORDER_MARK);
  }
  if (size > 0 && !g_markup_parse_context_parse (context, text, (gssize) size, error))
    return NULL;
  if (!g_markup_parse_context_end_parse (context, error))
    return NULL;
  return g_steal_pointer (&document);
}

const GstCLXml *
gst_cl_xml_find (const GstCLXml *parent, const gchar *name)
{
  const GstCLXml *child = parent->children;

  while (child && !g_str_equal (child->name, name))
    child = child->next;
  return child;
}

void
gst_cl_xml_free (GstCLXml *xml)
{
  while (xml) {
    GstCLXml *next = xml->next;

    /* Its children take its place in the list, so the walk needs no stack. */
    if (xml->children) {
      GstCLXml *last = xml->children;
      while (last->next)
        last = last->next;
      last->next = next;
      next = xml->children;
    }
    if (xml->text)
      g_string_free (xml->text, TRUE);
    g_free (xml->name);
    g_free (xml);
    xml = next;
  }
}
