/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltexture.h"

#include "gstclconvert.h"
#include "gstcljob-private.h"

void
gst_cl_texture_clear (GstCLTexture *self)
{
  g_clear_pointer (&self->handle, clReleaseMemObject);
}

void
gst_cl_texture_fit (GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane)
{
  static const cl_channel_type types[GST_CL_U64 + 1] = {
    [GST_CL_U8] = CL_UNORM_INT8,
    [GST_CL_S32] = CL_SIGNED_INT32,
    [GST_CL_F32] = CL_FLOAT,
  };
  const cl_image_format format = { plane->channels == 1 ? CL_R : CL_RGBA, types[plane->type] };
  const cl_image_desc size = { CL_MEM_OBJECT_IMAGE2D, plane->width, plane->height };
  const GstCLPlane *old = &self->shape;
  cl_int status;

  if (!format.image_channel_data_type)
    gst_cl_job_fail (job, "An image2d_t cannot hold a matrix of u64");
  if (job->error ||
      (self->handle && old->width == plane->width && old->height == plane->height &&
          old->channels == plane->channels && old->type == plane->type))
    return;

  gst_cl_texture_clear (self);
  self->shape = *plane;
  self->handle = clCreateImage (job->context->handle, 0, &format, &size, NULL, &status);
  if (!gst_cl_check (status, "clCreateImage", &job->error))
    g_prefix_error (&job->error, "An image2d_t of %dx%d with %d channels: ", plane->width,
        plane->height, plane->channels);
}

typedef struct {
  cl_mem texture;
  const GstCLPlane *plane;
  gboolean to_plane;
} Copy;

static cl_int
enqueue_copy (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const Copy *copy = data;
  const gsize origin[3] = { 0 }, region[3] = { copy->plane->width, copy->plane->height, 1 };
  cl_mem buffer = gst_cl_storage_get_handle (copy->plane->storage);

  if (copy->to_plane)
    return clEnqueueCopyImageToBuffer (
        queue, copy->texture, buffer, origin, region, copy->plane->offset, n_after, after, event);
  return clEnqueueCopyBufferToImage (
      queue, buffer, copy->texture, copy->plane->offset, origin, region, n_after, after, event);
}

static void
change_channels (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target)
{
  const gfloat real_one = 1;
  const guint32 whole_one = source->type == GST_CL_U8 ? 255 : 1;

  if (source->channels == target->channels) {
    gst_cl_copy_plane (job, source, target);
    return;
  }

  GstCLKernel *kernel = gst_cl_kernel_new (job, "texture.cl", "change_channels");
  gst_cl_kernel_define (kernel, "WORDS", source->type != GST_CL_U8);
  gst_cl_kernel_define (kernel, "SOURCE_CHANNELS", source->channels);
  gst_cl_kernel_define (kernel, "TARGET_CHANNELS", target->channels);
  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_add_value (kernel,
      source->type == GST_CL_F32 ? (gconstpointer) &real_one : &whole_one, sizeof (cl_uint));
  gst_cl_kernel_run_cells (kernel, target->width, target->height);
}

/* OpenCL copies only rows without gaps, and PoCL has no textures of two or three channels. Other
 * planes go by working memory. */
static void
copy (const GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane, gboolean to_plane)
{
  GstCLPlane tight = *plane;

  tight.channels = plane->channels == 1 ? 1 : 4;
  tight.stride = gst_cl_plane_get_row_size (&tight);

  gboolean detour = tight.channels != plane->channels || tight.stride != plane->stride ||
      plane->offset % (tight.stride / plane->width);
  if (detour) {
    tight.offset = 0;
    tight.storage = gst_cl_job_scratch (job, (gsize) tight.stride * tight.height);
  }
  if (detour && !to_plane)
    change_channels (job, plane, &tight);
  gst_cl_job_enqueue (job,
      &(GstCLCommand){ to_plane ? "clEnqueueCopyImageToBuffer" : "clEnqueueCopyBufferToImage",
          "copy texture", &(GstCLUse){ tight.storage, to_plane }, 1, enqueue_copy,
          &(Copy){ self->handle, &tight, to_plane } });
  if (detour && to_plane)
    change_channels (job, &tight, plane);
}

void
gst_cl_texture_load (const GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane)
{
  copy (self, job, plane, FALSE);
}

void
gst_cl_texture_store (const GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane)
{
  copy (self, job, plane, TRUE);
}
