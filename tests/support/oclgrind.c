/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps the library clear of the faults of Oclgrind 21.10:
 *
 * - It is not thread-safe. It does all work inside the calls, so taking turns cannot deadlock.
 * - Its check for uninitialised values crashes in a thread that has not made a context.
 * - When the host writes part of a buffer, that check takes all the rest for uninitialised. A fill
 *   is many such writes. Writes by a kernel are tracked rightly.
 * - That check takes borrowed host memory for uninitialised, so it gets a copy.
 * - It takes a new buffer for the one that last had its number, so none is released. */
#include <pthread.h>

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

cl_mem_flags
oclgrind_flags (cl_mem_flags flags)
{
  return flags == (CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR) ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR
                                                           : flags;
}

/* Oclgrind reports any call here that fails. */
cl_int
oclgrind_write (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period,
    size_t offset, size_t size, EVENTS)
{
  const char *text =
      "kernel void host_write (global char *to, global char *from, uint2 place) {"
      "  for (uint i = 0; i < place.y; i++) to[get_global_id (0) * place.y + place.x + i] = from[i];"
      "}";
  const cl_uint2 place = { { offset, period } };
  const size_t count = size / period;
  cl_context context;

  REAL (clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof (cl_context), &context, NULL);
  cl_mem from =
      REAL (clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, period, (void *) pattern, NULL);
  cl_program program = REAL (clCreateProgramWithSource, context, 1, &text, NULL, NULL);
  REAL (clBuildProgram, program, 0, NULL, "", NULL, NULL);
  cl_kernel kernel = REAL (clCreateKernel, program, "host_write", NULL);

  REAL (clSetKernelArg, kernel, 0, sizeof (cl_mem), &buffer);
  REAL (clSetKernelArg, kernel, 1, sizeof (cl_mem), &from);
  REAL (clSetKernelArg, kernel, 2, sizeof place, &place);
  cl_int status =
      REAL (clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &count, NULL, n_after, after, event);
  REAL (clReleaseKernel, kernel);
  REAL (clReleaseProgram, program);
  return status;
}
