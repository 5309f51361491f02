/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclresize.h"

#include "gstclplanes.h"

/* Positions count in these parts of a pixel, which is fine enough for every chroma siting. */
#define QUARTERS 4

#define MAX_KEPT_TAPS 4
#define MAX_TAPS_IN_16_BITS 16 /* each adds a rounding error */

/* With native vectors: see kernels/ops/resize-lines.h. */
#define SPAN_LANES 32
#define MAX_SPANS 64
#define MAX_STRIDE 4
#define USUAL_LINE 16384
#define BANDS_PER_CORE 4
#define MIN_BAND_ROWS 32 /* to be worth planning the spans for */

G_DEFINE_ENUM_TYPE (GstCLInterpolation, gst_cl_interpolation,
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_NEAREST, "nearest"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_LINEAR, "linear"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_CUBIC, "cubic"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_AREA, "area"))

/* These two are as in the kernel. */
typedef struct {
  gint32 step, start, unit;
  gint32 taps;
  gfloat per_step, per_unit;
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

  axis.per_step = 1 / (gfloat) axis.step;
  axis.per_unit = 1 / (gfloat) axis.unit;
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

/* An upper bound on the source values that @spans spans of any plane are made from. */
static gint
measure_line (const GstCLImage *target, Axis across, gint spans)
{
  gint longest = 0;

  for (const GstCLPlane *plane = target->planes; plane < target->planes + target->n_planes;
       plane++) {
    gint64 apart = MIN (spans * SPAN_LANES / plane->channels + 1, plane->width - 1);
    gint pixels = (gint) (apart * across.step / across.unit) + across.taps + MAX_KEPT_TAPS + 2;

    longest = MAX (longest, pixels * plane->channels);
  }
  return longest;
}

static void
run_lines (GstCLJob *job, GstCLKernel *kernel, const GstCLImage *target, Axis across)
{
  gint stride = gst_cl_cover (across.step, across.unit), spans = MAX_SPANS, line = USUAL_LINE;
  gint bands = BANDS_PER_CORE * (gint) gst_cl_job_get_device (job)->compute_units;

  while (spans > 1 && measure_line (target, across, spans) > line)
    spans /= 2;
  while (measure_line (target, across, spans) > line)
    line *= 2;
  gst_cl_kernel_define (kernel, "SPANS", MAX_SPANS);
  gst_cl_kernel_define (kernel, "LINE", line);
  gst_cl_kernel_define (kernel, "STRIDE", stride <= MAX_STRIDE ? stride : 0);
  gst_cl_kernel_add_int (kernel, spans);

  /* A row of two-channel chroma is a byte longer than an odd one of luma, but has no more spans. */
  gst_cl_kernel_run (kernel,
      gst_cl_cover (gst_cl_plane_get_row_size (target->planes), spans * SPAN_LANES),
      MIN (bands, gst_cl_cover (target->format.height, MIN_BAND_ROWS)));
}

static void
run_pixels (GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target, gint taps)
{
  gboolean large = taps > MAX_KEPT_TAPS;
  gint rows = large ? 1 : taps > 2 ? 2 : 4;

  gst_cl_kernel_define (kernel, "ROWS", rows);
  gst_cl_kernel_add_int (kernel, 0);
  if (gst_cl_job_get_device (job)->gpu_shapes)
    gst_cl_kernel_set_group (kernel, 32, 4);
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (target->width, large ? 1 : 4 / target->channels),
      gst_cl_cover (target->height, rows));
}

void
gst_cl_resize_image (GstCLJob *job, const GstCLImage *source, const GstCLImage *target,
    GstCLInterpolation interpolation)
{
  gboolean native = gst_cl_job_get_device (job)->native_vectors;
  Scaling first = scale_plane (&source->format, &target->format, source->planes, interpolation);
  Scaling chroma = scale_plane (
      &source->format, &target->format, gst_cl_image_get_last_plane (source), interpolation);
  Axis across = first.across.taps > chroma.across.taps ? first.across : chroma.across;
  gint most_taps = MAX (across.taps, MAX (first.down.taps, chroma.down.taps));
  gint taps = native ? across.taps : most_taps; /* lines take any number of rows */
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/resize.cl", "resize");

  gst_cl_kernel_set_lanes (kernel, 1, native ? SPAN_LANES : 1);
  if (native && most_taps > MAX_TAPS_IN_16_BITS)
    gst_cl_kernel_define (kernel, "FLOAT_LEVELS", 1);
  gst_cl_kernel_define (kernel, "METHOD", (gint) interpolation);
  gst_cl_kernel_define (kernel, "TAPS", MIN (taps, MAX_KEPT_TAPS));
  gst_cl_kernel_define (kernel, "LARGE_BOXES", taps > MAX_KEPT_TAPS);
  gst_cl_kernel_add_planes (kernel, source, target);
  gst_cl_kernel_add_value (kernel, &first, sizeof first);
  gst_cl_kernel_add_value (kernel, &chroma, sizeof chroma);
  if (native)
    run_lines (job, kernel, target, across);
  else
    run_pixels (job, kernel, target->planes, taps);
}
