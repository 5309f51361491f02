/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclresize.h"

#include "gstclplanes.h"

/* Positions count in these parts of a pixel, which is fine enough for every chroma siting. */
#define QUARTERS 4

#define MAX_KEPT_TAPS 4
#define MAX_TAPS_IN_16_BITS 16 /* each adds a rounding error */
#define MAX_WINDOWS 4
#define WINDOW_BYTES 16
#define WINDOW_LANES 8

G_DEFINE_ENUM_TYPE (GstCLInterpolation, gst_cl_interpolation,
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_NEAREST, "nearest"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_LINEAR, "linear"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_CUBIC, "cubic"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_AREA, "area"))

static gint
knob (const gchar *name, gint value) // KNOB
{
  return g_getenv (name) ? atoi (g_getenv (name)) : value;
}

/* These two are as in the kernel. */
typedef struct {
  gint32 step, start, unit;
  gint32 taps;
} Axis;

typedef struct {
  Axis across, down;
} Scaling;

/* @from and @to are sizes of the picture. A sample lies at @site of the @scale pixels it spans. */
static Axis
scale_axis (gint from, gint to, gint scale, gfloat site, GstCLInterpolation interpolation)
{
  gint centre = (gint) (QUARTERS * (site + 0.5) / scale);
  Axis axis = { QUARTERS * from, centre * (from - to), QUARTERS * to, 1 << interpolation };

  if (interpolation == GST_CL_INTERPOLATION_NEAREST) {
    axis.start = 0;
  } else if (interpolation == GST_CL_INTERPOLATION_CUBIC) {
    axis.start -= axis.unit;
  } else if (interpolation == GST_CL_INTERPOLATION_AREA) {
    axis.start -= QUARTERS / 2 * (from - to);

    /* Boxes start only at multiples of this within a pixel. */
    gint grain = gst_util_greatest_common_divisor (
        gst_util_greatest_common_divisor (axis.step, axis.unit), axis.start);

    axis.taps = gst_cl_cover (axis.unit - grain + axis.step, axis.unit);
  }
  return axis;
}

static Scaling
scale_plane (const GstCLFormat *from, const GstCLFormat *to, const GstCLPlane *plane,
    GstCLInterpolation interpolation)
{
  return (Scaling){
    scale_axis (from->width, to->width, plane->x_scale, plane->x_site, interpolation),
    scale_axis (from->height, to->height, plane->y_scale, plane->y_site, interpolation),
  };
}

/* The windows that it takes to cover what neighbouring lanes read, or 0 if windows will not do. */
static gint
count_windows (const GstCLImage *source, Axis across)
{
  gint windows = 1;

  for (gint i = 0; i < source->n_planes; i++) {
    gint channels = source->planes[i].channels;
    gint apart = channels == 3 ? 3 : WINDOW_LANES / channels - 1;

    while (
        windows * WINDOW_BYTES < (gst_cl_cover (apart * across.step, across.unit) + 1) * channels)
      windows *= 2;
  }
  for (gint i = 0; i < source->n_planes; i++) {
    if (gst_cl_plane_get_row_size (&source->planes[i]) < windows * WINDOW_BYTES)
      return 0;
  }
  return windows <= MAX_WINDOWS ? windows : 0;
}

void
gst_cl_resize_image (GstCLJob *job, const GstCLImage *source, const GstCLImage *target,
    GstCLInterpolation interpolation)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  Scaling first = scale_plane (&source->format, &target->format, source->planes, interpolation);
  Scaling chroma = scale_plane (
      &source->format, &target->format, gst_cl_image_get_last_plane (source), interpolation);
  gint taps = MAX (first.across.taps, chroma.across.taps);
  gint spans = device->gpu_shapes ? 1 : knob ("R_SPANS", 64);
  gint rows = knob ("R_ROWS", device->gpu_shapes ? 4 : 64);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/resize.cl", "resize");
  gint lanes = gst_cl_kernel_set_lanes (kernel, 4, 2 * WINDOW_LANES);

  /* A large box is work enough for one work-item. */
  if (device->gpu_shapes && taps > MAX_KEPT_TAPS)
    rows = 1;
  if (MAX (taps, first.down.taps) > MAX_TAPS_IN_16_BITS)
    gst_cl_kernel_define (kernel, "FLOAT_LEVELS", 1);
  gst_cl_kernel_define (kernel, "METHOD", (gint) interpolation);
  gst_cl_kernel_define (kernel, "TAPS", taps <= MAX_KEPT_TAPS ? taps : 0);
  gst_cl_kernel_define (kernel, "SPANS", spans);
  gst_cl_kernel_define (
      kernel, "WINDOWS", device->native_vectors ? count_windows (source, first.across) : 0);
  gst_cl_kernel_add_planes (kernel, source, target);
  gst_cl_kernel_add_value (kernel, &first, sizeof first);
  gst_cl_kernel_add_value (kernel, &chroma, sizeof chroma);
  gst_cl_kernel_add_int (kernel, rows);
  if (device->gpu_shapes)
    gst_cl_kernel_set_group (kernel, 32, 4);

  /* A row of two-channel chroma is a byte longer than an odd one of luma, but has no more spans. */
  gst_cl_kernel_run (kernel,
      gst_cl_cover (gst_cl_plane_get_row_size (target->planes), spans * lanes),
      gst_cl_cover (target->planes[0].height, rows));
}

static GstCLImage
on_its_own (const GstCLPlane *plane)
{
  GstCLImage image = { { plane->width, plane->height }, 1, { *plane } };

  image.planes[0].x_scale = image.planes[0].y_scale = 1;
  image.planes[0].x_site = image.planes[0].y_site = 0;
  return image;
}

void
gst_cl_resize_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target,
    GstCLInterpolation interpolation)
{
  GstCLImage from = on_its_own (source), to = on_its_own (target);

  gst_cl_resize_image (job, &from, &to, interpolation);
}
