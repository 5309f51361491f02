/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllayer.h"

#include "gstclnetwork.h"

enum {
  CONV_WEIGHTS = 1,
  CONV_BIAS = 2,
  RESIZE_SCALES = 2,
  RESHAPE_SHAPE = 1,
};

static const struct {
  gint side, max_outputs;
  const gchar *kernel_shape, *strides, *pads;
} kinds[] = {
  [GST_CL_LAYER_STEM] = { 3, GST_CL_NETWORK_GROUP, "3,3", "2,2", "1,1,1,1" },
  [GST_CL_LAYER_MIX] = { 1, GST_CL_NETWORK_MAX_CHANNELS, "1,1", "1,1", "0,0,0,0" },
  [GST_CL_LAYER_FILTER] = { 3, GST_CL_NETWORK_MAX_CHANNELS, "3,3", "1,1", "1,1,1,1" },
};

static gboolean
check_window (const Onnx__Node *node, const gchar *strides, const gchar *pads, GError **error)
{
  return gst_cl_onnx_check_attribute (node, "auto_pad", "NOTSET", "NOTSET", error) &&
      gst_cl_onnx_check_attribute (node, "dilations", "1,1", "1,1", error) &&
      gst_cl_onnx_check_attribute (node, "strides", "1,1", strides, error) &&
      gst_cl_onnx_check_attribute (node, "pads", "0,0,0,0", pads, error);
}

static gboolean
read_weights (GstCLLayer *self, const GstCLOnnx *onnx, const Onnx__Node *node, GstCLLayerKind kind,
    GError **error)
{
  self->weights = gst_cl_onnx_read_floats (onnx, node, CONV_WEIGHTS, error);
  if (!self->weights)
    return FALSE;

  const gint *dims = self->weights->dims, side = kinds[kind].side;
  gboolean is_filter = kind == GST_CL_LAYER_FILTER;
  gint wanted[] = { is_filter ? self->inputs : dims[0], is_filter ? 1 : self->inputs, side, side };

  if (memcmp (dims, wanted, sizeof wanted) != 0) {
    return gst_cl_onnx_fail (error, node, "the weights' shape is %dx%dx%dx%d, not %dx%dx%dx%d",
        dims[0], dims[1], dims[2], dims[3], wanted[0], wanted[1], side, side);
  }
  self->outputs = dims[0];
  if (self->outputs < 1 || self->outputs > kinds[kind].max_outputs) {
    return gst_cl_onnx_fail (error, node, "%d channels are unsupported; there may be 1 to %d",
        self->outputs, kinds[kind].max_outputs);
  }
  return TRUE;
}

static gboolean
read_bias (GstCLLayer *self, const GstCLOnnx *onnx, const Onnx__Node *node, GError **error)
{
  if (!*gst_cl_onnx_get_input (node, CONV_BIAS)) {
    self->bias = g_malloc0 (sizeof *self->bias + self->outputs * sizeof (gfloat));
    return TRUE;
  }
  self->bias = gst_cl_onnx_read_floats (onnx, node, CONV_BIAS, error);
  if (!self->bias)
    return FALSE;
  return (self->bias->rank == 1 && self->bias->dims[0] == self->outputs) ||
      gst_cl_onnx_fail (error, node, "the bias's shape does not fit %d channels", self->outputs);
}

gboolean
gst_cl_layer_read (GstCLLayer *self, const GstCLOnnx *onnx, const Onnx__Node *node,
    GstCLLayerKind kind, gint inputs, GError **error)
{
  g_autofree gchar *groups = g_strdup_printf ("%d", kind == GST_CL_LAYER_FILTER ? inputs : 1);
  const gchar *shape = kinds[kind].kernel_shape;

  self->inputs = inputs;
  return gst_cl_onnx_check_attribute (node, "kernel_shape", shape, shape, error) &&
      check_window (node, kinds[kind].strides, kinds[kind].pads, error) &&
      read_weights (self, onnx, node, kind, error) && read_bias (self, onnx, node, error) &&
      gst_cl_onnx_check_attribute (node, "group", "1", groups, error);
}

void
gst_cl_layer_clear (GstCLLayer *self)
{
  g_clear_pointer (&self->weights, g_free);
  g_clear_pointer (&self->bias, g_free);
}

/* ceil_mode makes no difference, since every size that is pooled is even. */
gboolean
gst_cl_layer_check_pool (const Onnx__Node *node, GError **error)
{
  return gst_cl_onnx_check_attribute (node, "kernel_shape", "none", "2,2", error) &&
      check_window (node, "2,2", "0,0,0,0", error);
}

gboolean
gst_cl_layer_check_resize (const GstCLOnnx *onnx, const Onnx__Node *node, GError **error)
{
  if (!gst_cl_onnx_check_attribute (node, "mode", "nearest", "nearest", error) ||
      !gst_cl_onnx_check_attribute (
          node, "coordinate_transformation_mode", "half_pixel", "asymmetric", error) ||
      !gst_cl_onnx_check_attribute (node, "nearest_mode", "round_prefer_floor", "floor", error))
    return FALSE;

  g_autofree GstCLOnnxFloats *scales = gst_cl_onnx_read_floats (onnx, node, RESIZE_SCALES, error);
  if (!scales)
    return FALSE;

  const gfloat *values = scales->values;
  return (scales->rank == 1 && scales->dims[0] == 4 && values[0] == 1 && values[1] == 1 &&
             values[2] == 2 && values[3] == 2) ||
      gst_cl_onnx_fail (error, node, "scales other than 1,1,2,2 are unsupported");
}

gboolean
gst_cl_layer_check_reshape (
    const GstCLOnnx *onnx, const Onnx__Node *node, gint channels, GError **error)
{
  gint64 shape[3];

  if (!gst_cl_onnx_read_integers (onnx, node, RESHAPE_SHAPE, shape, G_N_ELEMENTS (shape), error))
    return FALSE;
  return (shape[0] == 1 && shape[1] == -1 && shape[2] == channels) ||
      gst_cl_onnx_fail (error, node, "the shape must be 1,-1,%d", channels);
}
