/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclconvert.h"

#include <math.h>

#include "gstclcolor.h"
#include "gstclformat-private.h"
#include "gstcljob-private.h"

#define NEGLIGIBLE 1e-9
#define REORDERED_BAND 65536 /* pixels for each work-item */

static cl_int
enqueue_copy (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const GstCLPlane *source = data, *target = source + 1;

  return clEnqueueCopyBuffer (queue, gst_cl_storage_get_handle (source->storage),
      gst_cl_storage_get_handle (target->storage), source->offset, target->offset,
      (gsize) source->stride * source->height, n_after, after, event);
}

static GstCLPlane
view_as_bytes (const GstCLPlane *plane)
{
  return (GstCLPlane){ plane->storage, plane->offset, plane->stride,
    gst_cl_plane_get_row_size (plane), plane->height, 1, GST_CL_U8 };
}

/* Padded rows take a kernel. NVIDIA's clEnqueueCopyBufferRect refuses some that lie within their
 * buffer, such as a borrowed frame's. */
void
gst_cl_copy_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target)
{
  const GstCLUse uses[] = { { source->storage, FALSE }, { target->storage, TRUE } };
  const GstCLPlane planes[] = { view_as_bytes (source), view_as_bytes (target) };

  if (source->stride == planes[0].width && target->stride == planes[0].width) {
    gst_cl_job_enqueue (
        job, &(GstCLCommand){ "clEnqueueCopyBuffer", "copy", uses, 2, enqueue_copy, planes });
    return;
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "copy.cl", "copy");
  gst_cl_kernel_add_input (kernel, &planes[0]);
  gst_cl_kernel_add_output (kernel, &planes[1]);
  gst_cl_kernel_run_spans (kernel, &planes[0]);
}

/* As Layout in kernels/convert.cl. */
typedef struct {
  gint depth;
  gint record_size[GST_CL_MAX_PLANES];
  gint plane[4], offset[4];
  gint halved[2], centred[2];
  gint chroma_zero;
} Layout;

static Layout
get_layout (const GstCLFormat *format)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format->video);
  Layout layout = { (gint) info->depth[0], .plane = { -1, -1, -1, -1 },
    .halved = { (gint) info->w_sub[1], (gint) info->h_sub[1] },
    .centred = { gst_cl_format_is_centred (format, FALSE),
        gst_cl_format_is_centred (format, TRUE) },
    .chroma_zero = gst_cl_format_is_yuv (format) ? 1 << (info->depth[0] - 1) : 0 };

  for (guint c = 0; c < info->n_components; c++) {
    layout.plane[c] = (gint) info->plane[c];
    /* GStreamer gives the offset of V in P010 as 1, in samples. */
    layout.offset[c] = (gint) info->poffset[c] * (info->bits > 8 ? 2 : 1);
    layout.record_size[info->plane[c]] = 2 * info->pixel_stride[c] >> info->w_sub[c];
  }
  return layout;
}

/* The kernel takes samples at their own depth, and chroma about its zero. */
static void
add_matrix (
    GstCLKernel *kernel, const GstCLColorMatrix *matrix, const Layout *in, const Layout *out)
{
  gint terms[3] = { 0 }, copies = 0;

  for (gint i = 0; i < 3; i++) {
    const gdouble *m = matrix->m[i];
    gdouble offset = ldexp (m[3], out->depth - 8);
    cl_float4 row;

    for (gint c = 0; c < 3; c++) {
      gdouble coefficient = ldexp (m[c], out->depth - in->depth);

      terms[i] |= (fabs (coefficient) > NEGLIGIBLE) << c;
      offset += c ? coefficient * in->chroma_zero : 0;
      row.s[c] = (cl_float) coefficient;
    }
    row.s[3] = (cl_float) offset;
    for (gint c = 0; c < 3; c++)
      copies |= (terms[i] == 1 << c && in->depth == out->depth && fabs (m[c] - 1) < NEGLIGIBLE &&
                    fabs (m[3]) < NEGLIGIBLE)
          << i;
    gst_cl_kernel_add_value (kernel, &row, sizeof row);
  }
  gst_cl_kernel_define_list (kernel, "TERMS", terms, 3);
  gst_cl_kernel_define (kernel, "COPIES", copies);
}

/* Does the conversion if it is from grey or RGB to RGB, with every level staying as it is. */
static gboolean
reorder (GstCLJob *job, const GstCLImage *source, const GstCLImage *target)
{
  const GstCLFormat *from = &source->format, *to = &target->format;
  gboolean grey = from->video == GST_VIDEO_FORMAT_GRAY8;
  Layout in = get_layout (from), out = get_layout (to);
  gint order[4] = { -1, -1, -1, -1 };

  if (!(grey || gst_cl_format_is_rgb (from)) || !gst_cl_format_is_rgb (to) ||
      gst_cl_format_is_limited (from) != gst_cl_format_is_limited (to))
    return FALSE;
  for (gint c = 0; c < 4; c++) {
    if (out.plane[c] == 0 && (c != GST_VIDEO_COMP_A || in.plane[c] == 0))
      order[out.offset[c]] = grey ? 0 : in.offset[c];
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "reorder.cl", "reorder");
  gst_cl_kernel_define (kernel, "SOURCE_SIZE", source->planes[0].channels);
  gst_cl_kernel_define (kernel, "TARGET_SIZE", target->planes[0].channels);
  gst_cl_kernel_define_list (kernel, "ORDER", order, 4);
  gst_cl_kernel_add_input (kernel, &source->planes[0]);
  gst_cl_kernel_add_output (kernel, &target->planes[0]);
  gst_cl_kernel_set_tile (kernel, 1, gst_cl_cover (REORDERED_BAND, from->width));
  gst_cl_kernel_run_cells (kernel, 1, from->height);
  return TRUE;
}

void
gst_cl_convert (GstCLJob *job, const GstCLImage *source, const GstCLImage *target)
{
  const GstCLFormat *from = &source->format, *to = &target->format;
  const GstCLDevice *device = job->context->device;

  if (job->error)
    return;
  if (gst_cl_format_is_equal (from, to)) {
    for (gint i = 0; i < source->n_planes; i++)
      gst_cl_copy_plane (job, &source->planes[i], &target->planes[i]);
    return;
  }
  if (gst_cl_format_is_matrix (from) || gst_cl_format_is_matrix (to) || from->width != to->width ||
      from->height != to->height) {
    gst_cl_job_fail (job, "Only pictures of one size can be converted into each other");
    return;
  }
  if (!device->gpu_shapes && reorder (job, source, target))
    return;

  /* A GPU stores best up to 16 bytes at a time. Work on chroma is worth sharing among more. */
  gboolean only_stores =
      !gst_cl_format_is_yuv (from) && !gst_cl_format_is_yuv (to) && target->planes[0].channels == 4;
  GstCLKernel *kernel = gst_cl_kernel_new (job, "convert.cl", "convert");
  gint lanes = gst_cl_kernel_set_lanes (kernel, only_stores ? 2 : 4,
      !device->native_vectors          ? 4
          : device->vector_words >= 16 ? 32
                                       : 16);
  gint pairs = gst_cl_cover (from->width, 2), rows = gst_cl_cover (from->height, 2);
  GstCLColorMatrix matrix = gst_cl_color_matrix (from, to);
  Layout in = get_layout (from), out = get_layout (to);

  gst_cl_kernel_define_list (kernel, "INPUT_LAYOUT", (gint *) &in, sizeof in / sizeof (gint));
  gst_cl_kernel_define_list (kernel, "OUTPUT_LAYOUT", (gint *) &out, sizeof out / sizeof (gint));
  gst_cl_kernel_define (kernel, "OPENCV_GREY",
      gst_cl_format_is_rgb (from) && to->video == GST_VIDEO_FORMAT_GRAY8 &&
          !gst_cl_format_is_limited (from) && !gst_cl_format_is_limited (to));
  if (in.depth > 8 || out.depth > 8)
    gst_cl_kernel_define (kernel, "FLOAT_LEVELS", 1);

  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    gst_cl_kernel_add_input_beside (
        kernel, i < source->n_planes ? &source->planes[i] : NULL, source->planes);
  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    gst_cl_kernel_add_output_beside (
        kernel, i < target->n_planes ? &target->planes[i] : NULL, target->planes);
  add_matrix (kernel, &matrix, &in, &out);
  gst_cl_kernel_add_int (kernel, pairs);
  gst_cl_kernel_add_int (kernel, rows);
  if (device->gpu_shapes)
    gst_cl_kernel_set_group (kernel, 32, 4);
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (pairs, lanes), rows);
}

/* Views of a job's images in other formats */

const GstCLImage *
gst_cl_job_image_as (GstCLJob *job, const GstCLImage *image, const GstCLFormat *format)
{
  if (gst_cl_format_is_equal (&image->format, format))
    return image;

  const GstCLImage *converted = gst_cl_job_scratch_image (job, format);
  gst_cl_convert (job, image, converted);
  return converted;
}

const GstCLPlane *
gst_cl_job_luma (GstCLJob *job, const GstCLImage *image)
{
  if (image->planes[0].channels == 1 && image->planes[0].type == GST_CL_U8)
    return &image->planes[0];

  GstCLFormat grey = gst_cl_format_with_video (&image->format, GST_VIDEO_FORMAT_GRAY8);
  grey.colorimetry.range = image->format.colorimetry.range;
  return &gst_cl_job_image_as (job, image, &grey)->planes[0];
}

static GstCLFormat
get_planar (const GstCLFormat *format)
{
  return format->video == GST_VIDEO_FORMAT_YUY2 || format->video == GST_VIDEO_FORMAT_UYVY
      ? gst_cl_format_with_video (format, GST_VIDEO_FORMAT_Y42B)
      : *format;
}

const GstCLImage *
gst_cl_job_planar (GstCLJob *job, const GstCLImage *image)
{
  GstCLFormat planar = get_planar (&image->format);

  return gst_cl_job_image_as (job, image, &planar);
}

const GstCLImage *
gst_cl_job_planar_output (GstCLJob *job)
{
  GstCLFormat planar = get_planar (&job->output_format);

  return gst_cl_job_output_as (job, &planar);
}

void
gst_cl_job_for_each_plane (GstCLJob *job, GstCLPlaneFunc func)
{
  const GstCLImage *source = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstCLImage *target = gst_cl_job_planar_output (job);

  for (gint i = 0; i < MIN (source->n_planes, target->n_planes); i++)
    func (job, &source->planes[i], &target->planes[i]);
}
