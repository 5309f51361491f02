/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The buffer that goes out: a new one, or the first input. */
#include "gstclconvert.h"
#include "gstcljob-private.h"
#include "gstclkernel.h"
#include "gstclmeta-private.h"

/* The work-items of a GPU that share a row of a region. */
#define GPU_SHARERS 128

const GstCLFormat *
gst_cl_job_get_output_format (GstCLJob *job)
{
  return &job->output_format;
}

static gboolean
has_padding (const GstCLImage *image, gsize size)
{
  for (gint i = 0; i < image->n_planes; i++)
    size -= (gsize) gst_cl_plane_get_row_size (&image->planes[i]) * image->planes[i].height;
  return size > 0;
}

static const GstCLImage *
allocate (GstCLJob *job)
{
  gsize size = job->plain_output.layout.size;

  if (job->output.image.n_planes)
    return &job->output.image;

  /* Meta that the element has added to an output that was still the input is kept. */
  g_autoptr (GstBuffer) earlier = g_steal_pointer (&job->output.buffer);
  job->output.buffer = gst_buffer_new_allocate (job->allocator, size, NULL);
  if (earlier)
    gst_cl_meta_copy (job->output.buffer, earlier,
        &(GstCLMetaChange){ &job->output_format, &job->output_format });
  job->output.has_meta = earlier != NULL;

  GstCLStorage *storage =
      gst_cl_memory_get_storage (gst_buffer_peek_memory (job->output.buffer, 0), job->context);
  gboolean fresh = !gst_cl_storage_get_handle (storage);

  job->output.image = job->plain_output.image;
  for (gint i = 0; i < job->output.image.n_planes; i++)
    job->output.image.planes[i].storage = storage;
  if (!job->error)
    gst_cl_storage_acquire (storage, job->stream, TRUE, &job->error);

  /* No kernel writes the padding, which would otherwise carry old device memory into files. */
  if (fresh && has_padding (&job->output.image, size))
    gst_cl_job_fill (job, storage, 0, 0, size);
  return &job->output.image;
}

static gboolean
may_pass_input (GstCLJob *job)
{
  return job->any_layout || gst_cl_input_has_default_layout (&job->inputs[0]);
}

static void
copy_image (GstCLJob *job, const GstCLImage *source, const GstCLImage *target)
{
  for (gint i = 0; i < source->n_planes; i++)
    gst_cl_copy_plane (job, &source->planes[i], &target->planes[i]);
}

/* Colorimetry may differ, since downstream can fill in what upstream left out. */
static gboolean
is_like_input (GstCLJob *job)
{
  const GstCLFormat *input = &job->inputs[0].format;
  GstCLFormat output = job->output_format;

  output.colorimetry = input->colorimetry;
  output.chroma_site = input->chroma_site;
  return gst_cl_format_is_equal (input, &output);
}

static const GstCLImage *
get_canvas (GstCLJob *job)
{
  GstCLInput *input = &job->inputs[0];

  gst_cl_job_spoil_recording (job);
  if (job->output.image.n_planes)
    return &job->output.image;

  const GstCLImage *source = gst_cl_job_input (job);
  if (!is_like_input (job)) {
    gst_cl_convert (job, source, allocate (job));
  } else if (input->loan || !may_pass_input (job) || !gst_buffer_is_writable (input->buffer) ||
      !gst_cl_job_view_input (job, input, TRUE, &job->output.image)) {
    copy_image (job, source, allocate (job));
    gst_cl_context_count (
        job->context, GST_CL_COUNT_COPIES, gst_buffer_get_size (job->output.buffer));
  }
  return &job->output.image;
}

static gboolean
wants_regions (GstCLJob *job)
{
  return job->settings->roi_type && *job->settings->roi_type;
}

const GstCLImage *
gst_cl_job_output (GstCLJob *job)
{
  if (!wants_regions (job))
    return allocate (job);
  if (!job->output.whole)
    job->output.whole = gst_cl_job_scratch_image (job, &job->output_format);
  return job->output.whole;
}

const GstCLImage *
gst_cl_job_canvas (GstCLJob *job)
{
  if (!wants_regions (job))
    return get_canvas (job);
  if (!job->output.whole)
    copy_image (job, gst_cl_job_input (job), gst_cl_job_output (job));
  return job->output.whole;
}

const GstCLImage *
gst_cl_job_output_as (GstCLJob *job, const GstCLFormat *format)
{
  const GstCLImage *output = gst_cl_job_output (job);

  if (gst_cl_format_is_equal (format, &output->format))
    return output;
  if (!job->output.stand_in)
    job->output.stand_in = gst_cl_job_scratch_image (job, format);
  return job->output.stand_in;
}

/* Regions */

static gboolean
next_region (GstCLJob *job, gpointer *state, GstVideoRectangle *box)
{
  GQuark type = g_quark_try_string (job->settings->roi_type);
  const GstCLFormat *format = &job->inputs[0].format;
  const GstVideoRegionOfInterestMeta *roi;

  while ((roi = (gpointer) gst_buffer_iterate_meta_filtered (
              job->inputs[0].buffer, state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    *box = gst_cl_roi_get_box (roi);
    box->w = MIN (box->w, format->width - box->x);
    box->h = MIN (box->h, format->height - box->y);
    if (type && roi->roi_type == type && box->w > 0 && box->h > 0)
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_cl_job_has_regions (GstCLJob *job)
{
  GstVideoRectangle box;
  gpointer state = NULL;

  if (!wants_regions (job))
    return TRUE;
  gst_cl_job_spoil_recording (job);
  if (!is_like_input (job))
    gst_cl_job_fail (job, "roi-type needs an output of the input's size and format");
  return next_region (job, &state, &box);
}

GstVideoRectangle
gst_cl_job_get_wanted_area (GstCLJob *job)
{
  gint left = G_MAXINT, top = G_MAXINT, right = 0, bottom = 0;
  GstVideoRectangle box;
  gpointer state = NULL;

  while (wants_regions (job) && next_region (job, &state, &box)) {
    left = MIN (left, box.x);
    top = MIN (top, box.y);
    right = MAX (right, box.x + box.w);
    bottom = MAX (bottom, box.y + box.h);
  }
  if (right == 0)
    return (GstVideoRectangle){ 0, 0, job->output_format.width, job->output_format.height };
  return (GstVideoRectangle){ left, top, right - left, bottom - top };
}

/* Chroma that a region shares with its neighbours belongs to the region. */
static GstCLPlane
crop_to_region (const GstCLPlane *plane, const GstVideoRectangle *box)
{
  gint x = box->x / plane->x_scale, y = box->y / plane->y_scale;

  return gst_cl_plane_crop (plane, x, y, gst_cl_cover (box->x + box->w, plane->x_scale) - x,
      gst_cl_cover (box->y + box->h, plane->y_scale) - y);
}

/* As in kernels/paste.cl. */
typedef struct {
  gint32 source, target, size, rows;
} Region;

static void
paste_plane (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target)
{
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (Region));
  GstVideoRectangle box;
  gpointer state = NULL;
  gint tallest = 0;

  while (next_region (job, &state, &box)) {
    GstCLPlane from = crop_to_region (source, &box), to = crop_to_region (target, &box);
    Region region = { from.offset, to.offset, gst_cl_plane_get_row_size (&to), to.height };

    g_array_append_val (regions, region);
    tallest = MAX (tallest, to.height);
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "paste.cl", "paste");
  gint sharers = job->context->device->gpu_shapes ? GPU_SHARERS : 1;

  gst_cl_kernel_define (kernel, "SHARERS", sharers);
  gst_cl_kernel_add_read (kernel, source->storage);
  gst_cl_kernel_add_int (kernel, source->stride);
  gst_cl_kernel_add_write (kernel, target->storage);
  gst_cl_kernel_add_int (kernel, target->stride);
  gst_cl_kernel_add_table (kernel, regions->data, regions->len * sizeof (Region));
  gst_cl_kernel_add_int (kernel, (gint) regions->len);
  gst_cl_kernel_add_int (kernel, tallest);
  gst_cl_kernel_set_group (kernel, sharers, 1);
  gst_cl_kernel_run_cells (kernel, (gint) regions->len * sharers, tallest);
}

static void
paste_regions (GstCLJob *job, const GstCLImage *whole)
{
  const GstCLImage *canvas = get_canvas (job);

  for (gint i = 0; i < whole->n_planes; i++)
    paste_plane (job, &whole->planes[i], &canvas->planes[i]);
}

/* Meta */

void
gst_cl_job_move_meta (GstCLJob *job, GstCLMoveFunc func, gconstpointer data, gsize size)
{
  job->move = func;
  job->move_data = gst_cl_job_keep (job, data, size);
}

static gboolean
is_passing_input (GstCLJob *job)
{
  return !job->output.image.n_planes;
}

GstBuffer *
gst_cl_job_get_output_buffer (GstCLJob *job)
{
  GstCLInput *input = &job->inputs[0];

  gst_cl_job_spoil_recording (job);
  if (!job->output.buffer && gst_buffer_is_writable (input->buffer))
    return input->buffer;
  if (!job->output.buffer) {
    job->output.buffer = gst_buffer_copy (input->buffer);
    job->output.has_meta = TRUE;
  }
  if (!job->output.has_meta)
    gst_cl_meta_copy (job->output.buffer, input->buffer,
        &(GstCLMetaChange){ &input->format, &job->output_format, job->move, job->move_data });
  job->output.has_meta = TRUE;
  return job->output.buffer;
}

void
gst_cl_job_finish_output (GstCLJob *job)
{
  if (job->output.stand_in)
    gst_cl_convert (job, job->output.stand_in, gst_cl_job_output (job));
  if (job->output.whole)
    paste_regions (job, job->output.whole);
  if (!job->error && is_passing_input (job) && !(is_like_input (job) && may_pass_input (job)))
    get_canvas (job);
}

GstBuffer *
gst_cl_job_take_output (GstCLJob *job)
{
  return gst_buffer_ref (
      job->output.buffer ? gst_cl_job_get_output_buffer (job) : job->inputs[0].buffer);
}

void
gst_cl_job_publish_output (GstCLJob *job)
{
  const GstCLPlane *planes = job->output.image.planes;

  for (gint i = 0; i < job->output.image.n_planes && !job->error; i++) {
    if (i == 0 || planes[i].storage != planes[i - 1].storage)
      gst_cl_storage_publish (planes[i].storage, job, &job->error);
  }
  gst_clear_buffer (&job->output.buffer);
  memset (&job->output, 0, sizeof job->output);
}
