/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clresize
 *
 * Scales the picture to the size that the caps downstream ask for, as OpenCV's resize does. Like
 * videoscale it keeps the display aspect ratio: by its choice of whichever of width, height and
 * pixel aspect ratio the caps leave open, and otherwise by bars. Unlike videoscale it changes the
 * pixel aspect ratio last, so `width=160` alone makes 320x240 into 160x120.
 *
 * `area` averages the box that each output pixel covers, and is the one that does not alias when a
 * picture shrinks to less than half.
 *
 * gst-launch-1.0 v4l2src ! clresize interpolation=area ! video/x-raw,width=160 ! videoconvert !
 * autovideosink
 */
#include <gst/ops/gstclplanes.h>
#include <gst/ops/gstclresize.h>
#include <math.h>

#include "gstclhomography.h"

#define PAR "pixel-aspect-ratio"

typedef struct {
  GstCLInterpolation interpolation;
  gboolean add_borders;
  guint fill_color;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_ENUM (Settings, interpolation, "How colours between pixels are found",
      gst_cl_interpolation_get_type, GST_CL_INTERPOLATION_LINEAR),
  GST_CL_BOOLEAN (
      Settings, add_borders, "Add bars where the caps change the display aspect ratio", TRUE),
  GST_CL_UINT (
      Settings, fill_color, "Colour of the bars, as 0xAARRGGBB", 0, G_MAXUINT32, 0xff000000),
  { NULL },
};

static gdouble
display_ratio (const GstCLFormat *format)
{
  return (gdouble) format->width * format->par_n / ((gdouble) format->height * format->par_d);
}

static gint
fixate_side (GstStructure *output, const gchar *name, gdouble wanted)
{
  gint side = (gint) CLAMP (round (wanted), 1, GST_CL_MAX_SIZE);

  gst_structure_fixate_field_nearest_int (output, name, side);
  gst_structure_get_int (output, name, &side);
  return side;
}

/* Keeps the input's pixel aspect ratio and then its height, as far as the caps allow. */
static void
fixate_size (const GstCLFormat *input, GstStructure *output)
{
  if (!gst_structure_has_field (output, PAR))
    gst_structure_set (output, PAR, GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);

  g_autoptr (GstStructure) trial = gst_structure_copy (output);
  gint par_n = input->par_n, par_d = input->par_d;

  gst_structure_fixate_field_nearest_fraction (trial, PAR, par_n, par_d);
  gst_structure_get_fraction (trial, PAR, &par_n, &par_d);

  gdouble shape = display_ratio (input) * par_d / par_n;
  gdouble width = fixate_side (trial, "height", input->height) * shape;
  gint granted = fixate_side (output, "width", width);
  gint height =
      fixate_side (output, "height", (granted == round (width) ? width : granted) / shape);

  /* What the sides could not keep, the shape of the pixels may. */
  if (fabs (granted - height * shape) > MAX (shape, 1) / 2) {
    gst_util_fraction_multiply (
        input->width * height, input->height * granted, input->par_n, input->par_d, &par_n, &par_d);
  }
  gst_structure_fixate_field_nearest_fraction (output, PAR, par_n, par_d);
}

/* Centres @wanted pixels in @size, with edges on whole chroma samples. Bars of less than a pixel
 * come only from the rounding of sizes, and are left out. */
static void
centre (gdouble wanted, gint size, gint grain, gint *start, gint *length)
{
  *start = 0;
  *length = size;
  if (size - wanted >= 2) {
    *length = MAX ((gint) round (wanted / grain), 1) * grain;
    *start = (size - *length) / 2 / grain * grain;
  }
}

static GstVideoRectangle
fit (const GstCLFormat *input, const GstCLImage *target)
{
  const GstCLPlane *chroma = gst_cl_image_get_last_plane (target);
  const GstCLFormat *output = &target->format;
  gdouble narrowing = display_ratio (input) / display_ratio (output);
  GstVideoRectangle box = { 0, 0, output->width, output->height };

  if (fabs (narrowing - 1) * MIN (box.w, box.h) > 0.5) {
    centre (output->width * narrowing, output->width, chroma->x_scale, &box.x, &box.w);
    centre (output->height / narrowing, output->height, chroma->y_scale, &box.y, &box.h);
  }
  return box;
}

/* The pixels of @plane that lie wholly in @box. */
static void
add_box (GstCLKernel *kernel, const GstCLPlane *plane, GstVideoRectangle box)
{
  cl_int4 edges = { { box.x / plane->x_scale, box.y / plane->y_scale,
      (box.x + box.w) / plane->x_scale, (box.y + box.h) / plane->y_scale } };

  gst_cl_kernel_add_value (kernel, &edges, sizeof edges);
}

static void
draw_bars (GstCLJob *job, const GstCLImage *image, GstVideoRectangle box, guint32 argb)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "geometry/fill.cl", "fill_around");
  cl_uint4 colors = { 0 };

  gst_cl_format_pack_color (&image->format, argb, colors.s);
  gst_cl_kernel_add_planes (kernel, NULL, image);
  gst_cl_kernel_add_value (kernel, &colors, sizeof colors);
  add_box (kernel, image->planes, box);
  add_box (kernel, gst_cl_image_get_last_plane (image), box);
  gst_cl_kernel_run_spans (kernel, image->planes);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *input = gst_cl_job_get_input_format (job, 0);

  if (gst_cl_format_is_equal (input, gst_cl_job_get_output_format (job)) &&
      display_ratio (input) == display_ratio (gst_cl_job_get_output_format (job)))
    return;

  const GstCLImage *source = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstCLImage *target = gst_cl_job_planar_output (job);
  GstVideoRectangle whole = { 0, 0, target->format.width, target->format.height };
  GstVideoRectangle box = settings->add_borders ? fit (input, target) : whole;
  GstCLImage inner = gst_cl_image_crop (target, box);
  gdouble x_scale = (gdouble) box.w / input->width, y_scale = (gdouble) box.h / input->height;
  GstCLHomography move = gst_cl_homography_scaling (
      x_scale, y_scale, box.x + (x_scale - 1) / 2, box.y + (y_scale - 1) / 2);

  if (box.w < whole.w || box.h < whole.h)
    draw_bars (job, target, box, settings->fill_color);
  gst_cl_resize_image (job, source, &inner, settings->interpolation);
  gst_cl_job_move_meta (job, gst_cl_homography_move, &move, sizeof move);
}

const GstCLElementInfo gst_cl_resize = {
  .name = "clresize",
  .title = "Resize",
  .klass = "Filter/Converter/Video/Scaler",
  .description = "Scales the picture to the size in the caps",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_ANY_SIZE | GST_CL_REPEATS,
  .fixate_size = fixate_size,
  .run = run,
};
