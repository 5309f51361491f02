/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element as a const struct. The base class owns negotiation, memory, the context, a snapshot
 * of the settings for each frame, meta and error reporting. */
#pragma once

#include <gst/cl/gstclkernel.h>
#include <gst/cl/gstclproperty.h>

GST_CL_BEGIN_API

/* What a pad carries. */
typedef enum {
  GST_CL_PICTURES = 1 << 0, /* the common 8-bit formats; the default */
  GST_CL_RARE_PICTURES = 1 << 1, /* GRAY16_LE, AYUV and P010_10LE */
  GST_CL_MATRICES = 1 << 2, /* of f32 */
  GST_CL_INTEGER_MATRICES = 1 << 3, /* of s32 and u64 */
} GstCLKinds;

typedef enum {
  /* describe_output may change this. */
  GST_CL_SETS_SIZE = 1 << 0,
  GST_CL_SETS_FORMAT = 1 << 1,

  /* Downstream may ask for another. */
  GST_CL_ANY_SIZE = 1 << 2,
  GST_CL_ANY_FORMAT = 1 << 3,

  /* Downstream may ask for an f32 matrix in place of the picture. It has one channel for grey and
   * YUV, and for RGB as many as a pixel has bytes. */
  GST_CL_MAY_GIVE_MATRIX = 1 << 4,

  /* Adds the property "roi-type": the output is then the input, except in regions of that type. */
  GST_CL_REGIONS = 1 << 5,

  /* Given the same settings, formats, offsets and strides, .run does the same for every frame. If
   * it only launches kernels, the library then repeats those without calling it. */
  GST_CL_REPEATS = 1 << 6,
} GstCLElementFlags;

/* Only the first four fields and .run are required. */
typedef struct {
  const gchar *name; /* "clthreshold" */
  const gchar *title; /* "Threshold" */
  const gchar *klass; /* "Filter/Effect/Video" */
  const gchar *description;

  const GstCLProperty *properties; /* up to one without a name */
  gsize settings_size;
  gsize state_size;
  GDestroyNotify clear_state; /* frees what the state holds, but not the state */

  GstCLKinds takes, gives;
  GstCLElementFlags flags;
  guint min_inputs, max_inputs; /* a maximum above 1 makes it an aggregator with pads sink_%u */
  GType (*get_interface) (void); /* one that consists of properties, such as GstVideoDirection */

  /* Changes @output, which starts as the first input's format. Runs in any thread. When a setting
   * changes the answer, the element negotiates again before the next frame. */
  gboolean (*describe_output) (gconstpointer settings, const GstCLFormat *inputs, guint n_inputs,
      GstCLFormat *output, GError **error);

  /* With GST_CL_ANY_SIZE, narrows the size and pixel aspect ratio in @output. What it leaves open
   * becomes the nearest to @wanted, which is what describe_output gave. */
  void (*fixate_size) (const GstCLFormat *wanted, GstStructure *output);

  /* Sees stream-start and tag events, may note them in fields of @settings that are not
   * properties, and returns the event to send on. */
  GstEvent *(*follow_event) (gpointer settings, GstEvent *event);

  /* Runs before .run whenever the settings or the formats have changed: checks values, loads
   * files. A controller changes the settings for every frame, so compare before loading again. */
  void (*prepare) (GstCLJob *job);

  void (*run) (GstCLJob *job);

  const gchar *author; /* of an element that is not this project's */
} GstCLElementInfo;

/* @info must last for ever. */
gboolean gst_cl_element_register (GstPlugin *plugin, const GstCLElementInfo *info);

GST_CL_END_API
