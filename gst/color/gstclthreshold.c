/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clthreshold
 *
 * Splits a picture into dark and bright, as OpenCV's threshold does. It reads brightness, which is
 * the Y of YUV as it stands, and gives GRAY8 unless downstream asks for another format. With
 * `per-channel` it treats red, green and blue each on its own, keeps alpha, and gives RGB.
 *
 * `otsu` finds each frame's threshold from the histogram of its brightness, and posts it as
 * "threshold" in a message named "clthreshold". For that the element waits for the device.
 *
 * gst-launch-1.0 v4l2src ! clthreshold threshold=100 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstcllevels.h>
#include <gst/ops/gstclpacked.h>

#define EACH_BYTE 0x01010101U

typedef enum {
  BINARY,
  BINARY_INVERTED,
  TRUNCATE,
  TO_ZERO,
  TO_ZERO_INVERTED,
} GstCLThresholdMode;

static GType gst_cl_threshold_mode_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLThresholdMode, gst_cl_threshold_mode,
    G_DEFINE_ENUM_VALUE (BINARY, "binary"),
    G_DEFINE_ENUM_VALUE (BINARY_INVERTED, "binary-inverted"),
    G_DEFINE_ENUM_VALUE (TRUNCATE, "truncate"), G_DEFINE_ENUM_VALUE (TO_ZERO, "to-zero"),
    G_DEFINE_ENUM_VALUE (TO_ZERO_INVERTED, "to-zero-inverted"))

typedef struct {
  guint threshold, max_value;
  GstCLThresholdMode mode;
  gboolean otsu, per_channel;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_UINT (Settings, threshold, "Brightness that a pixel must exceed", 0, 255, 127),
  GST_CL_UINT (Settings, max_value, "The value other than 0 in the binary modes", 0, 255, 255),
  GST_CL_ENUM (Settings, mode, "What becomes of pixels on each side of the threshold",
      gst_cl_threshold_mode_get_type, BINARY),
  GST_CL_BOOLEAN (Settings, otsu, "Find each frame's threshold by Otsu's method", FALSE),
  GST_CL_BOOLEAN (Settings, per_channel, "Treat red, green and blue each on its own", FALSE),
  { NULL },
};

/* As in the kernel. */
typedef struct {
  guint32 kept, set;
} Outcome;

static gboolean
describe_output (gconstpointer data, const GstCLFormat *input, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;

  *output = settings->per_channel ? gst_cl_format_as_rgb (input) : gst_cl_format_as_grey (input);
  return TRUE;
}

/* The lowest threshold that gives the greatest variance between dark and bright. */
static guint
find_threshold (GstCLJob *job, const GstCLPlane *luma)
{
  guint32 counts[GST_CL_LEVELS];
  gdouble pixels = (gdouble) luma->width * luma->height, sum = 0;
  gdouble dark_pixels = 0, dark_sum = 0, greatest = 0;
  guint best = 0;

  gst_cl_job_read (job, gst_cl_count_levels (job, luma), 0, counts, sizeof counts);
  for (guint level = 0; level < GST_CL_LEVELS; level++)
    sum += (gdouble) level * counts[level];
  for (guint level = 0; level < GST_CL_LEVELS; level++) {
    dark_pixels += counts[level];
    dark_sum += (gdouble) level * counts[level];

    gdouble gap = sum * dark_pixels - dark_sum * pixels;
    gdouble variance = gap * gap / MAX (dark_pixels * (pixels - dark_pixels), 1);

    if (variance > greatest) {
      greatest = variance;
      best = level;
    }
  }
  gst_cl_job_post (job, gst_structure_new ("clthreshold", "threshold", G_TYPE_UINT, best, NULL));
  return best;
}

/* If only @source has colours, the kernel reads their brightness. */
static void
apply (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, guint threshold)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const Outcome zero = { 0, 0 }, same = { G_MAXUINT32, 0 };
  const Outcome top = { 0, settings->max_value * EACH_BYTE }, limit = { 0, threshold * EACH_BYTE };
  const Outcome outcomes[][2] = {
    [BINARY] = { zero, top },
    [BINARY_INVERTED] = { top, zero },
    [TRUNCATE] = { same, limit },
    [TO_ZERO] = { zero, same },
    [TO_ZERO_INVERTED] = { same, zero },
  };
  GstCLFormat rgb = gst_cl_format_as_rgb (gst_cl_job_get_input_format (job, 0));
  guint32 alpha = target->channels == 4 ? 0xffU << 8 * gst_cl_format_get_spare_byte (&rgb) : 0;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "color/threshold.cl", "threshold");

  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_int (kernel, (gint) threshold);
  for (gint side = 0; side < 2; side++) {
    Outcome outcome = outcomes[settings->mode][side];

    gst_cl_kernel_add_value (
        kernel, &(Outcome){ outcome.kept | alpha, outcome.set & ~alpha }, sizeof outcome);
  }
  if (source->channels == target->channels) {
    gst_cl_kernel_set_lanes (kernel, 16, 64);
    gst_cl_kernel_run_spans (kernel, target);
  } else {
    gst_cl_kernel_define_rgb (kernel, &rgb);
    gst_cl_kernel_run_pairs (job, kernel, target, source->channels);
  }
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLImage *input = gst_cl_job_input (job);
  gboolean reads_rgb = settings->per_channel || gst_cl_format_is_rgb (&input->format);
  const GstCLPlane *source =
      settings->otsu || !reads_rgb ? gst_cl_job_luma (job, input) : input->planes;
  guint threshold = settings->otsu ? find_threshold (job, source) : settings->threshold;

  if (settings->per_channel) {
    GstCLFormat rgb = gst_cl_format_as_rgb (&input->format);

    apply (job, gst_cl_job_image_as (job, input, &rgb)->planes,
        gst_cl_job_output_as (job, &rgb)->planes, threshold);
  } else {
    apply (job, source, gst_cl_job_grey_output (job), threshold);
  }
}

const GstCLElementInfo gst_cl_threshold = {
  .name = "clthreshold",
  .title = "Threshold",
  .klass = "Filter/Effect/Video",
  .description = "Splits a picture into dark and bright",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
