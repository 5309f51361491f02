/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a frame on the host with a few threads, since one core is several times slower than the
 * way to a GPU. Private to the library. */
#pragma once

#include "gstclimage.h"

typedef struct _GstCLCopier GstCLCopier;

GstCLCopier *gst_cl_copier_new (void);
void gst_cl_copier_free (GstCLCopier *self);

/* Copies @frame to @data, in the layout of @image. */
void gst_cl_copier_run (
    GstCLCopier *self, const GstVideoFrame *frame, const GstCLImage *image, guint8 *data);
