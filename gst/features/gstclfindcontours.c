/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clfindcontours
 *
 * Finds the outer and hole contours of a mask with their nesting, point for point as OpenCV's
 * findContours does, and passes the frame on. They come as result meta, in the reading order of the
 * pixels at which they start. There is no limit on their number.
 *
 * gst-launch-1.0 -m v4l2src ! clthreshold ! clfindcontours min-area=100 ! cloverlay ! videoconvert
 * ! autovideosink
 */
#include <gst/ops/gstclranking.h>

#include "gstclmask.h"

#define KERNELS "features/contours.cl"
#define PIECES_PER_GPU_GROUP 32
#define PIECES_PER_CPU_ITEM 256

typedef struct {
  guint threshold;
  gdouble min_area;
  gboolean external, every_pixel;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_MASK_THRESHOLD (Settings, threshold),
  GST_CL_DOUBLE (Settings, min_area, "Least area that a contour encloses", 0, G_MAXINT, 0),
  GST_CL_BOOLEAN (Settings, external, "Only contours that lie inside no other", FALSE),
  GST_CL_BOOLEAN (Settings, every_pixel, "Give every pixel, not only those at turns", FALSE),
  { NULL },
};

typedef struct {
  GstCLList pieces, points;
} State;

/* As in the kernels. */
typedef struct {
  guint32 place;
  gint32 next, neighbor;
  gint32 first_point, n_points;
  guint8 is_right_end, first_move, last_move, unused;
} Piece;

/* A cycle of pieces. */
typedef struct {
  gint first; /* the piece that starts first in reading order */
  gint parent; /* a border, or -1 */
  gint contour; /* its index in the result, or -1 if it is left out */
} Border;

static void
clear_state (gpointer data)
{
  State *state = data;

  gst_cl_list_clear (&state->pieces);
  gst_cl_list_clear (&state->points);
}

static void
trace_pieces (GstCLJob *job, const Settings *settings, State *state)
{
  GstCLMask mask = gst_cl_mask_new (job, FALSE);
  const GstCLPlane *cuts = gst_cl_mask_new_plane (job, &mask);
  const GstCLPlane *ranks = gst_cl_mask_new_plane (job, &mask);
  gboolean fit;

  gst_cl_mask_fill (job, &mask, settings->threshold);
  do {
    gst_cl_list_begin (job, &state->pieces, sizeof (Piece));
    gst_cl_list_begin (job, &state->points, sizeof (guint32));

    GstCLKernel *kernel = gst_cl_kernel_new_on_mask (job, KERNELS, "cut", &mask);
    gst_cl_kernel_add_output (kernel, cuts);
    gst_cl_kernel_add_output (kernel, ranks);
    gst_cl_kernel_add_list (kernel, &state->pieces);
    gst_cl_kernel_run_cells (kernel, cuts->width, cuts->height);

    kernel = gst_cl_kernel_new_on_mask (job, KERNELS, "trace", &mask);
    gst_cl_kernel_add_input (kernel, cuts);
    gst_cl_kernel_add_input (kernel, ranks);
    gst_cl_kernel_add_int (kernel, settings->every_pixel);
    gst_cl_kernel_add_list (kernel, &state->pieces);
    gst_cl_kernel_add_list (kernel, &state->points);
    gst_cl_kernel_set_group (
        kernel, gst_cl_job_get_device (job)->gpu_shapes ? PIECES_PER_GPU_GROUP : 1, 1);
    gst_cl_kernel_set_tile (kernel, PIECES_PER_CPU_ITEM, 1);
    gst_cl_kernel_run_cells (kernel, (gint) state->pieces.capacity, 1);

    fit = gst_cl_list_end (job, &state->pieces);
  } while (!gst_cl_list_end (job, &state->points) || !fit);
}

static GstCLPoint
point_at (guint32 place)
{
  return (GstCLPoint){ GST_CL_PLACE_X (place), GST_CL_PLACE_Y (place) };
}

/* Sets the border of each piece, and a key for each border that ranks the first in reading order
 * highest. Returns the number of borders. */
static guint
find_borders (const Piece *pieces, gint count, gint *border_of, Border *borders, guint64 *keys)
{
  guint n_borders = 0;

  for (gint i = 0; i < count; i++)
    border_of[i] = -1;
  for (gint i = 0; i < count; i++) {
    gint first = i;

    if (border_of[i] >= 0)
      continue;
    for (gint at = i; border_of[at] < 0; at = pieces[at].next) {
      border_of[at] = n_borders;
      first = pieces[at].place < pieces[first].place ? at : first;
    }
    borders[n_borders] = (Border){ first, -1, -1 };
    keys[n_borders] = (guint64) ~pieces[first].place << 32 | n_borders;
    n_borders++;
  }
  return n_borders;
}

/* Copies the points of the border that starts with @first, and returns their number. A piece's
 * first point is no turn if the border goes straight on there. */
static guint
join_points (const Piece *pieces, const Piece *first, const guint32 *source, gboolean every_pixel,
    GstCLPoint *target)
{
  const Piece *piece = first;
  guint8 first_move = 0, last_move = 0;
  guint count = 0;

  do {
    if (piece->n_points > 0) {
      for (gint i = !every_pixel && piece->first_move == last_move; i < piece->n_points; i++)
        target[count++] = point_at (source[piece->first_point + i]);
      first_move = first_move ? first_move : piece->first_move;
      last_move = piece->last_move;
    }
    piece = &pieces[piece->next];
  } while (piece != first);

  if (count == 0)
    target[count++] = point_at (first->place);
  else if (!every_pixel && first_move == last_move)
    memmove (target, target + 1, --count * sizeof *target);
  return count;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);

  trace_pieces (job, settings, state);
  if (gst_cl_job_has_failed (job))
    return;

  const Piece *pieces = state->pieces.items;
  gint n_pieces = (gint) state->pieces.count;
  g_autofree gint *border_of = g_new (gint, n_pieces);
  g_autofree Border *borders = g_new (Border, n_pieces);
  g_autofree guint64 *keys = g_new (guint64, n_pieces);
  GstCLRanking order =
      gst_cl_ranking_start (keys, find_borders (pieces, n_pieces, border_of, borders, keys));
  GstCLContour *contours = g_new (GstCLContour, order.count);
  GstCLPoint *points = g_new (GstCLPoint, state->points.count + order.count);
  guint n_contours = 0, n_points = 0;

  while (order.count > 0) {
    Border *border = &borders[(guint32) gst_cl_ranking_take (&order)];
    const Piece *first = &pieces[border->first];
    GstCLContour *contour = &contours[n_contours];

    /* The border to the left is a sibling if it is of the same kind, and otherwise the parent. */
    if (first->neighbor >= 0) {
      gint left = border_of[first->neighbor];
      gboolean is_sibling = pieces[borders[left].first].is_right_end == first->is_right_end;

      border->parent = is_sibling ? borders[left].parent : left;
    }
    contour->parent = border->parent < 0 ? -1 : borders[border->parent].contour;
    if (border->parent >= 0 && (settings->external || contour->parent < 0))
      continue;

    contour->is_hole = first->is_right_end;
    contour->points.first = n_points;
    contour->points.length =
        join_points (pieces, first, state->points.items, settings->every_pixel, points + n_points);
    gst_cl_contour_measure (contour, points + n_points);
    if (contour->area >= settings->min_area) {
      border->contour = n_contours++;
      n_points += contour->points.length;
    }
  }
  // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): Clang 14 overlooks g_auto*
  gst_cl_job_publish (job, GST_CL_RESULT_CONTOURS,
      g_bytes_new_take (contours, n_contours * sizeof *contours),
      g_bytes_new_take (points, n_points * sizeof *points));
}

const GstCLElementInfo gst_cl_findcontours = {
  .name = "clfindcontours",
  .title = "Contours",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds the contours of a mask, with their nesting",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .run = run,
};
