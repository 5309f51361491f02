/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcanny
 *
 * Finds edges in the picture's brightness, exactly as OpenCV's Canny does. Edges are white on
 * black, in GRAY8 unless downstream asks for another format. The lesser of the two thresholds is
 * the one for weak edges, which are followed to their ends however long they are.
 *
 * gst-launch-1.0 v4l2src ! clgaussian ! clcanny threshold1=30 threshold2=90 ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstclpacked.h>

#include "gstclfield.h"
#include "gstclmask.h"

typedef struct {
  gdouble threshold1, threshold2;
  guint aperture;
  gboolean l2_gradient;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (Settings, threshold1, "Gradient above which an edge goes on", 0, 1e6, 50),
  GST_CL_DOUBLE (Settings, threshold2, "Gradient above which an edge starts", 0, 1e6, 150),
  GST_CL_APERTURE (Settings),
  GST_CL_BOOLEAN (Settings, l2_gradient, "Measure the gradient's length, not |dx| + |dy|", FALSE),
  { NULL },
};

/* A threshold in the units of the kernel's magnitudes. */
static gint
to_magnitude (GstCLJob *job, const Settings *settings, gdouble threshold)
{
  gdouble value = threshold / gst_cl_field_get_divisor (job, settings->aperture);

  value = MIN (value, G_MAXINT16);
  return settings->l2_gradient ? value * value : value;
}

static void
classify (GstCLJob *job, const Settings *settings, const GstCLMask *weak, const GstCLPlane *strong)
{
  gdouble low = MIN (settings->threshold1, settings->threshold2);
  gdouble high = MAX (settings->threshold1, settings->threshold2);
  gboolean narrow = settings->aperture == 3 && !settings->l2_gradient;
  GstCLField slopes = { 8, GST_CL_WORD, 3, narrow ? sizeof (gint16) : sizeof (gint32) };
  GstCLKernel *kernel = gst_cl_kernel_new_on_mask (job, "features/canny.cl", "classify", weak);

  gst_cl_kernel_define (kernel, "APERTURE", (gint) settings->aperture);
  gst_cl_kernel_define (kernel, "L2", settings->l2_gradient);
  gst_cl_kernel_add_output (kernel, strong);
  gst_cl_kernel_add_input (kernel, weak->luma);
  gst_cl_kernel_add_int (kernel, to_magnitude (job, settings, low));
  gst_cl_kernel_add_int (kernel, to_magnitude (job, settings, high));
  gst_cl_kernel_run_fields (job, kernel, slopes, strong->width * GST_CL_WORD, strong->height);
}

static GstCLKernel *
new_hysteresis (GstCLJob *job, const gchar *name, const GstCLMask *weak, const GstCLPlane *strong)
{
  GstCLKernel *kernel = gst_cl_kernel_new_on_mask (job, "features/hysteresis.cl", name, weak);

  gst_cl_kernel_add_output (kernel, strong);
  return kernel;
}

static void
run (GstCLJob *job)
{
  GstCLMask weak = gst_cl_mask_new (job, TRUE);
  const GstCLPlane *strong = gst_cl_mask_new_plane (job, &weak);
  const GstCLPlane *edges = gst_cl_job_grey_output (job);

  classify (job, gst_cl_job_get_settings (job), &weak, strong);
  gst_cl_kernel_run_mask_spans (new_hysteresis (job, "link", &weak, strong), &weak);

  GstCLKernel *kernel = new_hysteresis (job, "draw", &weak, strong);
  gst_cl_kernel_add_output (kernel, edges);
  gst_cl_kernel_run_mask_spans (kernel, &weak);
}

const GstCLElementInfo gst_cl_canny = {
  .name = "clcanny",
  .title = "Canny edges",
  .klass = "Filter/Effect/Video",
  .description = "Finds edges with Canny's method",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT,
  .describe_output = gst_cl_describe_grey,
  .run = run,
};
