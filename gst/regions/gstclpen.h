/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How cloverlay draws labels and results. */
#pragma once

#include <gst/ops/gstcldraw.h>

typedef struct {
  GstCLDrawing *drawing;
  gint width, height; /* of the frame */
  guint32 color; /* the user's, or 0 */
  gint thickness, text_scale;
} GstCLPen;

/* The user's colour if there is one, else @usual. */
guint32 gst_cl_pen_choose (const GstCLPen *self, guint32 usual);

/* Draws @text, which may be any bytes, on a plate of @color that is moved to fit in the frame. */
void gst_cl_pen_label (const GstCLPen *self, gint x, gint y, guint32 color, const gchar *text);
gint gst_cl_pen_get_label_height (const GstCLPen *self);

/* Bit n of @kinds asks for the results whose GstCLResultKind is n. */
void gst_cl_pen_draw_results (const GstCLPen *self, GstBuffer *buffer, guint kinds);
