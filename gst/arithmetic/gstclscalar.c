/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clscalar
 *
 * Applies one number to each value of a picture or a matrix, and turns either into the other when
 * the caps after it ask for that.
 *
 * From picture to picture, results are rounded and saturated, and alpha is kept. In YUV the
 * operation applies to luma; only multiply and divide also scale chroma, about its neutral value.
 * Dividing by zero gives 0 in a picture, and infinity or NaN in a matrix. The log of zero is 0 in a
 * picture, and minus infinity in a matrix. See docs/matrices.md.
 *
 * gst-launch-1.0 v4l2src ! clscalar operation=multiply value=1.5 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstcllevels.h>
#include <math.h>

#include "gstcloperation.h"
#include "gstclpasses.h"

#define NEUTRAL 128

typedef GstCLOperation GstCLScalarOperation;

static GType gst_cl_scalar_operation_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLScalarOperation, gst_cl_scalar_operation,
    G_DEFINE_ENUM_VALUE (GST_CL_ADD, "add"), G_DEFINE_ENUM_VALUE (GST_CL_SUBTRACT, "subtract"),
    G_DEFINE_ENUM_VALUE (GST_CL_MULTIPLY, "multiply"),
    G_DEFINE_ENUM_VALUE (GST_CL_DIVIDE, "divide"), G_DEFINE_ENUM_VALUE (GST_CL_POWER, "power"),
    G_DEFINE_ENUM_VALUE (GST_CL_LOG, "log"))

typedef struct {
  GstCLScalarOperation operation;
  gdouble value;
} Settings;

typedef struct {
  guint8 levels[GST_CL_LEVELS], chroma[GST_CL_LEVELS];
} State;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, operation, "What to do with each value", gst_cl_scalar_operation_get_type,
      GST_CL_ADD),
  GST_CL_DOUBLE (
      Settings, value, "The second operand; the natural log has none", -G_MAXFLOAT, G_MAXFLOAT, 0),
  { NULL },
};

static gboolean
is_shift (const Settings *settings)
{
  return settings->operation == GST_CL_ADD || settings->operation == GST_CL_SUBTRACT;
}

static gboolean
is_gain (const Settings *settings)
{
  return settings->operation == GST_CL_MULTIPLY || settings->operation == GST_CL_DIVIDE;
}

/* For the operations that go through a table. */
static gdouble
evaluate (const Settings *settings, gdouble level)
{
  switch (settings->operation) {
    case GST_CL_MULTIPLY:
      return level * settings->value;
    case GST_CL_DIVIDE:
      return settings->value == 0 ? 0 : level / settings->value;
    case GST_CL_POWER:
      return pow (level, settings->value);
    default:
      return log (level);
  }
}

static guint8
to_byte (gdouble value)
{
  return (guint8) lrint (fmin (fmax (value, 0), 255));
}

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);

  if (is_shift (settings))
    return;
  for (gint i = 0; i < GST_CL_LEVELS; i++) {
    state->levels[i] = to_byte (evaluate (settings, i));
    state->chroma[i] =
        is_gain (settings) ? to_byte (NEUTRAL + evaluate (settings, i - NEUTRAL)) : i;
  }
}

static void
shift_picture (GstCLJob *job, gdouble shift)
{
  const GstCLImage *input = gst_cl_job_input (job);
  const GstCLImage *images[] = { input, gst_cl_job_output_as (job, &input->format) };
  GstCLPass passes[GST_CL_MAX_PLANES];
  gint n_passes = gst_cl_plan_passes (images, G_N_ELEMENTS (images), passes);

  for (const GstCLPass *pass = passes; pass < passes + n_passes; pass++) {
    GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/shift.cl", "shift_levels");

    gst_cl_kernel_set_lanes (kernel, 16, 64);
    gst_cl_kernel_add_input (kernel, &pass->planes[0]);
    gst_cl_kernel_add_output (kernel, &pass->planes[1]);
    gst_cl_kernel_add_int (kernel, (gint) pass->special_bytes);
    gst_cl_kernel_add_int (kernel, pass->special_row);
    gst_cl_kernel_add_int (kernel, (gint) lrint (CLAMP (shift, -255, 255)));
    gst_cl_kernel_run_spans (kernel, &pass->planes[1]);
  }
}

static void
map_picture (GstCLJob *job)
{
  const State *state = gst_cl_job_get_state (job);
  const GstCLImage *input = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstCLImage *output = gst_cl_job_output_as (job, &input->format);

  for (gint i = 0; i < input->n_planes; i++)
    gst_cl_map_levels (job, &input->planes[i], &output->planes[i],
        gst_cl_job_table (job, i == 0 ? state->levels : state->chroma, GST_CL_LEVELS),
        gst_cl_get_special_bytes (&input->format));
}

/* The picture format whose bytes are the channels of a matrix: @picture's own, if that fits. */
static GstCLFormat
format_for_channels (const GstCLFormat *picture, gint channels)
{
  if (gst_cl_format_is_rgb (picture) &&
      gst_video_format_get_info (picture->video)->pixel_stride[0] == channels)
    return *picture;
  if (channels == 1)
    return gst_cl_format_with_video (picture, GST_VIDEO_FORMAT_GRAY8);
  return gst_cl_format_with_video (
      picture, channels == 3 ? GST_VIDEO_FORMAT_RGB : GST_VIDEO_FORMAT_RGBA);
}

static void
apply_to_floats (GstCLJob *job, const GstCLFormat *from, const GstCLFormat *to)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLImage *input = gst_cl_job_input (job);
  const GstCLPlane *source = input->planes, *target;

  if (!gst_cl_format_is_matrix (from)) {
    GstCLFormat bytes = format_for_channels (from, to->channels);

    source = to->channels == 1 ? gst_cl_job_luma (job, input)
                               : gst_cl_job_image_as (job, input, &bytes)->planes;
  }
  if (gst_cl_format_is_matrix (to)) {
    target = gst_cl_job_output (job)->planes;
  } else {
    GstCLFormat bytes = format_for_channels (to, from->channels);

    target = gst_cl_job_output_as (job, &bytes)->planes;
  }
  if (source->channels != target->channels) {
    gst_cl_job_fail (job,
        "Cannot make %d channels of %d: a picture has 1, 3 or 4, and a matrix keeps its own",
        target->channels, source->channels);
    return;
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "arithmetic/scalar.cl", "apply_number");
  gst_cl_kernel_define (kernel, "OPERATION", settings->operation);
  gst_cl_kernel_define (kernel, "SOURCE", source->type);
  gst_cl_kernel_define (kernel, "TARGET", target->type);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_float (kernel, settings->value);
  gst_cl_kernel_run_spans (kernel, target);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *from = gst_cl_job_get_input_format (job, 0);
  const GstCLFormat *to = gst_cl_job_get_output_format (job);

  if (gst_cl_format_is_matrix (from) || gst_cl_format_is_matrix (to))
    apply_to_floats (job, from, to);
  else if (is_shift (settings))
    shift_picture (job, settings->operation == GST_CL_ADD ? settings->value : -settings->value);
  else
    map_picture (job);
}

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  if (gst_cl_format_is_matrix (output))
    output->type = GST_CL_F32;
  return TRUE;
}

const GstCLElementInfo gst_cl_scalar = {
  .name = "clscalar",
  .title = "Arithmetic with a number",
  .klass = "Filter/Effect/Converter/Video",
  .description = "Applies a number to a picture or a matrix, and turns either into the other",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .takes = GST_CL_PICTURES | GST_CL_MATRICES | GST_CL_INTEGER_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES,
  .flags = GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .describe_output = describe_output,
  .prepare = prepare,
  .run = run,
};
