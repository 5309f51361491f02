/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcvtcolor
 *
 * Converts between pixel formats, matrices and ranges, as the caps on each side ask, and passes
 * frames on untouched when those agree. Chroma is interpolated linearly, following its siting.
 * Like videoconvert by default, it leaves the transfer function and the primaries alone.
 *
 * `conversion` also takes the picture into or out of one of OpenCV's other colour spaces. Their
 * components sit in the places of red, green and blue, and hue runs from 0 to 179.
 *
 * gst-launch-1.0 v4l2src ! clcvtcolor ! video/x-raw,format=GRAY8 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclpacked.h>

typedef enum {
  NONE,
  RGB_TO_HSV,
  HSV_TO_RGB,
  RGB_TO_XYZ,
  XYZ_TO_RGB,
  RGB_TO_YCRCB,
  YCRCB_TO_RGB,
} GstCLConversion;

static GType gst_cl_conversion_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLConversion, gst_cl_conversion, G_DEFINE_ENUM_VALUE (NONE, "none"),
    G_DEFINE_ENUM_VALUE (RGB_TO_HSV, "rgb-to-hsv"), G_DEFINE_ENUM_VALUE (HSV_TO_RGB, "hsv-to-rgb"),
    G_DEFINE_ENUM_VALUE (RGB_TO_XYZ, "rgb-to-xyz"), G_DEFINE_ENUM_VALUE (XYZ_TO_RGB, "xyz-to-rgb"),
    G_DEFINE_ENUM_VALUE (RGB_TO_YCRCB, "rgb-to-ycrcb"),
    G_DEFINE_ENUM_VALUE (YCRCB_TO_RGB, "ycrcb-to-rgb"))

typedef struct {
  GstCLConversion conversion;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, conversion, "Change of colour space", gst_cl_conversion_get_type, NONE),
  { NULL },
};

/* Three rows of three weights and an offset. XYZ is that of Rec. 709 under D65. */
/* clang-format off */
static const cl_float16 matrices[] = {
  [RGB_TO_XYZ] = { {
      0.412453f, 0.357580f, 0.180423f, 0,
      0.212671f, 0.715160f, 0.072169f, 0,
      0.019334f, 0.119193f, 0.950227f, 0 } },
  [XYZ_TO_RGB] = { {
      3.240479f, -1.537150f, -0.498535f, 0,
      -0.969256f, 1.875991f, 0.041556f, 0,
      0.055648f, -0.204043f, 1.057311f, 0 } },
  [RGB_TO_YCRCB] = { {
      0.299f, 0.587f, 0.114f, 0,
      0.713f * 0.701f, 0.713f * -0.587f, 0.713f * -0.114f, 128,
      0.564f * -0.299f, 0.564f * -0.587f, 0.564f * 0.886f, 128 } },
  [YCRCB_TO_RGB] = { {
      1, 1.403f, 0, -128 * 1.403f,
      1, -0.714f, -0.344f, 128 * (0.714f + 0.344f),
      1, 0, 1.773f, -128 * 1.773f } },
};
/* clang-format on */

static gboolean
describe_output (gconstpointer data, const GstCLFormat *inputs, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;

  if (settings->conversion != NONE)
    *output = gst_cl_format_as_rgb (&inputs[0]);
  return TRUE;
}

static void
change_space (GstCLJob *job, GstCLConversion conversion)
{
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  GstCLFormat format = gst_cl_format_as_rgb (gst_cl_format_is_rgb (output) ? output : input);
  const GstCLPlane *source = gst_cl_job_image_as (job, gst_cl_job_input (job), &format)->planes;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "color/space.cl", "change_space");
  gint lanes = gst_cl_kernel_set_lanes (kernel, source->channels == 3 ? 4 : 2, 16);

  gst_cl_kernel_define (kernel, "CONVERSION", MIN ((gint) conversion, RGB_TO_XYZ));
  gst_cl_kernel_define_rgb (kernel, &format);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, gst_cl_job_output_as (job, &format)->planes);
  gst_cl_kernel_add_value (kernel, &matrices[conversion], sizeof (cl_float16));
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (source->width, 2 * lanes), source->height);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  if (settings->conversion != NONE)
    change_space (job, settings->conversion);
  else if (!gst_cl_format_is_equal (
               gst_cl_job_get_input_format (job, 0), gst_cl_job_get_output_format (job)))
    gst_cl_convert (job, gst_cl_job_input (job), gst_cl_job_output (job));
}

const GstCLElementInfo gst_cl_cvtcolor = {
  .name = "clcvtcolor",
  .title = "Colour converter",
  .klass = "Filter/Converter/Video/Colorspace",
  .description = "Converts between pixel formats and colour spaces",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .takes = GST_CL_PICTURES | GST_CL_RARE_PICTURES,
  .gives = GST_CL_PICTURES | GST_CL_RARE_PICTURES,
  .flags = GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT | GST_CL_REPEATS,
  .describe_output = describe_output,
  .run = run,
};
