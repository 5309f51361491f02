/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Drawing on a job's frame, in the frame's own format and in one launch.
 *
 * Shapes are opaque, later ones cover earlier ones, and they may reach any distance outside the
 * frame. Pixel (0, 0) has its centre at (0, 0). A chroma sample takes the colour of the last shape
 * on any of its pixels. */
#pragma once

#include <gst/cl/gstcljob.h>

typedef struct _GstCLDrawing GstCLDrawing;

/* Builds the kernel, so that the first frame with a shape does not stall. For an element's
 * prepare. */
void gst_cl_drawing_prepare (GstCLJob *job);

GstCLDrawing *gst_cl_drawing_new (GstCLJob *job);

/* Draws on the job's canvas and frees @self. If no shape is in the frame, it asks for no canvas. */
void gst_cl_drawing_finish (GstCLDrawing *self);

/* These apply to the shapes that follow. At first they are white and 1. */
void gst_cl_drawing_set_color (GstCLDrawing *self, guint32 rgb);
void gst_cl_drawing_set_thickness (GstCLDrawing *self, gint pixels);

/* The outline lies inside @box. */
void gst_cl_drawing_add_box (GstCLDrawing *self, const GstVideoRectangle *box);
void gst_cl_drawing_add_filled_box (GstCLDrawing *self, const GstVideoRectangle *box);

void gst_cl_drawing_add_line (GstCLDrawing *self, gdouble x0, gdouble y0, gdouble x1, gdouble y1);
void gst_cl_drawing_add_ellipse (
    GstCLDrawing *self, gdouble x, gdouble y, gdouble x_radius, gdouble y_radius);
void gst_cl_drawing_add_dot (GstCLDrawing *self, gdouble x, gdouble y, gdouble radius);

/* One line of UTF-8, from its top left corner. Each character takes GST_CL_GLYPH_WIDTH x
 * GST_CL_GLYPH_HEIGHT pixels (gstclfont.h), times @scale. */
void gst_cl_drawing_add_text (GstCLDrawing *self, gint x, gint y, gint scale, const gchar *text);
