/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsweep.h"

#include "gstclview.h"

#include <gst/face/gstclgroup.h>
#include <math.h>

/* Half of OpenCV's, for dark skin and shade. */
#define MIN_DEVIATION (GST_CL_CASCADE_MIN_DEVIATION / 2)

/* Cascades find next to nothing in a picture that is enlarged further. */
#define UPRIGHT_ENLARGEMENT 2

/* The most degrees from one turned copy to the next. OpenCV's cascades bear about half as many. */
#define TILT_STEP 30

/* Turned copies are this many times smaller than the frame, and the search wins some of it back. */
#define TILT_SHRINK 2
#define TILT_ENLARGEMENT 1.6f

/* A close-up, in the cascade's windows: its size, the suspect's, and the sizes that are tried. */
#define CLOSE_UP_SIZE 3.75
#define CLOSE_UP_FACE 2.5
#define CLOSE_UP_SMALLEST GST_CL_CASCADE_DENSE_SCALE
#define CLOSE_UP_LARGEST 3.25
#define CLOSE_UP_SCALE_FACTOR 1.1

/* The most that are searched at once. */
#define CLOSE_UP_PIXELS (4 << 20)

/* Blank ones fill their number up to a multiple of this, so that few plans serve all frames. */
#define CLOSE_UP_ROUNDING 16

typedef struct {
  GstCLCascadeSearch *search;
  GstCLJob *job;
  const GstCLFaceSettings *settings;
  const GstCLPlane *luma;
  gint window_width, window_height;
  guint64 enough_hits;

  GArray *suspects;
  GArray *close_ups; /* a GstCLView of each suspect that needs one */
  GArray *owners; /* guint: the suspect of each close-up */
} Sweep;

static GPtrArray *
find_hits (const Sweep *self, const GstCLPlane *plane, const GstCLCascadeRegion *regions,
    gint n_regions, gdouble scale_factor)
{
  GstCLCascadeOptions options = { scale_factor, 0, MIN_DEVIATION };

  return gst_cl_cascade_search_run (self->search, self->job, plane, regions, n_regions, &options);
}

/* @hits lie in @area, which shows @view. Only the centre of a box turns back. */
static void
add_suspects (Sweep *self, const GArray *hits, const GstVideoRectangle *area, const GstCLView *view)
{
  g_autoptr (GArray) clusters = gst_cl_cluster_boxes (hits, 0);

  for (guint i = 0; i < clusters->len; i++) {
    const GstCLBoxCluster *cluster = &g_array_index (clusters, GstCLBoxCluster, i);
    const GstVideoRectangle *box = &cluster->mean;
    GstCLView close_up = gst_cl_view_move (view, box->x - area->x + (box->w - area->w) / 2.0,
        box->y - area->y + (box->h - area->h) / 2.0);
    gdouble width = box->w * view->scale, height = box->h * view->scale;
    GstCLSuspect suspect = { { (gint) lround (close_up.x - width / 2),
                                 (gint) lround (close_up.y - height / 2), (gint) width,
                                 (gint) height },
      cluster->count };

    if (suspect.hits <= self->enough_hits) {
      close_up.scale = width / (CLOSE_UP_FACE * self->window_width);
      g_array_append_val (self->close_ups, close_up);
      g_array_append_val (self->owners, self->suspects->len);
    }
    g_array_append_val (self->suspects, suspect);
  }
}

static GstCLView
view_whole (const GstCLPlane *luma, gdouble angle, gdouble scale)
{
  return (GstCLView){ luma->width / 2.0, luma->height / 2.0, angle, scale };
}

static void
sweep_upright (Sweep *self)
{
  GstCLCascadeRegion frame = gst_cl_face_settings_get_region (self->settings, self->luma);
  GstCLView view = view_whole (self->luma, 0, 1);

  frame.max_enlargement = UPRIGHT_ENLARGEMENT;

  g_autoptr (GPtrArray) hits =
      find_hits (self, self->luma, &frame, 1, self->settings->scale_factor);
  add_suspects (self, g_ptr_array_index (hits, 0), &frame.area, &view);
}

/* Just large enough to show all of the frame. */
static GstCLCascadeRegion
make_tilted_region (const Sweep *self, gdouble angle)
{
  const GstCLFaceSettings *settings = self->settings;
  gdouble cosine = fabs (cos (angle)) / TILT_SHRINK, sine = fabs (sin (angle)) / TILT_SHRINK;

  return (GstCLCascadeRegion){
    .area.w = (gint) ceil (self->luma->width * cosine + self->luma->height * sine),
    .area.h = (gint) ceil (self->luma->width * sine + self->luma->height * cosine),
    .min_width = settings->min_size_width / TILT_SHRINK,
    .min_height = settings->min_size_height / TILT_SHRINK,
    .max_width = settings->max_size_width / TILT_SHRINK,
    .max_height = settings->max_size_height / TILT_SHRINK,
    .max_enlargement = TILT_ENLARGEMENT,
  };
}

static void
sweep_tilted (Sweep *self, gdouble max_tilt)
{
  gint steps = (gint) ceil (max_tilt / TILT_STEP), n_views = 2 * steps, width = 0, height = 0;
  g_autofree GstCLView *views = g_new (GstCLView, n_views);
  g_autofree GstCLCascadeRegion *regions = g_new (GstCLCascadeRegion, n_views);

  for (gint i = 0; i < n_views; i++) {
    gint step = i < steps ? i - steps : i - steps + 1;

    views[i] = view_whole (self->luma, step * max_tilt / steps * G_PI / 180, TILT_SHRINK);
    regions[i] = make_tilted_region (self, views[i].angle);
    width = MAX (width, regions[i].area.w);
    height = MAX (height, regions[i].area.h);
  }
  for (gint i = 0; i < n_views; i++) {
    regions[i].area.x = (width - regions[i].area.w) / 2;
    regions[i].area.y = (height - regions[i].area.h) / 2 + i * height;
  }

  const GstCLPlane *turned =
      gst_cl_job_scratch_plane (self->job, width, n_views * height, 1, GST_CL_U8);
  gst_cl_draw_views (self->job, self->luma, views, n_views, GST_CL_BORDER_CONSTANT, turned);

  g_autoptr (GPtrArray) hits =
      find_hits (self, turned, regions, n_views, self->settings->scale_factor);
  for (gint i = 0; i < n_views; i++) {
    add_suspects (self, g_ptr_array_index (hits, i),
        &(GstVideoRectangle){ 0, i * height, width, height }, &views[i]);
  }
}

/* Takes the close-ups from @first on, as many as @sheet has parts of @height. */
static void
search_sheet (Sweep *self, const GstCLPlane *sheet, gint height, gint first)
{
  gint count = sheet->height / height;
  g_autofree GstCLCascadeRegion *regions = g_new (GstCLCascadeRegion, count);

  for (gint i = 0; i < count; i++) {
    regions[i] = (GstCLCascadeRegion){ { 0, i * height, sheet->width, height },
      CLOSE_UP_SMALLEST * self->window_width, CLOSE_UP_SMALLEST * self->window_height,
      (gint) (CLOSE_UP_LARGEST * self->window_width),
      (gint) (CLOSE_UP_LARGEST * self->window_height) };
  }
  /* The black around a turned copy is quick to search, but its edge raises false alarms. */
  gst_cl_draw_views (self->job, self->luma, &g_array_index (self->close_ups, GstCLView, first),
      count, GST_CL_BORDER_REPLICATE, sheet);

  g_autoptr (GPtrArray) hits = find_hits (self, sheet, regions, count, CLOSE_UP_SCALE_FACTOR);
  for (gint i = 0; i < MIN (count, (gint) self->owners->len - first); i++) {
    guint owner = g_array_index (self->owners, guint, first + i);

    g_array_index (self->suspects, GstCLSuspect, owner).hits +=
        ((const GArray *) g_ptr_array_index (hits, i))->len;
  }
}

static void
search_close_ups (Sweep *self)
{
  gint width = (gint) (CLOSE_UP_SIZE * self->window_width);
  gint height = (gint) (CLOSE_UP_SIZE * self->window_height);
  gint count = (gint) GST_ROUND_UP_N (self->close_ups->len, CLOSE_UP_ROUNDING),
       most = MIN (count, CLOSE_UP_PIXELS / (width * height));
  const GstCLPlane *room = gst_cl_job_scratch_plane (self->job, width, most * height, 1, GST_CL_U8);

  g_array_set_size (self->close_ups, count);
  for (gint first = 0; first < count; first += most) {
    GstCLPlane sheet = gst_cl_plane_crop (room, 0, 0, width, MIN (most, count - first) * height);

    search_sheet (self, &sheet, height, first);
  }
}

GArray *
gst_cl_sweep (GstCLCascadeSearch *search, GstCLJob *job, const GstCLFaceSettings *settings,
    gdouble max_tilt, guint64 enough_hits)
{
  const GstCLCascade *cascade = gst_cl_cascade_search_get_cascade (search);
  g_autoptr (GArray) close_ups = g_array_new (FALSE, TRUE, sizeof (GstCLView));
  g_autoptr (GArray) owners = g_array_new (FALSE, FALSE, sizeof (guint));
  Sweep self = { search, job, settings, gst_cl_job_luma (job, gst_cl_job_input (job)),
    cascade->width, cascade->height, enough_hits, g_array_new (FALSE, FALSE, sizeof (GstCLSuspect)),
    close_ups, owners };

  gst_cl_prepare_views (job, self.luma);
  if (MIN (self.luma->width, self.luma->height) < 2 ||
      gst_cl_face_settings_skip (settings, job, self.luma))
    return self.suspects;
  sweep_upright (&self);
  if (max_tilt > 0)
    sweep_tilted (&self, max_tilt);
  if (close_ups->len > 0)
    search_close_ups (&self);
  return self.suspects;
}
