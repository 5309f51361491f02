/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An XML document as a tree of elements. Attributes and comments are left out. */
#pragma once

#include <glib.h>

typedef struct _GstCLXml GstCLXml;
struct _GstCLXml {
  gchar *name;
  GString *text; /* NULL if there is none but white space */
  gint line;
  GstCLXml *children; /* the first child */
  GstCLXml *next; /* the next sibling */
};

/* Returns a nameless element whose child is the document's root. */
GstCLXml *gst_cl_xml_parse (GBytes *bytes, GError **error);

/* Returns the first child of @parent that is called @name, or NULL. */
const GstCLXml *gst_cl_xml_find (const GstCLXml *parent, const gchar *name);

void gst_cl_xml_free (GstCLXml *xml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLXml, gst_cl_xml_free)
