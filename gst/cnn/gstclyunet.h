/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Faces from YuNet, as OpenCV's FaceDetectorYN finds them. */
#pragma once

#include <gst/cl/gstcljob.h>

typedef struct _GstCLYunet GstCLYunet;

typedef struct {
  gdouble score_threshold, iou_threshold;
  gint max_candidates;
  gint max_working_size; /* 0 for no limit */
} GstCLYunetOptions;

/* Makes *@self the model at @path, unless it is that already. Makes it NULL if @path is NULL, or if
 * the job fails. */
void gst_cl_yunet_load (GstCLYunet **self, GstCLJob *job, const gchar *path);

/* Appends the GstCLFace in @image to @faces, from the best score down. */
void gst_cl_yunet_find (const GstCLYunet *self, GstCLJob *job, const GstCLImage *image,
    const GstCLYunetOptions *options, GArray *faces);

void gst_cl_yunet_free (GstCLYunet *self);
