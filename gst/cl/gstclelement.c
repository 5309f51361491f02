/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclelement.h"

#include "gstclaggregator.h"
#include "gstclfilter.h"

static GType
define (const GstCLElementInfo *info)
{
  /* "clthreshold" is GstCLThreshold. */
  const gchar *stem = info->name + (g_str_has_prefix (info->name, "cl") ? 2 : 0);
  g_autofree gchar *name = g_strdup_printf ("GstCL%c%s", g_ascii_toupper (stem[0]), stem + 1);
  GType type = info->max_inputs > 1 ? gst_cl_aggregator_define (name, info)
                                    : gst_cl_filter_define (name, info);

  if (type && info->get_interface)
    g_type_add_interface_static (type, info->get_interface (), &(GInterfaceInfo){ 0 });
  return type;
}

gboolean
gst_cl_element_register (GstPlugin *plugin, const GstCLElementInfo *info)
{
  GType type = define (info);

  return type && gst_element_register (plugin, info->name, GST_RANK_NONE, type);
}
