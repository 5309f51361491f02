/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcanny
 *
 * Finds edges in the picture's brightness, exactly as OpenCV's Canny does. Edges are white on
 * black, in GRAY8 unless downstream asks for another format. The lesser of the two thresholds is
 * the one for weak edges, which are followed to their ends however long they are.
 *
 * gst-launch-1.0 v4l2src ! clgaussian ! clcanny threshold1=30 threshold2=90 ! videoconvert ! autovideosink
 */
#include "gstclgradient.h"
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

static GstCLKernel *
new_kernel (GstCLJob *job, const Settings *settings, const gchar *name)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "features/canny.cl", name);

  gst_cl_kernel_define (kernel, "APERTURE", settings->aperture);
  gst_cl_kernel_define (kernel, "L2", settings->l2_gradient);
  return kernel;
}

/* A threshold in the units of the kernel's magnitudes. */
static gint
to_magnitude (GstCLJob *job, const Settings *settings, gdouble threshold)
{
  gdouble value = threshold / gst_cl_gradient_get_divisor (job, settings->aperture);

  value = MIN (value, G_MAXINT16);
  return settings->l2_gradient ? value * value : value;
}

static GstCLKernel *
new_hysteresis (GstCLJob *job, const gchar *name, const GstCLPlane *strong, const GstCLPlane *weak,
    GstCLStorage *parents)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "features/hysteresis.cl", name);

  gst_cl_kernel_set_lanes (kernel, 16, GST_CL_WORD);
  gst_cl_kernel_add_input (kernel, strong);
  gst_cl_kernel_add_input (kernel, weak);
  gst_cl_kernel_add_write (kernel, parents);
  return kernel;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint low = to_magnitude (job, settings, MIN (settings->threshold1, settings->threshold2));
  gint high = to_magnitude (job, settings, MAX (settings->threshold1, settings->threshold2));
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  const GstCLPlane *strong = gst_cl_mask_new (job, luma->width, luma->height);
  const GstCLPlane *weak = gst_cl_mask_new (job, luma->width, luma->height);
  const GstCLPlane *slopes = gst_cl_job_scratch_plane (job,
      weak->width * GST_CL_WORD + GST_CL_STRIP_ALIGNMENT, luma->height + 2, 1,
      settings->aperture == 3 && !settings->l2_gradient ? GST_CL_S16 : GST_CL_S32);
  GstCLStorage *parents = gst_cl_mask_new_parents (job, weak);
  GstCLFormat grey = gst_cl_format_with_video (gst_cl_job_get_output_format (job),
      GST_VIDEO_FORMAT_GRAY8);
  const GstCLPlane *edges = gst_cl_job_output_as (job, &grey)->planes;

  GstCLKernel *kernel = new_kernel (job, settings, "measure");
  gst_cl_kernel_add_input (kernel, luma);
  gst_cl_kernel_add_output (kernel, slopes);
  gst_cl_kernel_run_strips (job, kernel, slopes, 8, GST_CL_WORD);

  kernel = new_kernel (job, settings, "classify");
  gst_cl_kernel_add_input (kernel, slopes);
  gst_cl_kernel_add_output (kernel, strong);
  gst_cl_kernel_add_output (kernel, weak);
  gst_cl_kernel_add_write (kernel, parents);
  gst_cl_kernel_add_int (kernel, low);
  gst_cl_kernel_add_int (kernel, high);
  gst_cl_kernel_run_mask_spans (kernel, weak, GST_CL_WORD);

  kernel = new_hysteresis (job, "link", strong, weak, parents);
  gst_cl_kernel_run_cells (kernel, weak->width, weak->height);

  kernel = new_hysteresis (job, "draw", strong, weak, parents);
  gst_cl_kernel_add_output (kernel, edges);
  gst_cl_kernel_run_spans (kernel, edges);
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
