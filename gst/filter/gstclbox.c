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

/* Up to these sizes, adding each value is faster than running sums. */
#define MAX_DIRECT_ON_CPU 9
#define MAX_DIRECT_ON_GPU 13

/* On a GPU: see box-blocks.h. */
#define QUAD 4
#define RUN 8
#define STRIP 16
#define STRIPS 8

typedef struct {
  gint kernel_width, kernel_height;
  gboolean normalize;
  GstCLBorder border;
} Settings;

/* For each plane: the result is the window's sum times the scale, plus the channel's delta. */
typedef struct {
  cl_int4 widths, heights;
  cl_float4 scales;
  cl_float16 deltas;
} Boxes;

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
make_even_taps (GstCLTaps *taps, gint size, gdouble weight)
{
  taps->size = size;
  for (gint i = 0; i < size; i++)
    taps->weights[i] = weight;
}

static void
add_directly (GstCLJob *job, const GstCLPlanes *planes, const Boxes *boxes, gboolean smooth)
{
  GstCLSeparable filters[GST_CL_MAX_PLANES];

  for (gint i = 0; i < planes->n_planes; i++) {
    gint width = boxes->widths.s[i], height = boxes->heights.s[i];

    make_even_taps (&filters[i].across, width, smooth ? 1.0 / width : boxes->scales.s[i]);
    make_even_taps (&filters[i].down, height, smooth ? 1.0 / height : 1);
    memcpy (filters[i].deltas, &boxes->deltas.s[4 * i], sizeof filters[i].deltas);
  }
  (smooth ? gst_cl_smooth : gst_cl_separable) (job, planes, filters);
}

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *name, const GstCLPlanes *planes, const Boxes *boxes)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "filter/box.cl", name);

  gst_cl_kernel_define (kernel, "FLOAT_TARGET", planes->targets[0].type == GST_CL_F32);
  gst_cl_kernel_define (kernel, "STRIP", STRIP);
  gst_cl_kernel_add_value (kernel, &boxes->heights, sizeof boxes->heights);
  return kernel;
}

/* The sums of columns, without a storage. The planes lie below one another, from the rows @starts
 * on. */
static GstCLPlane
describe_sums (const GstCLPlanes *planes, cl_int4 *starts)
{
  gint width = GST_ROUND_UP_8 (gst_cl_planes_get_row_length (planes));

  for (gint i = 0; i < planes->n_planes; i++)
    starts->s[i + 1] = starts->s[i] + gst_cl_cover (planes->sources[i].height, QUAD);
  return (GstCLPlane){ NULL, 0, width * QUAD * (gint) sizeof (guint16), width,
    starts->s[planes->n_planes], QUAD, GST_CL_U16 };
}

static const GstCLPlane *
sum_columns (GstCLJob *job, const GstCLPlanes *planes, const Boxes *boxes, cl_int4 *starts)
{
  const gint spans = 32;
  gsize row_list = sizeof (cl_ulong) * (STRIPS * STRIP + MAX_SIZE + RUN);
  GstCLPlane shape = describe_sums (planes, starts);
  const GstCLPlane *sums =
      gst_cl_job_scratch_plane (job, shape.width, shape.height, shape.channels, shape.type);
  GstCLKernel *kernel = new_kernel (job, "sum_columns", planes, boxes);

  gst_cl_kernel_add_output (kernel, sums);
  gst_cl_kernel_add_value (kernel, starts, sizeof *starts);
  gst_cl_kernel_set_group (kernel, spans, STRIPS);
  gst_cl_run_tiles (job, kernel, planes,
      (GstCLTiling){ 4 * spans, STRIPS * STRIP, sizeof (cl_uint4) * STRIPS * spans + row_list });
  return sums;
}

static GstCLTiling
choose_tiling (GstCLJob *job, const GstCLPlanes *planes, gint width)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gint reach = (width + RUN) * gst_cl_planes_get_channels (planes);

  if (!device->gpu_shapes) {
    gint length = GST_ROUND_UP_16 (gst_cl_planes_get_row_length (planes));
    gint rows = gst_cl_cover (planes->targets[0].height, 3 * (gint) device->compute_units);

    /* A row of sums, with the margins of box-rows.h. */
    return (GstCLTiling){ length, MAX (rows, 16), sizeof (guint16) * (length + 3 * reach + 64) };
  }

  const gint columns = 960; /* whole runs of any number of channels */
  gsize each_run = sizeof (cl_int4) + sizeof (cl_ushort4) * (RUN + 1);
  gsize results = (gsize) QUAD * columns * gst_cl_type_get_size (planes->targets[0].type);
  return (GstCLTiling){ columns, QUAD, each_run * gst_cl_cover (columns + reach, RUN) + results };
}

static void
run_sums (GstCLJob *job, const GstCLPlanes *planes, const Boxes *boxes)
{
  gboolean gpu = gst_cl_job_get_device (job)->gpu_shapes;
  cl_int4 starts = { 0 };
  const GstCLPlane *sums = gpu ? sum_columns (job, planes, boxes, &starts) : &planes->sources[0];
  GstCLKernel *kernel = new_kernel (job, "box", planes, boxes);

  gst_cl_kernel_add_input (kernel, sums);
  gst_cl_kernel_add_value (kernel, &starts, sizeof starts);
  gst_cl_kernel_add_value (kernel, &boxes->widths, sizeof boxes->widths);
  gst_cl_kernel_add_value (kernel, &boxes->scales, sizeof boxes->scales);
  gst_cl_kernel_add_value (kernel, &boxes->deltas, sizeof boxes->deltas);
  gst_cl_kernel_set_group (kernel, gpu ? 128 : 1, 1);
  gst_cl_run_tiles (job, kernel, planes, choose_tiling (job, planes, boxes->widths.s[0]));
}

static gboolean
is_direct (GstCLJob *job, const GstCLPlanes *planes, gint size, gboolean smooth)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);

  if (!device->gpu_shapes)
    return smooth && size <= MAX_DIRECT_ON_CPU;

  /* The sums of the very largest frames would not fit in a buffer. */
  GstCLPlane sums = describe_sums (planes, &(cl_int4){ 0 });

  return size <= MAX_DIRECT_ON_GPU ||
      (gsize) sums.stride * sums.height > MIN (G_MAXINT, device->max_allocation);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLPlanes planes = gst_cl_planes_of_job (job, settings->border);
  gint width = settings->kernel_width, height = settings->kernel_height;
  gdouble gain = settings->normalize ? 1 : width * height;
  Boxes boxes = { 0 };

  gst_cl_planes_narrow (&planes, job, MAX (width, height) / 2);
  for (gint i = 0; i < planes.n_planes; i++) {
    boxes.widths.s[i] = subsample (width, planes.sources[i].x_scale);
    boxes.heights.s[i] = subsample (height, planes.sources[i].y_scale);
    boxes.scales.s[i] = (gfloat) (gain / (boxes.widths.s[i] * boxes.heights.s[i]));
    gst_cl_job_get_deltas (job, i, gain, 0, &boxes.deltas.s[4 * i]);
  }

  gboolean smooth = settings->normalize && width * height % 2 == 1;

  if (is_direct (job, &planes, MAX (width, height), smooth))
    add_directly (job, &planes, &boxes, smooth);
  else
    run_sums (job, &planes, &boxes);
}

const GstCLElementInfo gst_cl_box = {
  .name = "clbox",
  .title = "Box filter",
  .klass = "Filter/Effect/Video",
  .description = "Averages or sums a picture over a rectangle",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .flags = GST_CL_REGIONS | GST_CL_MAY_GIVE_MATRIX | GST_CL_REPEATS,
  .run = run,
};
