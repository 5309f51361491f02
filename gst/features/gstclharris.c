/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clharris
 *
 * Gives Harris's corner response for the picture's brightness, as OpenCV's cornerHarris does. The
 * error is within 1e-5 of the greatest response; with an aperture of 7, within 1e-3 of it plus
 * 0.0005. If downstream asks for application/x-cl-matrix it gets the response itself. Otherwise it
 * gets a grey picture of the response times `scale`. For a list of Harris corners, use
 * `clgoodfeatures use-harris=true`.
 *
 * gst-launch-1.0 v4l2src ! clharris block-size=5 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>

#include "gstclcorners.h"

static const GstCLProperty properties[] = {
  GST_CL_CORNER_PROPERTIES (2),
  GST_CL_DOUBLE (GstCLCornerSettings, scale, "Grey levels for a response of 1", 0, 1e12, 1e6),
  { NULL },
};

static void
run (GstCLJob *job)
{
  GstCLCornerSettings settings = *(const GstCLCornerSettings *) gst_cl_job_get_settings (job);
  gboolean gives_matrix = gst_cl_format_is_matrix (gst_cl_job_get_output_format (job));

  settings.use_harris = TRUE;
  if (gives_matrix)
    settings.scale = 1;
  gst_cl_corner_response (job, &settings,
      gives_matrix ? gst_cl_job_output (job)->planes : gst_cl_job_grey_output (job), NULL);
}

const GstCLElementInfo gst_cl_harris = {
  .name = "clharris",
  .title = "Harris response",
  .klass = "Filter/Effect/Video",
  .description = "Gives Harris's corner response",
  .properties = properties,
  .settings_size = sizeof (GstCLCornerSettings),
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT | GST_CL_MAY_GIVE_MATRIX | GST_CL_REPEATS,
  .describe_output = gst_cl_describe_grey,
  .run = run,
};
