/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clbox
 *
 * Averages over a rectangle of up to 255x255, as OpenCV's boxFilter, at a cost that hardly depends
 * on its size. Subsampled chroma gets a smaller rectangle, that covers as much of the picture.
 *
 * With normalize=false it gives sums. A picture clips them, as clconvolve does; ask for
 * application/x-cl-matrix downstream to get them exactly.
 *
 * gst-launch-1.0 v4l2src ! clbox kernel-width=31 kernel-height=31 ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclseparable.h>

#include "gstclchannels.h"

#define MAX_SIZE 255
#define MAX_DIRECT_SIZE 7 /* up to here, adding each value is faster than running sums */
#define GPU_WORKSPACE_SUMS 8192
#define GPU_SEGMENT 33 /* odd, to keep clear of bank conflicts */
#define MIN_BLOCKED_HEIGHT 64 /* from here, sums of blocks of rows are worth their launch */

typedef struct {
  gint kernel_width, kernel_height;
  gboolean normalize;
  GstCLBorder border;
} Settings;

/* For each plane. */
typedef struct {
  cl_int4 widths, heights;
} Sizes;

static const GstCLProperty properties[] = {
  GST_CL_INT (Settings, kernel_width, "Width of the window", 1, MAX_SIZE, 3),
  GST_CL_INT (Settings, kernel_height, "Height of the window", 1, MAX_SIZE, 3),
  GST_CL_BOOLEAN (Settings, normalize, "Divide the sum by the window's area", TRUE),
  GST_CL_BORDER (Settings, GST_CL_BORDER_REFLECT_101),
  { NULL },
};

/* An odd size stays odd, so that the window stays centred. */
static gint
subsample (gint size, gint step)
{
  return size / MAX (step, 1) | size % 2;
}

static void
make_even_taps (GstCLTaps *taps, gint size)
{
  taps->size = size;
  for (gint i = 0; i < size; i++)
    taps->weights[i] = 1.0 / size;
}

static void
average_directly (GstCLJob *job, const GstCLPlanes *planes, const Sizes *sizes)
{
  GstCLSeparable filters[GST_CL_MAX_PLANES];

  for (gint i = 0; i < planes->n_planes; i++) {
    make_even_taps (&filters[i].across, sizes->widths.s[i]);
    make_even_taps (&filters[i].down, sizes->heights.s[i]);
  }
  gst_cl_smooth (job, planes, filters);
}

static GstCLKernel *
new_kernel (
    GstCLJob *job, const gchar *name, const GstCLPlanes *planes, const Sizes *sizes, gint rows)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/box.cl", name);

  gst_cl_kernel_define (kernel, "FLOAT_TARGET", planes->targets[0].type == GST_CL_F32);
  if (gst_cl_job_get_device (job)->gpu_shapes) {
    gst_cl_kernel_define (kernel, "ROWS", rows);
    gst_cl_kernel_define (kernel, "SEGMENT", GPU_SEGMENT);
    gst_cl_kernel_set_group (kernel, 256, 1);
  }
  gst_cl_kernel_add_value (kernel, &sizes->heights, sizeof sizes->heights);
  return kernel;
}

/* Sums each @rows rows of the sources, from the first window's top on. The planes of the result lie
 * below one another, from the rows @starts on. */
static const GstCLPlane *
sum_blocks (
    GstCLJob *job, const GstCLPlanes *planes, const Sizes *sizes, gint rows, cl_int4 *starts)
{
  GstCLPlanes blocked = *planes;

  for (gint i = 0; i < planes->n_planes; i++)
    starts->s[i + 1] =
        starts->s[i] + gst_cl_cover (planes->sources[i].height + sizes->heights.s[i], rows);

  const GstCLPlane *blocks =
      gst_cl_job_scratch_plane (job, GST_ROUND_UP_8 (gst_cl_planes_get_row_length (planes)),
          starts->s[planes->n_planes], 1, GST_CL_U16);
  for (gint i = 0; i < planes->n_planes; i++) {
    blocked.targets[i] = gst_cl_plane_crop (blocks, 0, starts->s[i],
        gst_cl_plane_get_row_size (&planes->sources[i]), starts->s[i + 1] - starts->s[i]);
  }
  gst_cl_run_tiles (job, new_kernel (job, "sum_blocks", planes, sizes, rows), &blocked,
      (GstCLTiling){ 1024, 1, 0 });
  return blocks;
}

static GstCLTiling
choose_tiling (GstCLJob *job, const GstCLPlanes *planes, gint width)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gint margin = GST_ROUND_UP_16 ((width / 2 + 1) * gst_cl_planes_get_channels (planes));

  if (!device->gpu_shapes) {
    gint length = GST_ROUND_UP_16 (gst_cl_planes_get_row_length (planes));
    gint rows = gst_cl_cover (planes->targets[0].height, 3 * (gint) device->compute_units);

    return (GstCLTiling){ length, MAX (rows, 16), sizeof (guint16) * (length + 5 * margin + 64) };
  }

  gint line = margin <= 128 ? 1024 : 2048, rows = GPU_WORKSPACE_SUMS / line;
  gint totals = line / GPU_SEGMENT + 4;
  return (GstCLTiling){ line - 2 * margin, rows, sizeof (guint32) * (line + totals) * rows };
}

static void
run_sums (GstCLJob *job, const GstCLPlanes *planes, const Sizes *sizes, gdouble gain)
{
  GstCLTiling tiling = choose_tiling (job, planes, sizes->widths.s[0]);
  gboolean blocked =
      gst_cl_job_get_device (job)->gpu_shapes && sizes->heights.s[0] >= MIN_BLOCKED_HEIGHT;
  cl_int4 starts = { 0 };
  const GstCLPlane *blocks =
      blocked ? sum_blocks (job, planes, sizes, tiling.rows, &starts) : &planes->sources[0];
  GstCLKernel *kernel = new_kernel (job, "box", planes, sizes, tiling.rows);
  cl_float4 scales = { 0 };
  cl_float16 deltas = { 0 };

  for (gint i = 0; i < planes->n_planes; i++) {
    scales.s[i] = (gfloat) (gain / (sizes->widths.s[i] * sizes->heights.s[i]));
    gst_cl_job_get_deltas (job, i, gain, 0, &deltas.s[4 * i]);
  }
  gst_cl_kernel_add_value (kernel, &sizes->widths, sizeof sizes->widths);
  gst_cl_kernel_add_value (kernel, &scales, sizeof scales);
  gst_cl_kernel_add_value (kernel, &deltas, sizeof deltas);
  gst_cl_kernel_add_int (kernel, blocked);
  gst_cl_kernel_add_input (kernel, blocks);
  gst_cl_kernel_add_value (kernel, &starts, sizeof starts);
  gst_cl_run_tiles (job, kernel, planes, tiling);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLPlanes planes = gst_cl_planes_of_job (job, settings->border);
  gint width = settings->kernel_width, height = settings->kernel_height;
  Sizes sizes = { 0 };

  for (gint i = 0; i < planes.n_planes; i++) {
    sizes.widths.s[i] = subsample (width, planes.sources[i].x_scale);
    sizes.heights.s[i] = subsample (height, planes.sources[i].y_scale);
  }
  if (settings->normalize && width * height % 2 == 1 && MAX (width, height) <= MAX_DIRECT_SIZE)
    average_directly (job, &planes, &sizes);
  else
    run_sums (job, &planes, &sizes, settings->normalize ? 1 : width * height);
}

const GstCLElementInfo gst_cl_box = {
  .name = "clbox",
  .title = "Box filter",
  .klass = "Filter/Effect/Video",
  .description = "Averages or sums a picture over a rectangle",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_MAY_GIVE_MATRIX,
  .run = run,
};
