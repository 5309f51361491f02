/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clmerge
 *
 * Makes the channels of one frame out of 2 to 4 inputs of one size. Pictures give their brightness,
 * as red, green, blue and alpha in turn; a missing blue is 0. With `components=yuv`, three pictures
 * are Y, U and V, and the last two may be half as wide, or half as wide and high. The result is
 * converted to any format that the caps after it ask for.
 *
 * Matrices of one channel each give a matrix with as many channels as there are inputs.
 *
 * gst-launch-1.0 videotestsrc ! m.sink_0 videotestsrc pattern=ball !
 * m.sink_1 videotestsrc pattern=circular ! m.sink_2 clmerge name=m ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>

#include "gstclfit.h"

#define MAX_INPUTS 4
#define BLACK (-1) /* in place of an input */

typedef enum {
  COMPONENTS_RGB,
  COMPONENTS_YUV
} GstCLMergeComponents;

static GType gst_cl_merge_components_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLMergeComponents, gst_cl_merge_components,
    G_DEFINE_ENUM_VALUE (COMPONENTS_RGB, "rgb"), G_DEFINE_ENUM_VALUE (COMPONENTS_YUV, "yuv"))

typedef struct {
  GstCLMergeComponents components;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, components, "What the input pictures are",
      gst_cl_merge_components_get_type, COMPONENTS_RGB),
  { NULL },
};

static gboolean
describe_yuv (const GstCLFormat *inputs, guint n_inputs, GstCLFormat *output, GError **error)
{
  static const GstVideoFormat planar[] = { GST_VIDEO_FORMAT_Y444, GST_VIDEO_FORMAT_Y42B,
    GST_VIDEO_FORMAT_I420 };

  if (n_inputs != 3) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "components=yuv needs 3 inputs, but there are %u", n_inputs);
    return FALSE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (planar); i++) {
    *output = gst_cl_format_with_video (inputs, planar[i]);

    GstCLPlane chroma = gst_cl_image_describe (output, NULL).planes[1];
    if (chroma.width != inputs[1].width || chroma.height != inputs[1].height ||
        gst_cl_format_is_matrix (&inputs[1]))
      continue;
    return (inputs[2].width == chroma.width && inputs[2].height == chroma.height &&
               !gst_cl_format_is_matrix (&inputs[2])) ||
        gst_cl_refuse_inputs (inputs, 2, "V must be a picture of U's size", error);
  }
  return gst_cl_refuse_inputs (
      inputs, 1, "U must be a picture of Y's size, or of half that", error);
}

static gboolean
describe_output (gconstpointer fields, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  const Settings *settings = fields;

  if (!gst_cl_format_is_matrix (inputs) && settings->components == COMPONENTS_YUV)
    return describe_yuv (inputs, n_inputs, output, error);
  if (!gst_cl_check_inputs_alike (inputs, n_inputs, error))
    return FALSE;
  if (!gst_cl_format_is_matrix (inputs)) {
    *output = gst_cl_format_with_video (
        inputs, n_inputs == MAX_INPUTS ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGB);
    return TRUE;
  }
  output->channels = (gint) n_inputs;
  return inputs->channels == 1 ||
      gst_cl_refuse_inputs (inputs, 1, "Each matrix must have one channel", error);
}

/* @sources says which of @planes goes into each channel of @target. */
static void
interleave (
    GstCLJob *job, const GstCLPlane *const *planes, const gint *sources, const GstCLPlane *target)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/merge.cl", "merge");
  gboolean real = target->type == GST_CL_F32;

  gst_cl_kernel_define (kernel, "REAL", real);
  gst_cl_kernel_define (kernel, "CHANNELS", target->channels);
  gst_cl_kernel_define_list (kernel, "SOURCES", sources, target->channels);
  for (gint i = 0; i < MAX_INPUTS; i++)
    gst_cl_kernel_add_input (kernel, planes[i]);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_int (kernel, (gint) target->black);
  if (real)
    gst_cl_kernel_run_cells (kernel, target->width, target->height);
  else
    gst_cl_kernel_run_pairs (job, kernel, target, target->channels);
}

static void
merge_rgb (GstCLJob *job, const GstCLPlane *const *planes, const GstCLImage *output)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (output->format.video);
  gint sources[MAX_INPUTS] = { BLACK, BLACK, BLACK, BLACK };

  for (gint i = 0; i < (gint) info->n_components && planes[i]; i++)
    sources[info->poffset[i]] = i;
  interleave (job, planes, sources, output->planes);
}

static void
merge_yuv (GstCLJob *job, const GstCLPlane *const *planes, GstCLFormat format)
{
  const GstCLImage *output = gst_cl_job_output (job);

  /* The inputs do not say how their levels are meant, so the output's caps decide. */
  if (gst_cl_format_is_yuv (&output->format))
    format = gst_cl_format_with_video (&output->format, format.video);

  GstCLImage merged = gst_cl_image_describe (&format, NULL);
  for (gint i = 0; i < merged.n_planes && planes[i]; i++) {
    merged.planes[i].storage = planes[i]->storage;
    merged.planes[i].offset = planes[i]->offset;
    merged.planes[i].stride = planes[i]->stride;
  }
  gst_cl_convert (job, &merged, output);
}

/* The state is the format that the inputs make, before the output's caps have their say. */
static void
prepare (GstCLJob *job)
{
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  guint n_inputs = gst_cl_job_get_n_inputs (job);
  GstCLFormat inputs[MAX_INPUTS] = { 0 }, *merged = gst_cl_job_get_state (job);

  for (guint i = 0; i < n_inputs; i++)
    inputs[i] = *gst_cl_job_get_input_format (job, i);
  *merged = inputs[0];
  describe_output (gst_cl_job_get_settings (job), inputs, n_inputs, merged, NULL);

  if (gst_cl_format_is_matrix (output) != gst_cl_format_is_matrix (merged) ||
      output->type != merged->type || output->channels != merged->channels)
    gst_cl_job_fail (job,
        "Pictures merge into a picture, and %u matrices into one with %u channels", n_inputs,
        n_inputs);
}

static void
run (GstCLJob *job)
{
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  const GstCLFormat *merged = gst_cl_job_get_state (job);
  const GstCLPlane *planes[MAX_INPUTS] = { NULL };

  for (guint i = 0; i < gst_cl_job_get_n_inputs (job); i++) {
    const GstCLImage *input = gst_cl_job_nth_input (job, i);

    planes[i] = gst_cl_format_is_matrix (merged) ? input->planes : gst_cl_job_luma (job, input);
  }
  if (gst_cl_format_is_matrix (merged))
    interleave (job, planes, (const gint[]){ 0, 1, 2, 3 }, gst_cl_job_output (job)->planes);
  else if (gst_cl_format_is_yuv (merged))
    merge_yuv (job, planes, *merged);
  else
    merge_rgb (
        job, planes, gst_cl_job_output_as (job, gst_cl_format_is_rgb (output) ? output : merged));
}

const GstCLElementInfo gst_cl_merge = {
  .name = "clmerge",
  .title = "Merge channels",
  .klass = "Filter/Editor/Video/Compositor",
  .description = "Makes the channels of one frame out of several inputs",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLFormat),
  .takes = GST_CL_PICTURES | GST_CL_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES,
  .flags = GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .min_inputs = 2,
  .max_inputs = MAX_INPUTS,
  .describe_output = describe_output,
  .prepare = prepare,
  .run = run,
};
