/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Properties as a table. Each entry ties a property to the field of the same name, with "-" for
 * "_", in the element's settings struct. All can be set while playing; numbers are controllable. */
#pragma once

#include <gst/cl/gstclimage.h>

GST_CL_BEGIN_API

typedef enum {
  GST_CL_PROPERTY_BOOLEAN, /* gboolean */
  GST_CL_PROPERTY_INT, /* gint */
  GST_CL_PROPERTY_UINT, /* guint */
  GST_CL_PROPERTY_DOUBLE, /* gdouble */
  GST_CL_PROPERTY_STRING, /* const gchar *, which may be NULL */
  GST_CL_PROPERTY_NUMBERS, /* GstCLNumbers */
  GST_CL_PROPERTY_TYPED, /* an enum, flags, or a pointer to a boxed value, which may be NULL */
} GstCLPropertyKind;

/* A GstValueArray: <1, 2.5> is one row, and <<1, 2>, <3, 4>> is two. An element never sees ragged
 * rows or anything but finite numbers: those are an error that names the property. */
typedef struct {
  guint rows, columns; /* 0 when it is empty */
  const gdouble *values;
} GstCLNumbers;

typedef struct {
  const gchar *name;
  gsize offset;
  const gchar *blurb;
  GstCLPropertyKind kind;
  gdouble minimum, maximum, initial;
  const gchar *initial_text; /* strings, and numbers as gst-launch takes them */
  GType (*get_type) (void);
  gdouble unit; /* a double's field holds its value times this, unless this is 0 */
} GstCLProperty;

#define GST_CL_FIELD(Settings, field, text) \
  .name = #field, .offset = offsetof (Settings, field), .blurb = text
#define GST_CL_RANGE(low, high, value) .minimum = (low), .maximum = (high), .initial = (value)

#define GST_CL_BOOLEAN(Settings, field, blurb, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_BOOLEAN, .initial = (value) \
  }
#define GST_CL_INT(Settings, field, blurb, low, high, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_INT, \
                                           GST_CL_RANGE (low, high, value) \
  }
#define GST_CL_UINT(Settings, field, blurb, low, high, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_UINT, \
                                           GST_CL_RANGE (low, high, value) \
  }
#define GST_CL_DOUBLE(Settings, field, blurb, low, high, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_DOUBLE, \
                                           GST_CL_RANGE (low, high, value) \
  }
#define GST_CL_STRING(Settings, field, blurb, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_STRING, .initial_text = (value) \
  }
#define GST_CL_NUMBERS(Settings, field, blurb, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_NUMBERS, \
                                           .initial_text = (value) \
  }

/* @getter returns the GType of an enum or flags (see G_DEFINE_ENUM_TYPE), or of a boxed type. */
#define GST_CL_ENUM(Settings, field, blurb, getter, value) \
  { \
    GST_CL_FIELD (Settings, field, blurb), .kind = GST_CL_PROPERTY_TYPED, .get_type = (getter), \
                                           .initial = (value) \
  }
#define GST_CL_BOXED(Settings, field, blurb, getter) GST_CL_ENUM (Settings, field, blurb, getter, 0)

/* A second name for a double's field, in another unit. */
#define GST_CL_ALIAS(Settings, field, alias, text, low, high, factor) \
  { \
    .name = (alias), .offset = offsetof (Settings, field), .blurb = (text), \
    .kind = GST_CL_PROPERTY_DOUBLE, GST_CL_RANGE (low, high, 0), .unit = (factor) \
  }

/* The "border" property, for a field `GstCLBorder border`. */
#define GST_CL_BORDER(Settings, value) \
  GST_CL_ENUM ( \
      Settings, border, "How the picture goes on beyond its edges", gst_cl_border_get_type, value)

GST_CL_END_API
