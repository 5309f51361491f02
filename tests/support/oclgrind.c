/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps the library clear of the faults of Oclgrind 21.10:
 *
 * - It is not thread-safe. It does all work inside the calls, so taking turns cannot deadlock.
 * - Its check for uninitialised values crashes in a thread that has not made a context.
 * - When the host writes part of a buffer, that check takes all the rest for uninitialised. So
 *   it does in a copy or a fill. Writes by a kernel are tracked rightly.
 * - That check takes borrowed host memory for uninitialised, so it gets a copy.
 * - That check does not follow values through an image, so what is copied out of one is trusted.
 * - It takes a new buffer for the one that last had its number, so none is released.
 *
 * lanewise.py deals with its faults inside kernels. */
#include <pthread.h>
#include <stdlib.h>

#include "driver.h"

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void
oclgrind_enter (void)
{
  static _Thread_local cl_context own;
  cl_platform_id platform;

  pthread_mutex_lock (&turn);
  if (!own && FIND (clGetPlatformIDs) (1, &platform, NULL) == CL_SUCCESS) {
    cl_context_properties properties[] = { CL_CONTEXT_PLATFORM, (intptr_t) platform, 0 };

    own = FIND (clCreateContextFromType) (properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
  }
}

void
oclgrind_leave (void)
{
  pthread_mutex_unlock (&turn);
}

/* The new program is never released either. */
cl_program
oclgrind_rewrite (cl_program program)
{
  cl_context context;
  cl_device_id device;
  size_t size;

  REAL (clGetProgramInfo, program, CL_PROGRAM_CONTEXT, sizeof (cl_context), &context, NULL);
  REAL (clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof (cl_device_id), &device, NULL);
  REAL (clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);

  unsigned char *old = malloc (size);
  const unsigned char *binary = old;

  REAL (clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof old, &old, NULL);
  size = driver.rewrite (&binary, size);
  program = REAL (clCreateProgramWithBinary, context, 1, &device, &size, &binary, NULL, NULL);
  REAL (clBuildProgram, program, 0, NULL, "", NULL, NULL);
  free (old);
  return program;
}

cl_mem_flags
oclgrind_flags (cl_mem_flags flags)
{
  return flags == (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR) ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR
                                                           : flags;
}

void
oclgrind_trust (cl_command_queue queue, cl_mem buffer)
{
  size_t size;

  REAL (clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
  void *data = malloc (size);

  REAL (clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);
  REAL (clEnqueueWriteBuffer, queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL);
  free (data);
}

static cl_context
get_context (cl_mem buffer)
{
  cl_context context;

  REAL (clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof (cl_context), &context, NULL);
  return context;
}

/* Oclgrind reports any call here that fails. */
cl_int
oclgrind_copy (cl_command_queue queue, cl_mem from, cl_mem to, OclgrindCopy copy, EVENTS)
{
  const char *text = "kernel void host_write (global char *from, global char *to, ulong4 copy) {"
                     "  to += copy.s1 + get_global_id (0) * copy.s2;"
                     "  for (uint i = 0; i < copy.s2; i++) to[i] = from[copy.s0 + i];"
                     "}";
  const cl_ulong4 fields = { { copy.from, copy.to, copy.size } };
  cl_context context = get_context (to);
  cl_program program = REAL (clCreateProgramWithSource, context, 1, &text, NULL, NULL);

  REAL (clBuildProgram, program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = REAL (clCreateKernel, program, "host_write", NULL);

  REAL (clSetKernelArg, kernel, 0, sizeof (cl_mem), &from);
  REAL (clSetKernelArg, kernel, 1, sizeof (cl_mem), &to);
  REAL (clSetKernelArg, kernel, 2, sizeof fields, &fields);
  cl_int status = REAL (
      clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &copy.times, NULL, n_after, after, event);
  REAL (clReleaseKernel, kernel);
  REAL (clReleaseProgram, program);
  return status;
}

cl_int
oclgrind_write (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period,
    size_t offset, size_t size, EVENTS)
{
  cl_context context = get_context (buffer);
  cl_mem from =
      REAL (clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, period, (void *) pattern, NULL);

  return oclgrind_copy (queue, from, buffer, (OclgrindCopy){ 0, offset, period, size / period },
      n_after, after, event);
}
