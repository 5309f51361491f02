/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding tilted faces with a cascade, which knows only upright ones, in turned copies of the
 * frame. These have half its size, so such a face must be twice as large as the cascade's window.
 */
#pragma once

#include <gst/face/gstclfacefinder.h>

/* Adds the faces that lean by up to @max_tilt degrees to @faces, a GArray of GstCLFace. A face may
 * be added more than once. @search keeps its plan for the copies, so it is not the finder's. */
void gst_cl_find_tilted_faces (GstCLCascadeSearch *search, GstCLJob *job,
    const GstCLFaceSettings *settings, gdouble max_tilt, GArray *faces);
