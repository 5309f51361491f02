/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clhoughlines
 *
 * Finds straight lines through the pixels that are not black, as OpenCV's HoughLines does, and
 * passes the frame on. They come as result meta, those with the most votes first. The time grows
 * with the number of such pixels, so give it edges. The table of votes, angles by distances, may
 * have up to 2^27 cells and 65000 distances.
 *
 * gst-launch-1.0 -m v4l2src ! clcanny ! clhoughlines threshold=150 max-lines=20 ! cloverlay !
 * videoconvert ! autovideosink
 */
#include <gst/ops/gstclranking.h>
#include <math.h>

#include "gstclmask.h"

#define KERNELS "features/hough.cl"
#define MAX_DISTANCES 65000
#define MAX_CELLS (1 << 27)
#define GPU_GROUP 1024
#define SPARE_WORDS 16 /* of local memory, for the bin of stray votes and for the driver */

typedef struct {
  gdouble rho, theta, min_theta, max_theta;
  guint threshold, max_lines;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_DOUBLE (Settings, rho, "Step between distances, in pixels", 0.1, 1000, 1),
  GST_CL_DOUBLE (Settings, theta, "Step between angles, in radians", 1e-4, G_PI, G_PI / 180),
  GST_CL_DOUBLE (Settings, min_theta, "First angle", 0, G_PI, 0),
  GST_CL_DOUBLE (Settings, max_theta, "Last angle", 0, G_PI, G_PI),
  GST_CL_UINT (Settings, threshold, "Votes that a line must exceed", 0, G_MAXINT, 100),
  GST_CL_UINT (Settings, max_lines, "Keep this many of the strongest (0: all)", 0, G_MAXINT, 100),
  { NULL },
};

/* The lines that can be voted for. The steps are floats, so that they round as OpenCV's do. */
typedef struct {
  gfloat rho, theta, first_angle;
  gint n_angles;

  /* The distances that pass through the frame. Column @origin is distance 0. */
  gint n_columns, origin;
} Grid;

typedef struct {
  Grid grid;
  GstCLPoint *normals; /* of each angle, in distances for each pixel */
  GstCLList points, peaks;
} State;

static void
clear_state (gpointer data)
{
  State *state = data;

  g_free (state->normals);
  gst_cl_list_clear (&state->points);
  gst_cl_list_clear (&state->peaks);
}

static gboolean
lay_out_grid (GstCLJob *job, const Settings *settings, const GstCLFormat *format, Grid *grid)
{
  *grid = (Grid){ settings->rho, settings->theta, settings->min_theta };
  grid->origin = ceilf (format->width / grid->rho);
  grid->n_columns = grid->origin + ceilf (hypotf (format->width, format->height) / grid->rho) + 1;
  grid->n_angles = floor ((settings->max_theta - settings->min_theta) / grid->theta) + 1;

  /* Half a turn on, the lines are the same again. */
  if (grid->n_angles > 1 && fabs (G_PI - (grid->n_angles - 1) * grid->theta) < grid->theta / 2)
    grid->n_angles--;

  if (settings->min_theta > settings->max_theta)
    gst_cl_job_fail (job, "min-theta is greater than max-theta");
  else if (grid->n_columns > MAX_DISTANCES || grid->n_columns > MAX_CELLS / grid->n_angles)
    gst_cl_job_fail (job, "rho and theta are too fine: they give %d distances at %d angles",
        grid->n_columns, grid->n_angles);
  return !gst_cl_job_has_failed (job);
}

static void
prepare (GstCLJob *job)
{
  State *state = gst_cl_job_get_state (job);
  Grid *grid = &state->grid;

  if (!lay_out_grid (
          job, gst_cl_job_get_settings (job), gst_cl_job_get_input_format (job, 0), grid))
    return;

  gfloat angle = grid->first_angle, per_pixel = 1 / grid->rho;

  state->normals = g_renew (GstCLPoint, state->normals, grid->n_angles);
  for (gint i = 0; i < grid->n_angles; i++) {
    state->normals[i] =
        (GstCLPoint){ cos ((gdouble) angle) * per_pixel, sin ((gdouble) angle) * per_pixel };
    angle += grid->theta;
  }
}

static void
vote (GstCLJob *job, const State *state, const GstCLPlane *votes)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  gint n_bins = MIN ((gsize) votes->width, device->local_memory / sizeof (gint32) - SPARE_WORDS);
  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, "vote");

  gst_cl_kernel_add_list (kernel, &state->points);
  gst_cl_kernel_add_table (kernel, state->normals, state->grid.n_angles * sizeof (GstCLPoint));
  gst_cl_kernel_add_int (kernel, state->grid.origin + 1);
  gst_cl_kernel_add_output (kernel, votes);
  gst_cl_kernel_add_local (kernel, (n_bins + 1) * sizeof (gint32));
  gst_cl_kernel_add_int (kernel, n_bins);
  gst_cl_kernel_set_group (kernel, device->gpu_shapes ? GPU_GROUP : 1, 1);
  gst_cl_kernel_run_groups (kernel, gst_cl_cover (votes->width, n_bins), votes->height);
}

/* Sets the ends to where the line enters and leaves the frame. One that only grazes the frame gets
 * ends a pixel apart, which still give its direction. */
static void
find_ends (GstCLLine *line, const GstCLFormat *format)
{
  gdouble cosine = cos ((gdouble) line->theta), sine = sin ((gdouble) line->theta);
  gdouble foot[] = { line->rho * cosine, line->rho * sine }, along[] = { -sine, cosine };
  gdouble size[] = { format->width, format->height };
  gdouble to = format->width + format->height, from = -to;

  for (gint i = 0; i < 2; i++) {
    if (fabs (along[i]) > 1e-3) {
      gdouble a = -foot[i] / along[i], b = (size[i] - 1 - foot[i]) / along[i];

      from = MAX (from, MIN (a, b));
      to = MIN (to, MAX (a, b));
    }
  }
  to = MAX (to, from + 1);
  line->start = (GstCLPoint){ foot[0] + from * along[0], foot[1] + from * along[1] };
  line->end = (GstCLPoint){ foot[0] + to * along[0], foot[1] + to * along[1] };
}

static GBytes *
take_strongest (
    const Grid *grid, const GstCLFormat *format, guint64 *keys, guint count, guint limit)
{
  guint n_lines = limit ? MIN (count, limit) : count;
  GstCLLine *lines = g_new (GstCLLine, n_lines);
  GstCLRanking ranking = gst_cl_ranking_start (keys, count);

  for (guint i = 0; i < n_lines; i++) {
    guint64 key = gst_cl_ranking_take (&ranking);

    lines[i].rho = (gfloat) (GST_CL_PLACE_X (~key) - grid->origin) * grid->rho;
    lines[i].theta = grid->first_angle + GST_CL_PLACE_Y (~key) * grid->theta;
    lines[i].votes = key >> 32;
    find_ends (&lines[i], format);
  }
  return g_bytes_new_take (lines, n_lines * sizeof *lines);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *format = gst_cl_job_get_input_format (job, 0);
  State *state = gst_cl_job_get_state (job);
  const Grid *grid = &state->grid;
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  const GstCLPlane *votes = gst_cl_job_scratch_plane (
      job, GST_ROUND_UP_16 (grid->n_columns) + 2, grid->n_angles + 2, 1, GST_CL_S32);
  gboolean fit;

  do {
    gst_cl_list_begin (job, &state->points, sizeof (guint32));
    gst_cl_list_begin (job, &state->peaks, sizeof (guint64));

    GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, "gather");
    gst_cl_kernel_set_lanes (kernel, 16, GST_CL_WORD);
    gst_cl_kernel_add_input (kernel, luma);
    gst_cl_kernel_add_int (kernel, (gint) luma->black & 0xff);
    gst_cl_kernel_add_list (kernel, &state->points);
    gst_cl_kernel_run_spans (kernel, luma);

    vote (job, state, votes);

    kernel = gst_cl_kernel_new (job, KERNELS, "find_peaks");
    gst_cl_kernel_add_input (kernel, votes);
    gst_cl_kernel_add_int (kernel, (gint) settings->threshold);
    gst_cl_kernel_add_list (kernel, &state->points);
    gst_cl_kernel_add_list (kernel, &state->peaks);
    gst_cl_kernel_run_spans (kernel, votes);

    fit = gst_cl_list_end (job, &state->peaks);
  } while (!gst_cl_list_end_behind (job, &state->points, &state->peaks) || !fit);

  gst_cl_job_publish (job, GST_CL_RESULT_LINES,
      take_strongest (grid, format, state->peaks.items, state->peaks.count, settings->max_lines),
      NULL);
}

const GstCLElementInfo gst_cl_houghlines = {
  .name = "clhoughlines",
  .title = "Hough lines",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds straight lines in a picture of edges",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .prepare = prepare,
  .run = run,
};
