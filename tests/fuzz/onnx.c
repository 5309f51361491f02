/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A libFuzzer target for the ONNX reader, which also checks what the kernels rely on. */
#include <gst/cnn/gstclnetwork.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static void
check_input (const GstCLUnit *reader, const GstCLTensor *tensor, gint stride)
{
  g_assert_cmpuint (tensor->unit->index, <, reader->index);
  g_assert_cmpuint (tensor->last_reader, >=, reader->index);
  g_assert_cmpint (tensor->stride, ==, stride);
}

static void
check_unit (const GstCLUnit *unit)
{
  g_assert_cmpint (unit->channels, >, 0);
  g_assert_cmpint (unit->channels, <=, GST_CL_NETWORK_MAX_CHANNELS);
  g_assert_cmpint (
      unit->pooled.unit ? unit->pooled.stride : unit->stride, <=, GST_CL_NETWORK_MAX_STRIDE);
  if (unit->source)
    check_input (unit, unit->source, unit->stride);
  if (unit->merged.unit) {
    check_input (unit, unit->lateral, unit->stride / 2);
    g_assert_cmpint (unit->lateral->channels, ==, unit->channels);
  }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCLNetwork) network = gst_cl_network_parse (bytes, &error);

  g_assert_true (network ? !error : error && g_utf8_validate (error->message, -1, NULL));
  for (guint i = 0; network && i < network->n_units; i++)
    check_unit (&network->units[i]);
  for (gint level = 0; network && level < GST_CL_NETWORK_LEVELS; level++)
    check_input (
        &network->heads[level], network->heads[level].source, GST_CL_NETWORK_STRIDE (level));
  return 0;
}
