/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclfit.h"

static gchar *
describe (const GstCLFormat *format)
{
  if (!gst_cl_format_is_matrix (format))
    return g_strdup_printf ("a %dx%d picture", format->width, format->height);
  return g_strdup_printf ("a %dx%d matrix with %d channel%s", format->width, format->height,
      format->channels, format->channels == 1 ? "" : "s");
}

gboolean
gst_cl_refuse_inputs (const GstCLFormat *inputs, guint index, const gchar *rule, GError **error)
{
  const gchar *ordinal = index == 1 ? "second" : index == 2 ? "third" : "fourth";
  g_autofree gchar *first = describe (&inputs[0]), *other = describe (&inputs[index]);

  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "%s, but the first input is %s and the %s is %s", rule, first, ordinal, other);
  return FALSE;
}

gboolean
gst_cl_check_inputs_alike (const GstCLFormat *inputs, guint n_inputs, GError **error)
{
  for (guint i = 1; i < n_inputs; i++) {
    if (inputs[i].width != inputs->width || inputs[i].height != inputs->height)
      return gst_cl_refuse_inputs (inputs, i, "The sizes must be equal", error);
    if (gst_cl_format_is_matrix (&inputs[i]) != gst_cl_format_is_matrix (inputs))
      return gst_cl_refuse_inputs (
          inputs, i, "Pictures and matrices do not mix (clscalar converts them)", error);
    if (gst_cl_format_is_matrix (inputs) && inputs[i].channels != inputs->channels)
      return gst_cl_refuse_inputs (inputs, i, "The numbers of channels must be equal", error);
  }
  return TRUE;
}
