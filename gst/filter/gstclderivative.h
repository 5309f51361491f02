/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Exact filters of small whole weights, from a job's input to its output.
 *
 * A picture gets the absolute value of brightness or of each colour. Its chroma becomes grey, and
 * its alpha stays. A matrix gets signed values. */
#pragma once

#include <gst/cl/cl.h>

G_BEGIN_DECLS

#define GST_CL_MAX_DERIVATIVE_SIZE 7

/* One or two separable terms, each of @size weights both ways. They are part of the program. */
typedef struct {
  gint size, n_terms;
  gint across[2][GST_CL_MAX_DERIVATIVE_SIZE], down[2][GST_CL_MAX_DERIVATIVE_SIZE];
  gboolean magnitude; /* the terms are the sides of a right triangle, and not added up */
} GstCLDerivative;

/* Sobel's @size weights for a derivative of @order. Size 1 gives three, which do not smooth. */
void gst_cl_get_sobel_weights (gint size, gint order, gint *weights);

void gst_cl_derive (GstCLJob *job, const GstCLDerivative *derivative, gdouble scale, gdouble delta,
    GstCLBorder border);

G_END_DECLS
