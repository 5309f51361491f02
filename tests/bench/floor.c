/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A kernel that only copies: no operation on as many bytes can be much faster. */
#include <gst/cl/gstclcontext.h>

#define N_SOURCES 4 /* as many as the benchmark rotates among */
#define GPU_GROUP 256
#define CPU_RUN 1024 /* vectors for each work-item */

/* The loop is unrolled away on a GPU, where RUN is 1. */
static const gchar *source =
    "kernel void copy (global const VECTOR *restrict in, global VECTOR *restrict out, uint n) {"
    "  uint first = get_global_id (0) * RUN;"
    "  for (uint i = first; i < min (first + RUN, n); i++) out[i] = ~in[i];"
    "}";

typedef struct {
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
  gboolean gpu;
  cl_mem buffers[N_SOURCES + 1];
  cl_uint n_vectors;
} Floor;

Floor *bench_floor_new (GstCLContext *context, gboolean gpu, GError **error);
gboolean bench_floor_resize (Floor *self, gsize bytes, GError **error);
gboolean bench_floor_copy (Floor *self, guint count, GError **error);

/* It lasts as long as the process. */
Floor *
bench_floor_new (GstCLContext *context, gboolean gpu, GError **error)
{
  g_autofree Floor *self = g_new0 (Floor, 1);
  cl_device_id device = gst_cl_context_get_device (context)->id;
  const gchar *options =
      gpu ? "-DVECTOR=uint4 -DRUN=1u" : "-DVECTOR=uint16 -DRUN=" G_STRINGIFY (CPU_RUN) "u";
  cl_int status;

  self->gpu = gpu;
  self->context = gst_cl_context_get_handle (context);
  self->queue = clCreateCommandQueue (self->context, device, 0, &status);
  if (!gst_cl_check (status, "clCreateCommandQueue", error))
    return NULL;

  cl_program program = clCreateProgramWithSource (self->context, 1, &source, NULL, NULL);
  if (!GST_CL_CALL (error, clBuildProgram, program, 1, &device, options, NULL, NULL))
    return NULL;
  self->kernel = clCreateKernel (program, "copy", &status);
  return gst_cl_check (status, "clCreateKernel", error) ? g_steal_pointer (&self) : NULL;
}

gboolean
bench_floor_resize (Floor *self, gsize bytes, GError **error)
{
  gsize vector = self->gpu ? sizeof (cl_uint4) : sizeof (cl_uint16);
  const cl_uint pattern = 1;

  self->n_vectors = (cl_uint) MAX (bytes / vector, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (self->buffers); i++) {
    gsize size = self->n_vectors * vector;

    g_clear_pointer (&self->buffers[i], clReleaseMemObject);
    self->buffers[i] = clCreateBuffer (self->context, 0, size, NULL, NULL);
    if (!GST_CL_CALL (error, clEnqueueFillBuffer, self->queue, self->buffers[i], &pattern,
            sizeof pattern, 0, size, 0, NULL, NULL))
      return FALSE;
  }
  return GST_CL_CALL (
             error, clSetKernelArg, self->kernel, 1, sizeof (cl_mem), &self->buffers[N_SOURCES]) &&
      GST_CL_CALL (error, clSetKernelArg, self->kernel, 2, sizeof (cl_uint), &self->n_vectors);
}

gboolean
bench_floor_copy (Floor *self, guint count, GError **error)
{
  gsize group = self->gpu ? GPU_GROUP : 1;
  gsize per_group = self->gpu ? GPU_GROUP : CPU_RUN;
  gsize items = (self->n_vectors + per_group - 1) / per_group * group;

  for (guint i = 0; i < count; i++) {
    if (!GST_CL_CALL (error, clSetKernelArg, self->kernel, 0, sizeof (cl_mem),
            &self->buffers[i % N_SOURCES]) ||
        !GST_CL_CALL (error, clEnqueueNDRangeKernel, self->queue, self->kernel, 1, NULL, &items,
            &group, 0, NULL, NULL))
      return FALSE;
  }
  return GST_CL_CALL (error, clFinish, self->queue);
}
