/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A libFuzzer target for the cascade reader, and for the code and tables made of what it accepts.
 */
#include "gst/face/gstclcascadecode.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  const GstCLDevice device = {
    .max_group_size = 256,
    .max_group_extent = { 256, 256 },
    .local_memory = 32 << 10,
    .gpu_shapes = size % 2 != 0,
  };
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCLCascade) cascade = gst_cl_cascade_parse (bytes, &error);

  g_assert_true ((cascade == NULL) == (error != NULL));
  if (cascade)
    gst_cl_cascade_code_free (gst_cl_cascade_code_new (cascade, &device));
  return 0;
}
