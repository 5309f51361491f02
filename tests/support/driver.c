/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands between the library and the OpenCL loader. It fails a chosen call, counts live objects,
 * and plays a smaller device. driver.py loads it first, so that its symbols are the ones found. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

#define FAILURE CL_OUT_OF_RESOURCES
#define EMPTY_PLATFORM ((cl_platform_id) &driver)

Driver driver;
void *opencl_loader;

__attribute__ ((constructor)) static void
open_loader (void)
{
  opencl_loader = dlopen ("libOpenCL.so.1", RTLD_NOW);
}

#define LIST(...) __VA_ARGS__

static int
fails (const char *name)
{
  if (++driver.calls != driver.fail_at)
    return 0;
  driver.failed = name;
  return 1;
}

static cl_int
count_event (cl_int status, const cl_event *event)
{
  driver.objects += status == CL_SUCCESS && event;
  return status;
}

static void *
refuse (cl_int *status)
{
  if (status)
    *status = FAILURE;
  return NULL;
}

#define PLAIN(name, parameters, arguments) \
  cl_int name parameters \
  { \
    return fails (#name) ? FAILURE : REAL (name, LIST arguments); \
  }

#define ENQUEUE(name, parameters, arguments) \
  cl_int name (cl_command_queue queue, LIST parameters, EVENTS) \
  { \
    if (fails (#name)) \
      return FAILURE; \
    return count_event (REAL (name, queue, LIST arguments, n_after, after, event), event); \
  }

#define CREATE(type, name, parameters, arguments) \
  type name (LIST parameters, cl_int *status) \
  { \
    type object = fails (#name) ? refuse (status) : REAL (name, LIST arguments, status); \
    driver.objects += object != NULL; \
    return object; \
  }

#define COUNTED(type, Kind) \
  cl_int clRetain##Kind (type object) \
  { \
    driver.objects++; \
    return REAL (clRetain##Kind, object); \
  } \
  cl_int clRelease##Kind (type object) \
  { \
    driver.objects--; \
    return REAL (clRelease##Kind, object); \
  }

#define INFO cl_uint key, size_t size, void *value, size_t *length
#define INFO_ARGUMENTS key, size, value, length

/* clang-format off */
COUNTED (cl_context, Context)
COUNTED (cl_command_queue, CommandQueue)
COUNTED (cl_program, Program)
COUNTED (cl_kernel, Kernel)
COUNTED (cl_event, Event)
COUNTED (cl_sampler, Sampler)

CREATE (cl_context, clCreateContext, (const cl_context_properties *p, cl_uint n,
    const cl_device_id *d, void (*f) (const char *, const void *, size_t, void *), void *u),
    (p, n, d, f, u))
CREATE (cl_command_queue, clCreateCommandQueue,
    (cl_context c, cl_device_id d, cl_command_queue_properties p), (c, d, p))
CREATE (cl_mem, clCreateSubBuffer,
    (cl_mem m, cl_mem_flags f, cl_buffer_create_type t, const void *i), (m, f, t, i))
CREATE (cl_mem, clCreateImage, (cl_context c, cl_mem_flags f, const cl_image_format *t,
    const cl_image_desc *d, void *h), (c, f, t, d, h))
CREATE (cl_program, clCreateProgramWithSource,
    (cl_context c, cl_uint n, const char **t, const size_t *s), (c, n, t, s))
CREATE (cl_program, clCreateProgramWithBinary, (cl_context c, cl_uint n, const cl_device_id *d,
    const size_t *s, const unsigned char **b, cl_int *r), (c, n, d, s, b, r))
CREATE (cl_event, clCreateUserEvent, (cl_context c), (c))
CREATE (cl_sampler, clCreateSampler,
    (cl_context c, cl_bool n, cl_addressing_mode a, cl_filter_mode f), (c, n, a, f))

PLAIN (clBuildProgram, (cl_program p, cl_uint n, const cl_device_id *d, const char *o,
    void (*f) (cl_program, void *), void *u), (p, n, d, o, f, u))
PLAIN (clSetKernelArg, (cl_kernel k, cl_uint i, size_t s, const void *v), (k, i, s, v))
PLAIN (clSetEventCallback, (cl_event e, cl_int t, void (*f) (cl_event, cl_int, void *), void *u),
    (e, t, f, u))
PLAIN (clWaitForEvents, (cl_uint n, const cl_event *e), (n, e))
PLAIN (clFlush, (cl_command_queue q), (q))
PLAIN (clFinish, (cl_command_queue q), (q))
PLAIN (clGetPlatformInfo, (cl_platform_id p, INFO), (p, INFO_ARGUMENTS))
PLAIN (clGetProgramInfo, (cl_program p, INFO), (p, INFO_ARGUMENTS))
PLAIN (clGetProgramBuildInfo, (cl_program p, cl_device_id d, INFO), (p, d, INFO_ARGUMENTS))
PLAIN (clGetKernelInfo, (cl_kernel k, INFO), (k, INFO_ARGUMENTS))
PLAIN (clGetKernelArgInfo, (cl_kernel k, cl_uint i, INFO), (k, i, INFO_ARGUMENTS))
PLAIN (clGetEventInfo, (cl_event e, INFO), (e, INFO_ARGUMENTS))
PLAIN (clGetEventProfilingInfo, (cl_event e, INFO), (e, INFO_ARGUMENTS))

#define RECT cl_mem m, cl_bool b, const size_t *o, const size_t *h, const size_t *r, size_t p1, \
    size_t p2, size_t p3, size_t p4
ENQUEUE (clEnqueueReadBuffer, (cl_mem m, cl_bool b, size_t o, size_t s, void *d), (m, b, o, s, d))
ENQUEUE (clEnqueueReadBufferRect, (RECT, void *d), (m, b, o, h, r, p1, p2, p3, p4, d))
ENQUEUE (clEnqueueWriteBufferRect, (RECT, const void *d), (m, b, o, h, r, p1, p2, p3, p4, d))
ENQUEUE (clEnqueueCopyBufferToImage,
    (cl_mem a, cl_mem b, size_t s, const size_t *o, const size_t *r), (a, b, s, o, r))
ENQUEUE (clEnqueueUnmapMemObject, (cl_mem m, void *d), (m, d))
/* clang-format on */

cl_kernel
clCreateKernel (cl_program program, const char *name, cl_int *status)
{
  if (fails (__func__))
    return refuse (status);

  program = driver.rewrite ? oclgrind_rewrite (program) : program;
  cl_kernel kernel = REAL (clCreateKernel, program, name, status);
  driver.objects += kernel != NULL;
  return kernel;
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *data, cl_int *status)
{
  if (fails (__func__))
    return refuse (status);

  void *garbage = driver.garbage && !data ? malloc (size) : NULL;
  if (garbage) {
    data = memset (garbage, driver.garbage, size);
    flags |= CL_MEM_COPY_HOST_PTR;
  }
  flags = driver.is_oclgrind ? oclgrind_flags (flags) : flags;
  cl_mem buffer = REAL (clCreateBuffer, context, flags, size, data, status);
  driver.objects += buffer != NULL;
  free (garbage);
  return buffer;
}

cl_int
clRetainMemObject (cl_mem buffer)
{
  driver.objects++;
  return REAL (clRetainMemObject, buffer);
}

cl_int
clReleaseMemObject (cl_mem buffer)
{
  driver.objects--;
  return driver.is_oclgrind ? CL_SUCCESS : REAL (clReleaseMemObject, buffer);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool block, size_t offset,
    size_t size, const void *data, EVENTS)
{
  size_t whole = size;

  if (fails (__func__))
    return FAILURE;
  if (driver.is_oclgrind)
    REAL (clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof whole, &whole, NULL);
  return count_event (size < whole
          ? oclgrind_write (queue, buffer, data, size, offset, size, n_after, after, event)
          : REAL (clEnqueueWriteBuffer, queue, buffer, block, offset, size, data, n_after, after,
                event),
      event);
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period,
    size_t offset, size_t size, EVENTS)
{
  if (fails (__func__))
    return FAILURE;
  return count_event (driver.is_oclgrind
          ? oclgrind_write (queue, buffer, pattern, period, offset, size, n_after, after, event)
          : REAL (clEnqueueFillBuffer, queue, buffer, pattern, period, offset, size, n_after, after,
                event),
      event);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
    size_t to_offset, size_t size, EVENTS)
{
  const OclgrindCopy copy = { from_offset, to_offset, size, 1 };

  if (fails (__func__))
    return FAILURE;
  return count_event (driver.is_oclgrind
          ? oclgrind_copy (queue, from, to, copy, n_after, after, event)
          : REAL (clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size, n_after,
                after, event),
      event);
}

cl_int
clEnqueueCopyImageToBuffer (cl_command_queue queue, cl_mem image, cl_mem buffer,
    const size_t *origin, const size_t *region, size_t offset, EVENTS)
{
  if (fails (__func__))
    return FAILURE;

  cl_int status = REAL (clEnqueueCopyImageToBuffer, queue, image, buffer, origin, region, offset,
      n_after, after, event);
  if (driver.is_oclgrind)
    oclgrind_trust (queue, buffer);
  return count_event (status, event);
}

cl_int
clEnqueueMarkerWithWaitList (cl_command_queue queue, EVENTS)
{
  if (fails (__func__))
    return FAILURE;
  return count_event (REAL (clEnqueueMarkerWithWaitList, queue, n_after, after, event), event);
}

void *
clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool block, cl_map_flags flags,
    size_t offset, size_t size, EVENTS, cl_int *status)
{
  if (fails (__func__))
    return refuse (status);

  void *data = REAL (
      clEnqueueMapBuffer, queue, buffer, block, flags, offset, size, n_after, after, event, status);
  driver.objects += data && event;
  return data;
}

cl_int
clGetPlatformIDs (cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
  const cl_int no_platform = -1001; /* CL_PLATFORM_NOT_FOUND_KHR */

  if (fails (__func__))
    return FAILURE;
  if (driver.no_platforms)
    return no_platform;
  if (!driver.empty_platform || !platforms || !count)
    return REAL (clGetPlatformIDs, capacity, platforms, count);

  cl_int status = REAL (clGetPlatformIDs, capacity - 1, platforms + 1, count);
  platforms[0] = EMPTY_PLATFORM;
  ++*count;
  return status;
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *ids,
    cl_uint *count)
{
  if (fails (__func__))
    return FAILURE;
  if (platform == EMPTY_PLATFORM)
    return CL_DEVICE_NOT_FOUND;
  return REAL (clGetDeviceIDs, platform, type, capacity, ids, count);
}

#define LIMIT(type, value, limit) \
  if ((value) && (limit) && *(type *) (value) > (limit)) \
  *(type *) (value) = (limit)

cl_int
clGetDeviceInfo (cl_device_id device, INFO)
{
  cl_int status = fails (__func__) ? FAILURE : REAL (clGetDeviceInfo, device, INFO_ARGUMENTS);

  if (key == CL_DRIVER_VERSION && value && status == CL_SUCCESS && driver.updated)
    ++*(char *) value;
  if (key == CL_DEVICE_MAX_WORK_GROUP_SIZE)
    LIMIT (size_t, value, driver.group_size);
  for (size_t i = 0; key == CL_DEVICE_MAX_WORK_ITEM_SIZES && value && i < 3; i++)
    LIMIT (size_t, (size_t *) value + i, driver.group_size);
  if (key == CL_DEVICE_LOCAL_MEM_SIZE)
    LIMIT (cl_ulong, value, driver.local_memory);
  if (key == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    LIMIT (cl_ulong, value, driver.allocation);
  return status;
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device, INFO)
{
  cl_int status =
      fails (__func__) ? FAILURE : REAL (clGetKernelWorkGroupInfo, kernel, device, INFO_ARGUMENTS);

  if (key == CL_KERNEL_WORK_GROUP_SIZE) {
    LIMIT (size_t, value, driver.group_size);
    LIMIT (size_t, value, driver.kernel_group_size);
  }
  return status;
}

static cl_int
check_limits (cl_command_queue queue, cl_kernel kernel, cl_uint n_sides, const size_t *group)
{
  size_t items = 1;
  cl_ulong local_memory = 0;
  cl_device_id device = NULL;

  for (cl_uint i = 0; group && i < n_sides; i++)
    items *= group[i];
  if ((driver.group_size && items > driver.group_size) ||
      (driver.kernel_group_size && items > driver.kernel_group_size))
    return CL_INVALID_WORK_GROUP_SIZE;
  if (!driver.local_memory)
    return CL_SUCCESS;

  REAL (clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof (cl_device_id), &device, NULL);
  cl_int status = REAL (clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
      sizeof local_memory, &local_memory, NULL);
  return local_memory > driver.local_memory ? CL_OUT_OF_RESOURCES : status;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint n_sides,
    const size_t *offset, const size_t *size, const size_t *group, EVENTS)
{
  cl_int status = fails (__func__) ? FAILURE : check_limits (queue, kernel, n_sides, group);

  if (status == CL_SUCCESS)
    status = REAL (
        clEnqueueNDRangeKernel, queue, kernel, n_sides, offset, size, group, n_after, after, event);
  return count_event (status, event);
}
