/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clintegral
 *
 * Gives the integral image of the brightness, as a matrix that is one wider and one higher than
 * the picture: each entry is the sum of all pixels above and to the left of it.
 *
 * Sums are exact. The matrix is of s32 where a white picture fits that, which holds for plain sums
 * up to 3840x2160, and of u64 otherwise. Pictures may have up to 16383 pixels a side.
 *
 * gst-launch-1.0 videotestsrc ! clintegral ! clscalar operation=divide value=50000 ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstclintegrate.h>

static GType gst_cl_sums_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLSums, gst_cl_sums, G_DEFINE_ENUM_VALUE (GST_CL_SUM_VALUES, "values"),
    G_DEFINE_ENUM_VALUE (GST_CL_SUM_SQUARES, "squares"),
    G_DEFINE_ENUM_VALUE (GST_CL_SUM_BOTH, "both"))

typedef struct {
  GstCLSums sums;
  gboolean wide;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, sums, "What to sum up; both come as two channels", gst_cl_sums_get_type,
      GST_CL_SUM_VALUES),
  GST_CL_BOOLEAN (Settings, wide, "Give u64 also where s32 would do", FALSE),
  { NULL },
};

static gboolean
describe_output (gconstpointer fields, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  const Settings *settings = fields;
  gint64 most = (gint64) inputs->width * inputs->height *
      (settings->sums == GST_CL_SUM_VALUES ? 255 : 255 * 255);

  *output = gst_cl_format_matrix (inputs->width + 1, inputs->height + 1,
      settings->sums == GST_CL_SUM_BOTH ? 2 : 1,
      settings->wide || most > G_MAXINT32 ? GST_CL_U64 : GST_CL_S32);
  return TRUE;
}

static gboolean
stay (gconstpointer data, gdouble *x, gdouble *y)
{
  return TRUE;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));

  /* The entries at the corners of a region give its sum, so regions are not scaled. */
  gst_cl_job_move_meta (job, stay, NULL, 0);
  gst_cl_integrate (job, luma, gst_cl_job_output (job)->planes, settings->sums);
}

const GstCLElementInfo gst_cl_integral = {
  .name = "clintegral",
  .title = "Integral image",
  .klass = "Filter/Converter/Video",
  .description = "Sums up the brightness above and to the left of each place",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .gives = GST_CL_INTEGER_MATRICES,
  .flags = GST_CL_SETS_SIZE | GST_CL_SETS_FORMAT | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
