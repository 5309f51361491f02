/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclview.h"

#include <gst/cl/gstclkernel.h>
#include <math.h>

#define FRACTION_BITS 12

/* The View of kernels/regions/view.cl. */
typedef struct {
  gint32 origin_x, origin_y, across_x, across_y;
} FixedView;

GstCLView
gst_cl_view_move (const GstCLView *self, gdouble across, gdouble down)
{
  gdouble cosine = self->scale * cos (self->angle), sine = self->scale * sin (self->angle);

  return (GstCLView){ self->x + across * cosine - down * sine,
    self->y + across * sine + down * cosine, self->angle, self->scale };
}

static gint32
to_fixed (gdouble value)
{
  return (gint32) lround (value * (1 << FRACTION_BITS));
}

/* The origin follows from the rounded steps, so that the centre stays in its place. */
static FixedView
fix_view (const GstCLView *view, gint width, gint height)
{
  gint32 cosine = to_fixed (view->scale * cos (view->angle));
  gint32 sine = to_fixed (view->scale * sin (view->angle));

  return (FixedView){ to_fixed (view->x - 0.5) - ((width - 1) * cosine - (height - 1) * sine) / 2,
    to_fixed (view->y - 0.5) - ((width - 1) * sine + (height - 1) * cosine) / 2, cosine, sine };
}

static GstCLKernel *
new_kernel (GstCLJob *job, const GstCLPlane *luma)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "regions/view.cl", "draw_views");

  gst_cl_kernel_define (kernel, "FRACTION_BITS", FRACTION_BITS);
  gst_cl_kernel_add_input (kernel, luma);
  return kernel;
}

void
gst_cl_prepare_views (GstCLJob *job, const GstCLPlane *luma)
{
  if (gst_cl_job_is_first (job))
    gst_cl_kernel_prepare (new_kernel (job, luma));
}

void
gst_cl_draw_views (GstCLJob *job, const GstCLPlane *luma, const GstCLView *views, gint n_views,
    GstCLBorder border, const GstCLPlane *target)
{
  gint height = target->height / n_views;
  g_autofree FixedView *fixed = g_new (FixedView, n_views);
  GstCLKernel *kernel = new_kernel (job, luma);

  for (gint i = 0; i < n_views; i++)
    fixed[i] = fix_view (&views[i], target->width, height);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_table (kernel, fixed, n_views * sizeof *fixed);
  gst_cl_kernel_add_int (kernel, height);
  gst_cl_kernel_add_int (kernel, border);
  gst_cl_kernel_run_spans (kernel, target);
}
