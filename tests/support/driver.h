/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdatomic.h>

/* Mirrored in driver.py. Zero leaves a limit as it is. */
typedef struct {
  atomic_long calls, objects;
  long fail_at; /* the value of .calls at which one fails */
  const char *failed; /* its name */
  size_t group_size, local_memory, allocation;
  int no_platforms, empty_platform, is_oclgrind;
  int garbage; /* the byte that new buffers are full of */
} Driver;

extern Driver driver;
extern void *opencl_loader;

#define EVENTS cl_uint n_after, const cl_event *after, cl_event *event
#define FIND(name) ((__typeof__ (&name)) dlsym (opencl_loader, #name))

/* Calls the OpenCL loader. */
#define REAL(name, ...) \
  ({ \
    if (driver.is_oclgrind) \
      oclgrind_enter (); \
    __auto_type result = FIND (name) (__VA_ARGS__); \
    if (driver.is_oclgrind) \
      oclgrind_leave (); \
    result; \
  })

void oclgrind_enter (void);
void oclgrind_leave (void);
cl_mem_flags oclgrind_flags (cl_mem_flags flags);

/* Repeats the @period bytes of @pattern over a range of @buffer. */
cl_int oclgrind_write (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period,
    size_t offset, size_t size, EVENTS);
