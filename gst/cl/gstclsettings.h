/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of an element's properties at one moment. Private to the library. */
#pragma once

#include "gstclelement.h"

/* Reference-counted, and never changed once another thread can see it. */
typedef struct {
  const GstCLElementInfo *info;
  gpointer fields; /* the element's settings struct */
  GValue *values; /* for each property, what its field points into */
  gchar *roi_type;
} GstCLSettings;

/* Installs @info's properties, with ids from @first_id on. */
void gst_cl_settings_install (GObjectClass *klass, const GstCLElementInfo *info, guint first_id);

GstCLSettings *gst_cl_settings_new (const GstCLElementInfo *info);
GstCLSettings *gst_cl_settings_copy (const GstCLSettings *other);
GstCLSettings *gst_cl_settings_ref (GstCLSettings *self);
void gst_cl_settings_unref (GstCLSettings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLSettings, gst_cl_settings_unref)

void gst_cl_settings_set (GstCLSettings *self, guint index, const GValue *value);
void gst_cl_settings_get (const GstCLSettings *self, guint index, GValue *value);

/* Fails if an array of numbers is ragged or holds something else. */
gboolean gst_cl_settings_check (const GstCLSettings *self, GError **error);
