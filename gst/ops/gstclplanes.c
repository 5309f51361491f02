/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclplanes.h"

void
gst_cl_kernel_add_planes (GstCLKernel *kernel, const GstCLImage *source, const GstCLImage *target)
{
  gst_cl_kernel_define (kernel, "CHANNELS", target->planes[0].channels);
  gst_cl_kernel_define (kernel, "CHROMA_PLANES", target->n_planes - 1);
  for (gint i = 0; i < target->n_planes; i++) {
    gst_cl_kernel_add_input_beside (
        kernel, source ? &source->planes[i] : NULL, source ? source->planes : NULL);
    gst_cl_kernel_add_output_beside (kernel, &target->planes[i], target->planes);
  }
}
