/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltilt.h"

#include <math.h>

/* The most degrees from one copy to the next. OpenCV's cascades bear about half as many. */
#define TILT_STEP 30

#define SHRINK 2
#define FRACTION_BITS 12

typedef struct {
  gint32 origin_x, origin_y, across_x, across_y, down_x, down_y;
} View;

static gint32
to_fixed (gdouble value)
{
  return (gint32) lround (value * (1 << FRACTION_BITS));
}

/* A view of @width x @height with the same centre as @luma. */
static View
make_view (const GstCLPlane *luma, gdouble angle, gint width, gint height)
{
  gint32 cosine = to_fixed (SHRINK * cos (angle)), sine = to_fixed (SHRINK * sin (angle));

  return (View){ to_fixed ((luma->width - 1) / 2.0) - width / 2 * cosine + height / 2 * sine,
    to_fixed ((luma->height - 1) / 2.0) - width / 2 * sine - height / 2 * cosine, cosine, sine,
    -sine, cosine };
}

/* The part of a view of @width x @height that shows the picture. */
static GstVideoRectangle
bounds_in_view (const GstCLPlane *luma, gdouble angle, gint width, gint height)
{
  gdouble cosine = fabs (cos (angle)) / SHRINK, sine = fabs (sin (angle)) / SHRINK;
  gint across = (gint) CLAMP (luma->width * cosine + luma->height * sine, 1, width);
  gint down = (gint) CLAMP (luma->width * sine + luma->height * cosine, 1, height);

  return (GstVideoRectangle){ (width - across) / 2, (height - down) / 2, across, down };
}

/* @box is in the view whose first row is @top. Only its centre turns back. */
static GstCLFace
to_face (const View *view, gint top, const GstVideoRectangle *box)
{
  gint x = box->x + box->w / 2, y = box->y - top + box->h / 2;
  gint centre_x = (view->origin_x + x * view->across_x + y * view->down_x) / (1 << FRACTION_BITS);
  gint centre_y = (view->origin_y + x * view->across_y + y * view->down_y) / (1 << FRACTION_BITS);

  return (GstCLFace){ .box = { centre_x - box->w * SHRINK / 2, centre_y - box->h * SHRINK / 2,
                          box->w * SHRINK, box->h * SHRINK } };
}

static gdouble
angle_of (gint view, gint n_views, gdouble max_tilt)
{
  gint steps = view / 2 + 1;

  return (view % 2 ? -2 : 2) * steps * max_tilt / n_views * G_PI / 180;
}

void
gst_cl_find_tilted_faces (GstCLCascadeSearch *search, GstCLJob *job,
    const GstCLFaceSettings *settings, gdouble max_tilt, GArray *faces)
{
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  gint n_views = 2 * (gint) ceil (max_tilt / TILT_STEP), width = 1, height = 1;
  g_autofree View *views = g_new (View, n_views);
  g_autofree GstCLCascadeRegion *regions = g_new (GstCLCascadeRegion, n_views);

  for (gint i = 0; i < n_views; i++) {
    GstVideoRectangle needed =
        bounds_in_view (luma, angle_of (i, n_views, max_tilt), G_MAXINT, G_MAXINT);

    width = MAX (width, needed.w);
    height = MAX (height, needed.h);
  }
  for (gint i = 0; i < n_views; i++) {
    gdouble angle = angle_of (i, n_views, max_tilt);

    views[i] = make_view (luma, angle, width, height);
    regions[i] = (GstCLCascadeRegion){ bounds_in_view (luma, angle, width, height),
      settings->min_size_width / SHRINK, settings->min_size_height / SHRINK,
      settings->max_size_width / SHRINK, settings->max_size_height / SHRINK };
    regions[i].area.y += i * height;
  }

  const GstCLPlane *turned = gst_cl_job_scratch_plane (job, width, n_views * height, 1, GST_CL_U8);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "regions/turn.cl", "turn");

  gst_cl_kernel_add_input (kernel, luma);
  gst_cl_kernel_add_output (kernel, turned);
  gst_cl_kernel_add_table (kernel, views, n_views * sizeof *views);
  gst_cl_kernel_add_int (kernel, height);
  gst_cl_kernel_run_spans (kernel, turned);

  g_autoptr (GPtrArray) found = gst_cl_cascade_search_run (
      search, job, turned, regions, n_views, settings->scale_factor, settings->min_neighbors);

  for (gint i = 0; i < n_views; i++) {
    const GArray *boxes = g_ptr_array_index (found, i);

    for (guint j = 0; j < boxes->len; j++) {
      GstCLFace face =
          to_face (&views[i], i * height, &g_array_index (boxes, GstVideoRectangle, j));

      g_array_append_val (faces, face);
    }
  }
}
