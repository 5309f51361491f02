/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A cascade in the form in which kernels/face/cascade.cl runs it on one device. */
#pragma once

#include "gstclcascade.h"

#include <gst/cl/gstcldevice.h>
#include <gst/cl/gstclsource.h>

/* How a work-group holds a tile of windows; kernels/face/tile.h says more. */
typedef struct {
  gint lanes; /* neighbouring windows in a vector */
  gint batch; /* vectors that a work-item takes through a stage's table together */
  gint group; /* work-items */
  gint columns, rows; /* of windows; the columns are even */
  gint stride, height; /* of the tile's integral image */
  gsize scratch_size; /* bytes */
  gboolean local_scratch; /* or else each group needs as much global memory */
} GstCLTileShape;

/* Immutable. */
typedef struct {
  GstCLTileShape shape;
  GstCLSource *source; /* with the first stages written out as code */
  GBytes *stages, *trees, *nodes; /* the tables of kernels/face/stage.h */
} GstCLCascadeCode;

GstCLCascadeCode *gst_cl_cascade_code_new (const GstCLCascade *cascade, const GstCLDevice *device);
void gst_cl_cascade_code_free (GstCLCascadeCode *self);
