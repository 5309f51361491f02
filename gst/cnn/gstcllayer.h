/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Single ONNX nodes, checked against what the kernels compute. */
#pragma once

#include "gstclonnx.h"

typedef enum {
  GST_CL_LAYER_STEM, /* 3x3 with a stride of 2 */
  GST_CL_LAYER_MIX, /* 1x1 */
  GST_CL_LAYER_FILTER, /* 3x3, for each channel on its own */
} GstCLLayerKind;

/* A convolution. */
typedef struct {
  gint inputs, outputs;
  GstCLOnnxFloats *weights, *bias;
} GstCLLayer;

/* Fails unless @node is of @kind and takes @inputs channels. Clear @self either way. */
gboolean gst_cl_layer_read (GstCLLayer *self, const GstCLOnnx *onnx, const Onnx__Node *node,
    GstCLLayerKind kind, gint inputs, GError **error);

void gst_cl_layer_clear (GstCLLayer *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCLLayer, gst_cl_layer_clear)

/* The maximum of each 2x2. */
gboolean gst_cl_layer_check_pool (const Onnx__Node *node, GError **error);

/* Each pixel repeated 2x2 times. */
gboolean gst_cl_layer_check_resize (const GstCLOnnx *onnx, const Onnx__Node *node, GError **error);

/* A list of cells with @channels values each. */
gboolean gst_cl_layer_check_reshape (
    const GstCLOnnx *onnx, const Onnx__Node *node, gint channels, GError **error);
