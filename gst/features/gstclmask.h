/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Masks with a bit for each pixel: see kernels/features/mask.h. */
#pragma once

#include "gstcllist.h"

#define GST_CL_WORD 32

/* The "threshold" of elements that take a mask as a picture. */
#define GST_CL_MASK_THRESHOLD(Settings, field) \
  GST_CL_UINT ( \
      Settings, field, "A pixel counts if it is brighter than this, and than black", 0, 255, 0)

typedef struct {
  const GstCLPlane *luma; /* of the input, whose size the mask has */
  const GstCLPlane *words;
  GstCLStorage *parents; /* of each run, or NULL: see kernels/features/runs.h */
} GstCLMask;

/* In working memory. */
GstCLMask gst_cl_mask_new (GstCLJob *job, gboolean with_runs);

/* Working memory for a word in each of @self's. */
const GstCLPlane *gst_cl_mask_new_plane (GstCLJob *job, const GstCLMask *self);

/* Sets the pixels that are brighter than @threshold and than black. Each run is then a region. */
void gst_cl_mask_fill (GstCLJob *job, const GstCLMask *self, guint threshold);

/* A kernel whose arguments start with the words and, if there are any, the parents. */
GstCLKernel *gst_cl_kernel_new_on_mask (
    GstCLJob *job, const gchar *file, const gchar *name, const GstCLMask *mask);

/* Runs a kernel with a cell for each span of the mask. */
void gst_cl_kernel_run_mask_spans (GstCLKernel *kernel, const GstCLMask *mask);
