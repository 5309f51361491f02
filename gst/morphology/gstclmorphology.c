/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cldilate
 *
 * Grows bright areas, exactly as OpenCV's dilate: each value becomes the greatest under the shape.
 * Of YUV it changes the luma and keeps the chroma. As in OpenCV, the constant border takes no part.
 * A rectangle and its iterations may add up to 1023 pixels.
 *
 * gst-launch-1.0 v4l2src ! cldilate kernel-size=9 ! videoconvert ! autovideosink
 */
/**
 * SECTION:element-clerode
 *
 * Shrinks bright areas, exactly as OpenCV's erode: each value becomes the least under the shape.
 * Otherwise it works as cldilate.
 *
 * gst-launch-1.0 v4l2src ! clerode kernel-size=7 shape=ellipse ! videoconvert ! autovideosink
 */
/**
 * SECTION:element-clmorphology
 *
 * Combines cldilate and clerode, exactly as OpenCV's morphologyEx. The gradient, the top hat and
 * the black hat are differences: they keep alpha, and of YUV they give a grey picture.
 *
 * gst-launch-1.0 v4l2src ! clmorphology operation=gradient ! videoconvert ! autovideosink
 */
#include "gstclextremes.h"

typedef enum {
  OPEN,
  CLOSE,
  GRADIENT,
  TOP_HAT,
  BLACK_HAT
} Operation;

typedef struct {
  Operation operation;
  GstCLShape shape;
  gint kernel_size, iterations;
  GstCLBorder border;
} Settings;

static GType shape_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLShape, shape, G_DEFINE_ENUM_VALUE (GST_CL_SHAPE_RECT, "rect"),
    G_DEFINE_ENUM_VALUE (GST_CL_SHAPE_ELLIPSE, "ellipse"),
    G_DEFINE_ENUM_VALUE (GST_CL_SHAPE_CROSS, "cross"))

static GType operation_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLMorphologyOperation, operation, G_DEFINE_ENUM_VALUE (OPEN, "open"),
    G_DEFINE_ENUM_VALUE (CLOSE, "close"), G_DEFINE_ENUM_VALUE (GRADIENT, "gradient"),
    G_DEFINE_ENUM_VALUE (TOP_HAT, "top-hat"), G_DEFINE_ENUM_VALUE (BLACK_HAT, "black-hat"))

/* cldilate and clerode have all but the first. */
static const GstCLProperty properties[] = {
  GST_CL_ENUM (
      Settings, operation, "How to combine dilation and erosion", operation_get_type, OPEN),
  GST_CL_INT (Settings, kernel_size, "Width and height of the shape", 1, 255, 3),
  GST_CL_ENUM (Settings, shape, "The structuring element", shape_get_type, GST_CL_SHAPE_RECT),
  GST_CL_INT (Settings, iterations, "How often each dilation and erosion is done", 1, 255, 1),
  GST_CL_BORDER (Settings, GST_CL_BORDER_CONSTANT),
  { NULL },
};

static GstCLBrush
get_brush (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);

  return (
      GstCLBrush){ settings->shape, settings->kernel_size, settings->iterations, settings->border };
}

/* As much of the frame as @passes dilations or erosions need. */
static GstCLPlanes
get_planes (GstCLJob *job, const GstCLBrush *brush, gint passes)
{
  GstCLPlanes planes = gst_cl_planes_of_job (job, brush->border);

  gst_cl_planes_narrow (&planes, job, brush->kernel_size / 2 * brush->iterations * passes);
  return planes;
}

static void
take_extremes (GstCLJob *job, GstCLExtreme extreme)
{
  GstCLBrush brush = get_brush (job);
  GstCLPlanes planes = get_planes (job, &brush, 1);

  gst_cl_take_extremes (job, &planes, &brush, extreme);
}

static void
dilate (GstCLJob *job)
{
  take_extremes (job, GST_CL_DILATE);
}

static void
erode (GstCLJob *job)
{
  take_extremes (job, GST_CL_ERODE);
}

static void
subtract (
    GstCLJob *job, const GstCLPlanes *planes, const GstCLPlane *larger, const GstCLPlane *smaller)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "morphology/difference.cl", "subtract");
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;

  gst_cl_kernel_set_lanes (kernel, 16, 64);
  gst_cl_kernel_add_input (kernel, larger);
  gst_cl_kernel_add_input (kernel, smaller);
  gst_cl_kernel_add_int (kernel, gst_cl_format_get_spare_byte (gst_cl_job_get_output_format (job)));
  gst_cl_run_tiles (job, kernel, planes, (GstCLTiling){ gpu ? 512 : 8192, gpu ? 8 : 32 });
}

static void
combine (GstCLJob *job)
{
  Operation operation = ((const Settings *) gst_cl_job_get_settings (job))->operation;
  gboolean opens = operation == OPEN || operation == TOP_HAT;
  GstCLExtreme first = opens ? GST_CL_ERODE : GST_CL_DILATE;
  GstCLExtreme second = opens ? GST_CL_DILATE : GST_CL_ERODE;
  GstCLBrush brush = get_brush (job);
  GstCLPlanes planes = get_planes (job, &brush, operation == GRADIENT ? 1 : 2);

  if (operation == GRADIENT && gst_cl_take_small_gradient (job, &planes, &brush))
    return;

  GstCLPlane source = planes.sources[0];
  GstCLPlane once = gst_cl_get_extremes (job, &source, &brush, first);

  if (operation == OPEN || operation == CLOSE) {
    planes.sources[0] = once;
    gst_cl_take_extremes (job, &planes, &brush, second);
  } else if (operation == GRADIENT) {
    GstCLPlane eroded = gst_cl_get_extremes (job, &source, &brush, second);

    subtract (job, &planes, &once, &eroded);
  } else {
    GstCLPlane twice = gst_cl_get_extremes (job, &once, &brush, second);

    subtract (job, &planes, opens ? &source : &twice, opens ? &twice : &source);
  }
}

const GstCLElementInfo gst_cl_dilate = {
  .name = "cldilate",
  .title = "Dilate",
  .klass = "Filter/Effect/Video",
  .description = "Grows bright areas, with the maximum under a shape",
  .properties = properties + 1,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = dilate,
};

const GstCLElementInfo gst_cl_erode = {
  .name = "clerode",
  .title = "Erode",
  .klass = "Filter/Effect/Video",
  .description = "Shrinks bright areas, with the minimum under a shape",
  .properties = properties + 1,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = erode,
};

const GstCLElementInfo gst_cl_morphology = {
  .name = "clmorphology",
  .title = "Morphology",
  .klass = "Filter/Effect/Video",
  .description = "Opens, closes or outlines bright areas",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_REPEATS,
  .run = combine,
};
