/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a buffer gets to the device. Our own memory is used as it is. Other memory is borrowed on a
 * shared-memory device, and otherwise copied into pinned memory. */
#include "gstcljob-private.h"
#include "gstclmeta-private.h"

#define LOAN_ALIGNMENT 16

struct _GstCLLoan {
  GstVideoFrame frame; /* holds no reference, so that the buffer stays writable */
  GstCLStorage *storages[GST_CL_MAX_PLANES];
  cl_event done;
};

/* The bytes from the lowest to the highest that a plane covers, relative to its first row. */
typedef struct {
  gint64 start, end;
} Extent;

static Extent
get_extent (const GstCLPlane *plane, gint stride)
{
  gint64 last_row = (gint64) stride * (plane->height - 1);

  return (Extent){ MIN (last_row, 0), MAX (last_row, 0) + gst_cl_plane_get_row_size (plane) };
}

/* Where a buffer's planes lie: as its meta says, or else as usual. */
typedef struct {
  const GstVideoMeta *meta;
  const gsize *offset;
  const gint *stride;
} Layout;

static Layout
get_layout (const GstCLInput *input)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (input->buffer);
  const GstVideoInfo *usual = &input->plain.layout;

  return meta ? (Layout){ meta, meta->offset, meta->stride }
              : (Layout){ NULL, usual->offset, usual->stride };
}

gboolean
gst_cl_input_has_default_layout (const GstCLInput *input)
{
  const GstVideoInfo *usual = &input->plain.layout;
  Layout actual = get_layout (input);
  gboolean same = TRUE;

  for (gint i = 0; i < input->plain.image.n_planes; i++)
    same &= actual.offset[i] == usual->offset[i] && actual.stride[i] == usual->stride[i];
  return same;
}

static gboolean
check_buffer (const GstCLInput *input, const Layout *layout, GError **error)
{
  const GstVideoMeta *meta = layout->meta;
  const GstVideoInfo *usual = &input->plain.layout;
  const GstCLImage *image = &input->plain.image;
  gsize size = gst_buffer_get_size (input->buffer);
  gboolean fits = size <= G_MAXINT &&
      (meta ? meta->format == usual->finfo->format && meta->width >= (guint) usual->width &&
                  meta->height >= (guint) usual->height
            : size >= usual->size);

  for (gint i = 0; fits && i < image->n_planes; i++) {
    Extent extent = get_extent (&image->planes[i], layout->stride[i]);
    gint64 offset = (gint64) MIN (layout->offset[i], size);

    fits = ABS ((gint64) layout->stride[i]) >= gst_cl_plane_get_row_size (&image->planes[i]) &&
        offset + extent.start >= 0 && offset + extent.end <= (gint64) size;
  }
  if (!fits)
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "A buffer of %" G_GSIZE_FORMAT
        " bytes%s does not hold the %dx%d frame that its caps describe",
        size, meta ? ", with its GstVideoMeta," : "", input->format.width, input->format.height);
  return fits;
}

/* Kernels take rows from the top down, and values at their natural alignment. */
static gboolean
suits_kernels (const GstCLPlane *plane, guintptr address, gint stride)
{
  return stride > 0 && (address | (guint) stride) % gst_cl_type_get_size (plane->type) == 0;
}

gboolean
gst_cl_job_view_input (GstCLJob *job, const GstCLInput *input, gboolean write, GstCLImage *image)
{
  GstCLImage view = input->plain.image;
  Layout layout = get_layout (input);

  if (job->error || !check_buffer (input, &layout, &job->error))
    return FALSE;
  for (gint i = 0; i < view.n_planes; i++) {
    GstCLPlane *plane = &view.planes[i];
    guint index, n_memories;
    gsize skip;

    if (!gst_buffer_find_memory (input->buffer, layout.offset[i],
            get_extent (plane, layout.stride[i]).end, &index, &n_memories, &skip) ||
        n_memories != 1)
      return FALSE;

    GstMemory *memory = gst_buffer_peek_memory (input->buffer, index);
    plane->storage = gst_cl_memory_get_storage (memory, job->context);
    plane->offset = (gint) (memory->offset + skip);
    plane->stride = layout.stride[i];
    if (!plane->storage || !suits_kernels (plane, plane->offset, plane->stride) ||
        (write && (!gst_memory_is_writable (memory) || GST_MEMORY_IS_READONLY (memory))) ||
        ((i == 0 || plane->storage != plane[-1].storage) &&
            !gst_cl_storage_acquire (plane->storage, job->stream, write, &job->error)))
      return FALSE;
  }
  *image = view;
  return TRUE;
}

/* Borrowing */

static gboolean
can_borrow (GstCLJob *job, const GstCLImage *image, const GstVideoFrame *frame)
{
  gboolean can = job->context->device->shared_memory;

  for (gint i = 0; i < image->n_planes; i++)
    can &= suits_kernels (&image->planes[i], (guintptr) frame->data[i], frame->info.stride[i]);
  return can;
}

static void
borrow (GstCLJob *job, GstCLInput *input, const GstVideoFrame *frame)
{
  GstCLImage *image = &input->image;
  guint8 *starts[GST_CL_MAX_PLANES];

  input->loan = g_new0 (GstCLLoan, 1);
  input->loan->frame = *frame;
  for (gint i = 0; i < image->n_planes; i++) {
    image->planes[i].stride = frame->info.stride[i];
    starts[i] = frame->data[i];
  }

  /* OpenCL buffers must not overlap, so planes that nearly touch share one. */
  for (gint first = 0, next; first < image->n_planes && !job->error; first = next) {
    guint8 *start = starts[first] - (guintptr) starts[first] % LOAN_ALIGNMENT, *end = starts[first];

    for (next = first;
         next < image->n_planes && (guintptr) starts[next] - (guintptr) end < LOAN_ALIGNMENT;
         next++)
      end = starts[next] + get_extent (&image->planes[next], image->planes[next].stride).end;

    input->loan->storages[first] =
        gst_cl_storage_new_private (job->context, start, end - start, &job->error);
    for (gint i = first; i < next; i++) {
      image->planes[i].storage = input->loan->storages[first];
      image->planes[i].offset = (gint) (starts[i] - start);
    }
  }
}

static void
give_back (gpointer data, gpointer device)
{
  GstCLLoan *loan = data;
  GstBuffer *buffer = loan->frame.buffer;

  /* The job meets any failure when it waits for the same event. */
  while (loan->done && !gst_cl_event_wait (device, loan->done, NULL) &&
      !gst_cl_event_is_over (loan->done))
    g_usleep (G_TIME_SPAN_MILLISECOND);
  gst_cl_event_replace (&loan->done, NULL);
  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    gst_cl_storage_free (loan->storages[i]);
  gst_video_frame_unmap (&loan->frame);
  gst_buffer_unref (buffer);
  g_free (loan);
}

void
gst_cl_job_release_input (GstCLJob *job, GstCLInput *input, cl_event done)
{
  GstCLLoan *loan = g_steal_pointer (&input->loan);
  GstBuffer *buffer = g_steal_pointer (&input->buffer);

  input->image.n_planes = 0;
  if (!loan) {
    gst_buffer_unref (buffer);
    return;
  }
  gst_cl_event_replace (&loan->done, done);
  if (!done) {
    give_back (loan, job->context->device);
    return;
  }

  /* Upstream may be waiting for this very buffer, so it cannot be left until the next frame. */
  if (!job->returner)
    job->returner = g_thread_pool_new (give_back, job->context->device, 1, FALSE, NULL);
  g_thread_pool_push (job->returner, loan, NULL);
}

/* Staging */

/* The copy may be passed on, and would then carry old memory into files. */
static void
clear_padding (const GstCLImage *image, guint8 *data, gsize size)
{
  for (gint i = 0; i < image->n_planes; i++) {
    const GstCLPlane *plane = &image->planes[i];
    gsize row_size = gst_cl_plane_get_row_size (plane), stride = plane->stride;
    gsize end = plane->offset + stride * plane->height;
    gsize next = i + 1 < image->n_planes ? (gsize) plane[1].offset : size;

    for (gsize row = plane->offset; row_size < stride && row < end; row += stride)
      memset (data + row + row_size, 0, stride - row_size);
    memset (data + end, 0, next - end);
  }
}

/* The copy takes the input's place, so elements downstream find the frame on the device. */
static GstBuffer *
stage (GstCLJob *job, GstCLInput *input, const GstVideoFrame *frame, gsize size)
{
  if (!input->staging)
    input->staging = gst_cl_allocator_new (job->context, job->element);
  if (!job->copier)
    job->copier = gst_cl_copier_new ();

  GstBuffer *staged = gst_buffer_new_allocate (input->staging, size, NULL);
  GstCLStorage *storage =
      gst_cl_memory_get_storage (gst_buffer_peek_memory (staged, 0), job->context);
  guint8 *data = gst_cl_storage_map (storage, TRUE, &job->error);

  if (data) {
    gst_cl_copier_run (job->copier, frame, &input->image, data);
    clear_padding (&input->image, data, size);
    gst_cl_storage_unmap (storage, TRUE);
  }
  gst_cl_meta_copy (staged, input->buffer, &(GstCLMetaChange){ &input->format, &input->format });
  return staged;
}

const GstCLImage *
gst_cl_job_nth_input (GstCLJob *job, guint index)
{
  GstCLInput *input = &job->inputs[index];
  GstVideoInfo *layout = &input->plain.layout;
  GstVideoFrame frame;

  if (input->image.n_planes || gst_cl_job_view_input (job, input, FALSE, &input->image))
    return &input->image;

  input->image = input->plain.image;
  if (job->error)
    return &input->image;

  if (!gst_video_frame_map (
          &frame, layout, input->buffer, GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    g_set_error (
        &job->error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, "The input cannot be mapped");
  } else if (can_borrow (job, &input->image, &frame)) {
    borrow (job, input, &frame);
  } else {
    GstBuffer *staged = stage (job, input, &frame, layout->size);

    gst_video_frame_unmap (&frame);
    gst_buffer_unref (input->buffer);
    input->buffer = staged;
    if (job->n_inputs > 1)
      input->staged = gst_buffer_ref (staged);
    gst_cl_job_view_input (job, input, FALSE, &input->image);
  }
  return &input->image;
}

const GstCLImage *
gst_cl_job_input (GstCLJob *job)
{
  return gst_cl_job_nth_input (job, 0);
}

guint
gst_cl_job_get_n_inputs (GstCLJob *job)
{
  return job->n_inputs;
}

const GstCLFormat *
gst_cl_job_get_input_format (GstCLJob *job, guint index)
{
  return &job->inputs[index].format;
}

GstBuffer *
gst_cl_job_get_input_buffer (GstCLJob *job)
{
  gst_cl_job_spoil_recording (job);
  return job->inputs[0].buffer;
}
