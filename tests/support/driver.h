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
  size_t group_size, kernel_group_size, local_memory, allocation;
  int no_platforms, empty_platform, is_oclgrind;
  int updated; /* the driver has another version */
  int garbage; /* the byte that new buffers are full of */
  /* Replaces a program's binary with one that stays valid, and returns its size. */
  size_t (*rewrite) (const unsigned char **binary, size_t size);
} Driver;

extern Driver driver;
extern void *opencl_loader;

#define EVENTS cl_uint n_after, const cl_event *after, cl_event *event
#define FIND(name) ((__typeof__ (&name)) dlsym (opencl_loader, #name))

/* Calls the OpenCL loader. The arguments must make no such call themselves. */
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
cl_program oclgrind_rewrite (cl_program program);
cl_mem_flags oclgrind_flags (cl_mem_flags flags);

/* Has all of @buffer count as initialised. */
void oclgrind_trust (cl_command_queue queue, cl_mem buffer);

typedef struct {
  size_t from, to; /* offsets */
  size_t size, times; /* the same bytes are written over and over */
} OclgrindCopy;

cl_int oclgrind_copy (cl_command_queue queue, cl_mem from, cl_mem to, OclgrindCopy copy, EVENTS);

/* Repeats the @period bytes of @pattern over a range of @buffer. */
cl_int oclgrind_write (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t period,
    size_t offset, size_t size, EVENTS);
