/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A network of YuNet's kind, with its layers fused into units of one launch each.
 *
 * A unit mixes channels with a 1x1 convolution, filters each channel with a 3x3 one, and rectifies.
 * It stores its result in up to three forms. The first unit also runs the stem, a rectified 3x3
 * convolution of the picture with a stride of 2. A head is a unit that gives the four outputs of a
 * level together, and does not rectify. */
#pragma once

#include <gst/gst.h>

/* Channels come in groups of this many, filled up with zeros. */
#define GST_CL_NETWORK_GROUP 16
#define GST_CL_NETWORK_MAX_CHANNELS 256
#define GST_CL_NETWORK_MAX_UNITS 64

/* The rows of weights of the stem. */
#define GST_CL_NETWORK_STEM_ROWS (1 + 3 * 3 * 3)

/* The cells of the levels are 8, 16 and 32 pixels wide. */
#define GST_CL_NETWORK_LEVELS 3
#define GST_CL_NETWORK_STRIDE(level) (8 << (level))
#define GST_CL_NETWORK_MAX_STRIDE GST_CL_NETWORK_STRIDE (GST_CL_NETWORK_LEVELS - 1)

/* Where each output starts among a head's channels. */
enum {
  GST_CL_HEAD_CLASS,
  GST_CL_HEAD_OBJECT,
  GST_CL_HEAD_BOX,
  GST_CL_HEAD_LANDMARKS = GST_CL_HEAD_BOX + 4,
};

typedef struct _GstCLUnit GstCLUnit;

typedef struct {
  GstCLUnit *unit; /* that stores it; NULL for a tensor that nothing wants */
  gint stride; /* pixels of the picture for each of its own */
  gint channels; /* without the zeros that fill the last group */
  guint last_reader; /* the index of a unit, or G_MAXUINT if a head reads it */
} GstCLTensor;

struct _GstCLUnit {
  guint index;
  const GstCLTensor *source; /* NULL for the stem's result */
  gint stride, channels;
  gint first_row; /* of its weights */

  GstCLTensor plain;
  GstCLTensor pooled; /* the maximum of each 2x2 */
  GstCLTensor merged; /* enlarged to twice the size, and added to the lateral tensor */
  const GstCLTensor *lateral;
};

typedef struct {
  GstCLUnit units[GST_CL_NETWORK_MAX_UNITS]; /* in the order that they run */
  guint n_units;
  GstCLUnit heads[GST_CL_NETWORK_LEVELS]; /* which run last, and store nothing */

  /* Rows of a float for each channel of a group. First comes the stem: its bias, and a row for
   * each [y][x][blue, green, red]. Each group of each unit then has the mixing's bias, a row for
   * each input channel, the filter's bias, and a row for each [y][x]. */
  GArray *weights;
} GstCLNetwork;

/* @bytes are those of an ONNX file. Errors are phrased as in gstclonnx.h. */
GstCLNetwork *gst_cl_network_parse (GBytes *bytes, GError **error);

void gst_cl_network_free (GstCLNetwork *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCLNetwork, gst_cl_network_free)

/* The channels that @self mixes, in whole groups. */
gint gst_cl_unit_count_inputs (const GstCLUnit *self);

/* The rows of weights for each group of its own channels. */
gint gst_cl_unit_count_rows (const GstCLUnit *self);

static inline gint
gst_cl_network_pad_channels (gint channels)
{
  return GST_ROUND_UP_N (channels, GST_CL_NETWORK_GROUP);
}
