/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An ONNX file as nodes and constants, looked up by name. Errors are phrased to follow the words
 * "Could not use the model FILE:". */
#pragma once

#include "onnx.pb-c.h"

#include <gst/gst.h>

#define GST_CL_ONNX_MAX_RANK 4

typedef struct {
  Onnx__Model *model;
  const Onnx__Graph *graph;
  GHashTable *producers; /* of Onnx__Node, by the name of the first output */
  GHashTable *constants; /* of Onnx__Tensor */
} GstCLOnnx;

/* A constant of finite floats. */
typedef struct {
  guint rank;
  gint dims[GST_CL_ONNX_MAX_RANK];
  gfloat values[];
} GstCLOnnxFloats;

GstCLOnnx *gst_cl_onnx_parse (GBytes *bytes, GError **error);
void gst_cl_onnx_free (GstCLOnnx *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLOnnx, gst_cl_onnx_free)

/* Sets @error, naming @node unless that is NULL, and returns FALSE. */
gboolean gst_cl_onnx_fail (GError **error, const Onnx__Node *node, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);

/* The name of an input, or "" if @node leaves it out. */
const gchar *gst_cl_onnx_get_input (const Onnx__Node *node, guint index);

/* These read the constant that is an input of @node. Free the floats with g_free. */
GstCLOnnxFloats *gst_cl_onnx_read_floats (
    const GstCLOnnx *self, const Onnx__Node *node, guint index, GError **error);
gboolean gst_cl_onnx_read_integers (const GstCLOnnx *self, const Onnx__Node *node, guint index,
    gint64 *values, guint n_values, GError **error);

/* Fails unless an attribute, or @fallback if it is left out, is @wanted. Integers are compared as
 * text, separated by commas. */
gboolean gst_cl_onnx_check_attribute (const Onnx__Node *node, const gchar *name,
    const gchar *fallback, const gchar *wanted, GError **error);
