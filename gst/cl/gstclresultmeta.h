/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What an analysis element found in a frame, as meta and as a bus message: see docs/results.md.
 *
 * Places are in pixels of the frame that carries the meta, and pixel (0, 0) has its centre at
 * (0, 0). A result never changes, so any thread may read it. */
#pragma once

#include <gst/cl/gstcljob.h>

GST_CL_BEGIN_API

/* A message spells out this many items. Doing so for all would cost more than finding them. */
#define GST_CL_MAX_LISTED 32

typedef enum {
  GST_CL_RESULT_KEYPOINTS, /* of GstCLKeypoint, whose values are gfloat: a descriptor */
  GST_CL_RESULT_LINES, /* of GstCLLine, which have no values */
  GST_CL_RESULT_CONTOURS, /* of GstCLContour, whose values are GstCLPoint */
  GST_CL_RESULT_HISTOGRAMS, /* of GstCLHistogram, whose values are guint32: a count for each bin */
  GST_CL_RESULT_STATISTICS, /* of GstCLStatistics, which have no values */
  GST_CL_RESULT_CLUSTERS, /* of GstCLCluster, which have no values */
} GstCLResultKind;

/* The part of a result's values that belongs to one item. */
typedef struct {
  guint32 first, length;
} GstCLRange;

typedef struct {
  gfloat x, y;
} GstCLPoint;

/* As OpenCV's KeyPoint. */
typedef struct {
  gfloat x, y;
  gfloat size; /* the diameter of the neighbourhood */
  gfloat angle; /* degrees, clockwise from the x axis; -1 if it has none */
  gfloat response;
  gint32 octave;
  GstCLRange descriptor; /* empty for a corner */
} GstCLKeypoint;

/* The points where x cos theta + y sin theta = rho. */
typedef struct {
  gfloat rho, theta;
  guint32 votes;
  GstCLPoint start, end; /* where it crossed the edges of the frame in which it was found */
} GstCLLine;

/* A closed polygon. A parent comes before its children. */
typedef struct {
  GstCLRange points;
  gint32 parent; /* the index of the contour around this one, or -1 */
  gboolean is_hole;
  GstVideoRectangle box;
  gdouble area;
} GstCLContour;

/* A joint histogram names several channels. The last of them varies fastest in the counts. */
typedef struct {
  gchar channels[8]; /* "Y", "R", "UV" */
  guint32 bins; /* for each channel, of equal width over 0 to 255 */
  GstCLRange counts;
} GstCLHistogram;

typedef struct {
  gchar channel[8]; /* "Y", "R", "A"; in a matrix "0" to "3" */
  gdouble mean, stddev, min, max;
  GstCLPoint min_place, max_place; /* (-1, -1) once it has moved out of the frame */
} GstCLStatistics;

/* Its index is its label. */
typedef struct {
  gfloat red, green, blue; /* of its centre, from 0 to 255 */
  gfloat share; /* of the frame's pixels, from 0 to 1 */
  gfloat variance; /* the mean squared distance of those from the centre */
} GstCLCluster;

typedef struct {
  GstMeta meta;

  GQuark source; /* the kind of element: "clsift" */
  GstCLResultKind kind;
  guint count;
  GBytes *items, *values; /* never NULL */
} GstCLResultMeta;

GType gst_cl_result_meta_api_get_type (void);
#define GST_CL_RESULT_META_API_TYPE (gst_cl_result_meta_api_get_type ())

/**
 * gst_cl_buffer_iterate_results: (skip)
 * @buffer: a frame
 * @state: points to %NULL at first
 *
 * Returns: (transfer none) (nullable): the next result on @buffer
 */
GstCLResultMeta *gst_cl_buffer_iterate_results (GstBuffer *buffer, gpointer *state);

/**
 * gst_cl_buffer_get_result:
 * @buffer: a frame
 * @source: a kind of element, such as "clsift"
 *
 * Returns: (transfer none) (nullable): the latest result of such an element
 */
GstCLResultMeta *gst_cl_buffer_get_result (GstBuffer *buffer, const gchar *source);

/**
 * gst_cl_result_meta_describe_item:
 * @self: a result
 * @index: below its count
 *
 * Returns: (transfer full): the item, with the fields that it has in a message
 */
GstStructure *gst_cl_result_meta_describe_item (const GstCLResultMeta *self, guint index);

/* Bindings read .items and .values instead of the rest. */
#ifndef __GI_SCANNER__

/* The array of self->count items. */
gconstpointer gst_cl_result_meta_get_items (const GstCLResultMeta *self);

/* The array of range.length values. */
gconstpointer gst_cl_result_meta_get_values (const GstCLResultMeta *self, GstCLRange range);

/* Takes @items and @values. Either may be NULL for none. */
GstCLResultMeta *gst_cl_buffer_add_result (
    GstBuffer *buffer, const gchar *source, GstCLResultKind kind, GBytes *items, GBytes *values);

/* For elements: adds a result to the output buffer and posts it, both under the element's name.
 * Takes @items and @values. Does nothing else if the job has failed. */
void gst_cl_job_publish (GstCLJob *job, GstCLResultKind kind, GBytes *items, GBytes *values);

/* Sets the box and the area of @contour from its own @points. */
void gst_cl_contour_measure (GstCLContour *contour, const GstCLPoint *points);

#endif

GST_CL_END_API
