/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsettings.h"

#include <math.h>

#define FIELD(type, self, property) G_STRUCT_MEMBER (type, (self)->fields, (property)->offset)

static guint
count_properties (const GstCLElementInfo *info)
{
  guint count = 0;

  while (info->properties && info->properties[count].name)
    count++;
  return count;
}

static gchar *
get_name (const GstCLProperty *property)
{
  return g_strdelimit (g_strdup (property->name), "_", '-');
}

/* GObject would drop NaN with a warning and go on with the old value. This kind of double lets it
 * in, so that it gets an error on the bus. */
static gboolean
is_double_valid (GParamSpec *spec, const GValue *value)
{
  gdouble number = g_value_get_double (value);

  return !(
      number < G_PARAM_SPEC_DOUBLE (spec)->minimum || number > G_PARAM_SPEC_DOUBLE (spec)->maximum);
}

static void
init_double_class (gpointer klass, gpointer unused)
{
  G_PARAM_SPEC_CLASS (klass)->value_is_valid = is_double_valid;
}

static GParamSpec *
make_double_spec (const GstCLProperty *p, const gchar *name, const gchar *nick, GParamFlags flags)
{
  static GType type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type,
        g_type_register_static_simple (G_TYPE_PARAM_DOUBLE, "GstCLParamDouble",
            sizeof (GParamSpecClass), init_double_class, sizeof (GParamSpecDouble), NULL, 0));

  GParamSpecDouble *spec = g_param_spec_internal (type, name, nick, p->blurb, flags);
  spec->minimum = p->minimum;
  spec->maximum = p->maximum;
  spec->default_value = p->initial;
  return G_PARAM_SPEC (spec);
}

static GParamSpec *
make_spec (const GstCLProperty *p)
{
  const GParamFlags plain = G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING;
  const GParamFlags number = plain | GST_PARAM_CONTROLLABLE;
  g_autofree gchar *name = get_name (p);
  g_autofree gchar *nick = g_strdelimit (g_strdup (name), "-", ' ');

  nick[0] = g_ascii_toupper (nick[0]);
  switch (p->kind) {
    case GST_CL_PROPERTY_BOOLEAN:
      return g_param_spec_boolean (name, nick, p->blurb, p->initial != 0, number);
    case GST_CL_PROPERTY_INT:
      return g_param_spec_int (
          name, nick, p->blurb, (gint) p->minimum, (gint) p->maximum, (gint) p->initial, number);
    case GST_CL_PROPERTY_UINT:
      return g_param_spec_uint (
          name, nick, p->blurb, (guint) p->minimum, (guint) p->maximum, (guint) p->initial, number);
    case GST_CL_PROPERTY_DOUBLE:
      return make_double_spec (p, name, nick, number);
    case GST_CL_PROPERTY_STRING:
      return g_param_spec_string (name, nick, p->blurb, p->initial_text, plain);
    case GST_CL_PROPERTY_NUMBERS:
      return gst_param_spec_array (name, nick, p->blurb, NULL, plain);
    default:
      if (G_TYPE_IS_ENUM (p->get_type ()))
        return g_param_spec_enum (name, nick, p->blurb, p->get_type (), (gint) p->initial, number);
      if (G_TYPE_IS_FLAGS (p->get_type ()))
        return g_param_spec_flags (name, nick, p->blurb, p->get_type (), (guint) p->initial, plain);
      return g_param_spec_boxed (name, nick, p->blurb, p->get_type (), plain);
  }
}

void
gst_cl_settings_install (GObjectClass *klass, const GstCLElementInfo *info, guint first_id)
{
  for (guint i = 0; i < count_properties (info); i++)
    g_object_class_install_property (klass, first_id + i, make_spec (&info->properties[i]));
}

/* Arrays of numbers */

static gboolean
append_row (GArray *numbers, const GValue *row)
{
  for (guint i = 0; i < gst_value_array_get_size (row); i++) {
    const GValue *item = gst_value_array_get_value (row, i);
    g_auto (GValue) converted = G_VALUE_INIT;

    if (!g_value_transform (item, g_value_init (&converted, G_TYPE_DOUBLE)))
      return FALSE;

    gdouble number = g_value_get_double (&converted);
    if (!isfinite (number))
      return FALSE;
    g_array_append_val (numbers, number);
  }
  return TRUE;
}

/* Returns what is wrong with @array, or NULL. */
static const gchar *
parse_numbers (const GValue *array, GstCLNumbers *result)
{
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (gdouble));
  guint size = gst_value_array_get_size (array), columns = 0;
  gboolean nested = size && GST_VALUE_HOLDS_ARRAY (gst_value_array_get_value (array, 0));
  guint rows = nested ? size : 1;

  *result = (GstCLNumbers){ 0 };
  for (guint i = 0; i < rows; i++) {
    const GValue *row = nested ? gst_value_array_get_value (array, i) : array;

    if (!GST_VALUE_HOLDS_ARRAY (row) || (i > 0 && gst_value_array_get_size (row) != columns))
      return "has rows of different lengths";
    if (!append_row (numbers, row))
      return "holds something that is not a finite number";
    columns = gst_value_array_get_size (row);
  }
  if (columns)
    *result = (GstCLNumbers){ rows, columns, g_array_steal (numbers, NULL) };
  return NULL;
}

/* With those of its aliases, since either may have been set. */
static gchar *
get_names (const GstCLElementInfo *info, const GstCLProperty *property)
{
  GString *names = g_string_new (property->name);

  for (const GstCLProperty *other = info->properties; other->name; other++) {
    if (other != property && other->offset == property->offset)
      g_string_append_printf (names, " or %s", other->name);
  }
  return g_strdelimit (g_string_free (names, FALSE), "_", '-');
}

gboolean
gst_cl_settings_check (const GstCLSettings *self, GError **error)
{
  for (guint i = 0; i < count_properties (self->info); i++) {
    const GstCLProperty *property = &self->info->properties[i];
    const gchar *fault = NULL;
    GstCLNumbers none;

    if (property->kind == GST_CL_PROPERTY_DOUBLE && isnan (FIELD (gdouble, self, property)))
      fault = "is not a number";
    if (property->kind == GST_CL_PROPERTY_NUMBERS && !FIELD (GstCLNumbers, self, property).rows)
      fault = parse_numbers (&self->values[i], &none);
    if (fault) {
      g_autofree gchar *name = get_names (self->info, property);

      g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, "%s %s", name, fault);
      return FALSE;
    }
  }
  return TRUE;
}

/* Fields */

/* The type of the value that the field points into, or 0 if the field is a number. */
static GType
get_held_type (const GstCLProperty *property)
{
  if (property->kind == GST_CL_PROPERTY_STRING)
    return G_TYPE_STRING;
  if (property->kind == GST_CL_PROPERTY_NUMBERS)
    return GST_TYPE_ARRAY;
  if (property->kind == GST_CL_PROPERTY_TYPED && G_TYPE_IS_BOXED (property->get_type ()))
    return property->get_type ();
  return 0;
}

static void
release (GstCLSettings *self, guint index)
{
  const GstCLProperty *property = &self->info->properties[index];

  if (!G_IS_VALUE (&self->values[index]))
    return;
  if (property->kind == GST_CL_PROPERTY_NUMBERS)
    g_free ((gpointer) FIELD (GstCLNumbers, self, property).values);
  g_value_unset (&self->values[index]);
}

static void
hold (GstCLSettings *self, guint index, const GValue *value)
{
  const GstCLProperty *property = &self->info->properties[index];
  GValue *held = &self->values[index];

  release (self, index);
  g_value_copy (value, g_value_init (held, G_VALUE_TYPE (value)));
  if (property->kind == GST_CL_PROPERTY_NUMBERS)
    parse_numbers (held, &FIELD (GstCLNumbers, self, property));
  else
    FIELD (gpointer, self, property) = g_value_peek_pointer (held);
}

static gdouble
get_unit (const GstCLProperty *property)
{
  return property->unit != 0 ? property->unit : 1;
}

void
gst_cl_settings_set (GstCLSettings *self, guint index, const GValue *value)
{
  const GstCLProperty *property = &self->info->properties[index];
  g_auto (GValue) integer = G_VALUE_INIT;

  if (get_held_type (property))
    hold (self, index, value);
  else if (property->kind == GST_CL_PROPERTY_DOUBLE)
    FIELD (gdouble, self, property) = g_value_get_double (value) * get_unit (property);
  else if (g_value_transform (value, g_value_init (&integer, G_TYPE_INT)))
    FIELD (gint, self, property) = g_value_get_int (&integer);
}

void
gst_cl_settings_get (const GstCLSettings *self, guint index, GValue *value)
{
  const GstCLProperty *property = &self->info->properties[index];
  g_auto (GValue) integer = G_VALUE_INIT;

  if (get_held_type (property)) {
    g_value_copy (&self->values[index], value);
  } else if (property->kind == GST_CL_PROPERTY_DOUBLE) {
    g_value_set_double (value, FIELD (gdouble, self, property) / get_unit (property));
  } else {
    g_value_set_int (g_value_init (&integer, G_TYPE_INT), FIELD (gint, self, property));
    g_value_transform (&integer, value);
  }
}

static GstCLSettings *
allocate (const GstCLElementInfo *info)
{
  GstCLSettings *self = g_atomic_rc_box_new0 (GstCLSettings);

  self->info = info;
  self->fields = g_malloc0 (MAX (info->settings_size, 1));
  self->values = g_new0 (GValue, count_properties (info));
  return self;
}

GstCLSettings *
gst_cl_settings_new (const GstCLElementInfo *info)
{
  GstCLSettings *self = allocate (info);

  for (guint i = 0; i < count_properties (info); i++) {
    const GstCLProperty *property = &info->properties[i];
    g_autoptr (GParamSpec) spec = g_param_spec_ref_sink (make_spec (property));
    g_auto (GValue) value = G_VALUE_INIT;

    g_param_value_set_default (spec, g_value_init (&value, spec->value_type));
    if (property->kind == GST_CL_PROPERTY_NUMBERS && property->initial_text)
      gst_value_deserialize (&value, property->initial_text);
    if (property->unit == 0)
      gst_cl_settings_set (self, i, &value);
  }
  return self;
}

GstCLSettings *
gst_cl_settings_copy (const GstCLSettings *other)
{
  GstCLSettings *self = allocate (other->info);

  memcpy (self->fields, other->fields, other->info->settings_size);
  self->roi_type = g_strdup (other->roi_type);
  for (guint i = 0; i < count_properties (other->info); i++) {
    if (G_IS_VALUE (&other->values[i]))
      hold (self, i, &other->values[i]);
  }
  return self;
}

static void
clear (gpointer data)
{
  GstCLSettings *self = data;

  for (guint i = 0; i < count_properties (self->info); i++)
    release (self, i);
  g_free (self->values);
  g_free (self->fields);
  g_free (self->roi_type);
}

GstCLSettings *
gst_cl_settings_ref (GstCLSettings *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
gst_cl_settings_unref (GstCLSettings *self)
{
  g_atomic_rc_box_release_full (self, clear);
}
