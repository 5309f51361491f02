/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plane as an image2d_t. Frames are buffers, so each use of a texture costs a copy. */
#pragma once

#include <gst/cl/gstcljob.h>

GST_CL_BEGIN_API

/* Starts as zeros, and belongs to one job. Kernels take .handle as a value. */
typedef struct {
  cl_mem handle;
  GstCLPlane shape;
} GstCLTexture;

/* Gives @self the size and the type of @plane. Bytes are read as 0 to 1. */
void gst_cl_texture_fit (GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane);

/* Copy from and to a plane that @self fits. */
void gst_cl_texture_load (const GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane);
void gst_cl_texture_store (const GstCLTexture *self, GstCLJob *job, const GstCLPlane *plane);

void gst_cl_texture_clear (GstCLTexture *self);

GST_CL_END_API
