/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clinrange
 *
 * Finds the pixels whose channels all lie from `lower` to `upper`, as OpenCV's inRange does. A
 * bound is `<red, green, blue>` in every format, with alpha as an optional fourth, or a single
 * number for brightness. Several rows are several ranges, of up to 256. A range whose lower bound
 * is above its upper one is empty.
 *
 * The mask is GRAY8, with 255 in a range and 0 elsewhere. With `colors` it is RGB: each pixel has
 * the colour of the first range that it lies in, or else `fill-color`. `output=frame` keeps the
 * pixels that are in a range and fills the rest; a YUV frame becomes RGBA.
 *
 * After `clcvtcolor conversion=rgb-to-hsv` the channels are hue, saturation and value. Red then
 * takes two ranges, one at each end of the hues.
 *
 * gst-launch-1.0 v4l2src ! clinrange lower="<150,0,0>" upper="<255,90,90>" output=frame \
 *     ! videoconvert ! autovideosink
 *
 * gst-launch-1.0 v4l2src ! clcvtcolor conversion=rgb-to-hsv \
 *     ! clinrange lower="<<0,99,50>,<170,99,50>>" upper="<<10,255,255>,<179,255,255>>" \
 *     ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>
#include <math.h>

#define MAX_RANGES 256

typedef enum {
  MASK,
  FRAME,
} GstCLRangeOutput;

static GType gst_cl_range_output_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLRangeOutput, gst_cl_range_output, G_DEFINE_ENUM_VALUE (MASK, "mask"),
    G_DEFINE_ENUM_VALUE (FRAME, "frame"))

typedef struct {
  GstCLNumbers lower, upper, colors;
  GstCLRangeOutput output;
  guint fill_color;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_NUMBERS (Settings, lower, "The lowest levels, a row for each range; by default 0", NULL),
  GST_CL_NUMBERS (Settings, upper, "The highest levels, likewise; by default 255", NULL),
  GST_CL_NUMBERS (Settings, colors, "Each range's <red, green, blue> in the mask", NULL),
  GST_CL_ENUM (Settings, output, "A mask, or the frame with the rest filled",
      gst_cl_range_output_get_type, MASK),
  GST_CL_UINT (Settings, fill_color, "Colour of the rest, except in a grey mask, as 0xAARRGGBB", 0,
      G_MAXUINT32, 0xff000000),
  { NULL },
};

/* As in the kernel. */
typedef struct {
  guint8 lowest[4], highest[4];
  guint32 color;
} Range;

typedef struct {
  GstCLFormat rgb; /* in which colours are tested */
  GstCLFormat shown; /* what the kernel writes */
  Range ranges[MAX_RANGES];
  guint32 fill;
} State;

static guint
count_ranges (const Settings *settings)
{
  return MAX (MAX (settings->lower.rows, settings->upper.rows), 1);
}

static guint
count_channels (const Settings *settings)
{
  return MAX (MAX (settings->lower.columns, settings->upper.columns), 1);
}

static gboolean
is_grey_mask (const Settings *settings)
{
  return settings->output == MASK && !settings->colors.rows;
}

static gboolean
is_grey_frame (const Settings *settings, const GstCLFormat *input)
{
  return settings->output == FRAME && input->video == GST_VIDEO_FORMAT_GRAY8 &&
      count_channels (settings) == 1;
}

static gboolean
describe_output (gconstpointer settings, const GstCLFormat *input, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  if (is_grey_mask (settings))
    *output = gst_cl_format_as_grey (input);
  else if (!gst_cl_format_is_rgb (input) && !is_grey_frame (settings, input))
    *output = gst_cl_format_with_video (input, GST_VIDEO_FORMAT_RGBA);
  return TRUE;
}

static gboolean
check_settings (GstCLJob *job, const Settings *settings)
{
  GstCLNumbers lower = settings->lower, upper = settings->upper, colors = settings->colors;
  const gchar *bound = lower.rows ? "lower" : "upper";

  if (lower.rows && upper.rows && (lower.rows != upper.rows || lower.columns != upper.columns))
    gst_cl_job_fail (job, "lower and upper must have the same number of rows and of columns");
  if (count_channels (settings) == 2 || count_channels (settings) > 4)
    gst_cl_job_fail (job, "%s must have 1, 3 or 4 numbers for each range", bound);
  if (count_ranges (settings) > MAX_RANGES)
    gst_cl_job_fail (job, "%s has more than %d ranges", bound, MAX_RANGES);
  if (colors.rows &&
      (colors.rows != count_ranges (settings) || colors.columns < 3 || colors.columns > 4))
    gst_cl_job_fail (job, "colors must have one <red, green, blue> for each range");
  return !gst_cl_job_has_failed (job);
}

static gdouble
get_number (GstCLNumbers numbers, guint row, guint column, gdouble absent)
{
  return column < numbers.columns ? numbers.values[row * numbers.columns + column] : absent;
}

static guint32
pack_color (const GstCLFormat *format, guint32 argb)
{
  guint32 pixels[GST_CL_MAX_PLANES];

  gst_cl_format_pack_color (format, argb, pixels);
  return pixels[0];
}

/* @tested is NULL for brightness. */
static Range
read_range (const Settings *settings, guint n, const GstCLFormat *tested, const GstCLFormat *shown)
{
  static const gint shifts[] = { 16, 8, 0, 24 };
  Range range = { .highest = { 255, 255, 255, 255 } };
  guint32 argb = 0;

  for (guint c = 0; c < count_channels (settings); c++) {
    guint byte = tested ? gst_video_format_get_info (tested->video)->poffset[c] : 0;
    gdouble lowest = MAX (ceil (get_number (settings->lower, n, c, 0)), 0);
    gdouble highest = MIN (floor (get_number (settings->upper, n, c, 255)), 255);

    range.lowest[byte] = lowest <= highest ? (guint8) lowest : 255;
    range.highest[byte] = lowest <= highest ? (guint8) highest : 0;
  }
  for (guint c = 0; c < 4; c++)
    argb |= (guint32) lrint (CLAMP (get_number (settings->colors, n, c, 255), 0, 255)) << shifts[c];
  range.color = pack_color (shown, argb);
  return range;
}

/* The format in which colours are tested and shown. */
static GstCLFormat
choose_rgb (const Settings *settings, const GstCLFormat *input, const GstCLFormat *output)
{
  if (gst_cl_format_has_alpha (input))
    return *input;
  if (count_channels (settings) == 4)
    return gst_cl_format_with_video (input, GST_VIDEO_FORMAT_RGBA);
  return gst_cl_format_as_rgb (gst_cl_format_is_rgb (output) ? output : input);
}

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  State *state = gst_cl_job_get_state (job);

  if (!check_settings (job, settings))
    return;
  state->rgb = state->shown = choose_rgb (settings, input, output);
  if (is_grey_mask (settings))
    state->shown = gst_cl_format_as_grey (output);
  else if (is_grey_frame (settings, input) && !gst_cl_format_is_rgb (output))
    state->shown = *input;
  for (guint n = 0; n < count_ranges (settings); n++)
    state->ranges[n] =
        read_range (settings, n, count_channels (settings) > 1 ? &state->rgb : NULL, &state->shown);
  state->fill = is_grey_mask (settings) ? 0 : pack_color (&state->shown, settings->fill_color);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const State *state = gst_cl_job_get_state (job);
  const GstCLImage *input = gst_cl_job_input (job);
  gboolean has_color = count_channels (settings) > 1, keeps = settings->output == FRAME;
  const GstCLPlane *tested = has_color ? gst_cl_job_image_as (job, input, &state->rgb)->planes
                                       : gst_cl_job_luma (job, input);
  const GstCLPlane *frame =
      keeps && !has_color ? gst_cl_job_image_as (job, input, &state->shown)->planes : NULL;
  const GstCLPlane *target = gst_cl_job_output_as (job, &state->shown)->planes;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "color/inrange.cl", "select_ranges");

  gst_cl_kernel_define (kernel, "TESTED_SIZE", tested->channels);
  gst_cl_kernel_define (kernel, "PIXEL_SIZE", target->channels);
  gst_cl_kernel_define (kernel, "KEEPS", keeps);
  gst_cl_kernel_add_input (kernel, tested);
  gst_cl_kernel_add_input (kernel, frame);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_table (kernel, state->ranges, sizeof (Range) * count_ranges (settings));
  gst_cl_kernel_add_int (kernel, (gint) count_ranges (settings));
  gst_cl_kernel_add_int (kernel, (gint) state->fill);
  gst_cl_kernel_run_pairs (job, kernel, target, MAX (tested->channels, target->channels));
}

const GstCLElementInfo gst_cl_inrange = {
  .name = "clinrange",
  .title = "In range",
  .klass = "Filter/Effect/Video",
  .description = "Finds the pixels that lie in ranges of colour",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .describe_output = describe_output,
  .prepare = prepare,
  .run = run,
};
