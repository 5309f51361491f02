/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclhide.h"

#include <gst/cl/gstclkernel.h>
#include <math.h>

#define MAX_CELLS 32 /* along a side */

#define GPU_GATHER_GROUP 256
#define GPU_BAND_ROWS 8
#define CPU_BAND_ROWS 128

/* An area in one plane. */
typedef struct {
  gint32 plane;
  gint32 x, y, width, height;
  gint32 columns, rows; /* of cells */
  gint32 left, right; /* what lies in the plane */
  gint32 first_line; /* in the scratch plane that has a line for each row of cells */
} Grid;

/* A part of a grid to paint. No two overlap. */
typedef struct {
  gint32 grid;
  gint32 left, top, right, bottom;
} Piece;

typedef struct {
  GArray *grids, *pieces;
  gint n_lines, line_size, most_rows, tallest_piece;
} Plan;

static void
add_piece (GArray *pieces, gint left, gint top, gint right, gint bottom)
{
  Piece piece = { 0, left, top, right, bottom };

  if (left < right && top < bottom)
    g_array_append_val (pieces, piece);
}

/* Takes @hole out of @pieces. */
static void
cut_out (GArray *pieces, const Piece *hole)
{
  for (guint i = pieces->len; i-- > 0;) {
    Piece piece = g_array_index (pieces, Piece, i);
    gint top = MAX (piece.top, hole->top), bottom = MIN (piece.bottom, hole->bottom);

    if (top >= bottom || piece.left >= hole->right || piece.right <= hole->left)
      continue;
    g_array_remove_index_fast (pieces, i);
    add_piece (pieces, piece.left, piece.top, piece.right, top);
    add_piece (pieces, piece.left, top, hole->left, bottom);
    add_piece (pieces, hole->right, top, piece.right, bottom);
    add_piece (pieces, piece.left, bottom, piece.right, piece.bottom);
  }
}

/* Grown to even places, so that every plane has whole pixels in it. */
static Piece
bounds_of (const GstCLHiddenArea *area)
{
  const GstVideoRectangle *box = &area->box;

  return (Piece){ 0, GST_ROUND_DOWN_2 (box->x), GST_ROUND_DOWN_2 (box->y),
    GST_ROUND_UP_2 (box->x + box->w), GST_ROUND_UP_2 (box->y + box->h) };
}

static Piece
to_plane (const Piece *piece, const GstCLPlane *plane)
{
  return (Piece){ 0, piece->left / plane->x_scale, piece->top / plane->y_scale,
    gst_cl_cover (piece->right, plane->x_scale), gst_cl_cover (piece->bottom, plane->y_scale) };
}

static gint
count_cells (gint length, gdouble cell_size)
{
  return (gint) CLAMP (round (length / cell_size), 1, MAX_CELLS);
}

static void
plan_area (Plan *plan, const GstCLHiddenArea *area, const GArray *pieces, const GstCLPlane *plane,
    gint plane_index)
{
  Piece whole = bounds_of (area), bounds = to_plane (&whole, plane);
  Grid grid = { plane_index, bounds.left, bounds.top, bounds.right - bounds.left,
    bounds.bottom - bounds.top, count_cells (area->box.w, area->cell_size),
    count_cells (area->box.h, area->cell_size), MAX (bounds.left, 0),
    MIN (bounds.right, plane->width), plan->n_lines };

  for (guint i = 0; i < pieces->len; i++) {
    Piece piece = to_plane (&g_array_index (pieces, Piece, i), plane);

    piece.grid = (gint) plan->grids->len;
    plan->tallest_piece = MAX (plan->tallest_piece, piece.bottom - piece.top);
    g_array_append_val (plan->pieces, piece);
  }
  g_array_append_val (plan->grids, grid);
  plan->n_lines += grid.rows;
  plan->line_size = MAX (plan->line_size, (grid.right - grid.left) * plane->channels);
  plan->most_rows = MAX (plan->most_rows, grid.rows);
}

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *name, const GstCLImage *image,
    void (*add_plane) (GstCLKernel *, const GstCLPlane *))
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "regions/hide.cl", name);

  gst_cl_kernel_define (kernel, "MAX_CELLS", MAX_CELLS);
  for (gint i = 0; i < GST_CL_MAX_PLANES; i++)
    add_plane (kernel, i < image->n_planes ? &image->planes[i] : NULL);
  return kernel;
}

void
gst_cl_hide_prepare (GstCLJob *job)
{
  if (gst_cl_job_is_first (job))
    gst_cl_kernel_prepare (
        new_kernel (job, "gather", gst_cl_job_input (job), gst_cl_kernel_add_input));
}

/* Byte n is the channel that holds the same component as channel n. */
static gint
partners_in (GstVideoFormat format)
{
  if (format == GST_VIDEO_FORMAT_YUY2)
    return 0x03000102;
  return format == GST_VIDEO_FORMAT_UYVY ? 0x01020300 : 0x03020100;
}

static void
launch (GstCLJob *job, const GstCLImage *canvas, const Plan *plan, gboolean smooth)
{
  gboolean is_gpu = gst_cl_job_get_device (job)->gpu_shapes;
  const GstCLPlane *lines =
      gst_cl_job_scratch_plane (job, plan->line_size, plan->n_lines, 1, GST_CL_U8);
  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  g_byte_array_append (bytes, (guint8 *) plan->grids->data, plan->grids->len * sizeof (Grid));
  g_byte_array_append (bytes, (guint8 *) plan->pieces->data, plan->pieces->len * sizeof (Piece));

  GstCLStorage *table = gst_cl_job_table (job, bytes->data, bytes->len);
  GstCLKernel *kernel = new_kernel (job, "gather", canvas, gst_cl_kernel_add_input);

  gst_cl_kernel_add_output (kernel, lines);
  gst_cl_kernel_add_read (kernel, table);
  gst_cl_kernel_add_int (kernel, smooth);
  gst_cl_kernel_add_int (kernel, partners_in (canvas->format.video));
  gst_cl_kernel_set_group (kernel, is_gpu ? GPU_GATHER_GROUP : 1, 1);
  gst_cl_kernel_run_groups (kernel, plan->most_rows, (gint) plan->grids->len);

  kernel = new_kernel (job, "spread", canvas, gst_cl_kernel_add_output);
  gst_cl_kernel_add_input (kernel, lines);
  gst_cl_kernel_add_read (kernel, table);
  gst_cl_kernel_add_int (kernel, smooth);
  gst_cl_kernel_add_int (kernel, (gint) plan->grids->len);
  gst_cl_kernel_run_groups (kernel,
      gst_cl_cover (plan->tallest_piece, is_gpu ? GPU_BAND_ROWS : CPU_BAND_ROWS),
      (gint) plan->pieces->len);
}

static gint
coarsest_first (gconstpointer a, gconstpointer b)
{
  const GstCLHiddenArea *first = a, *second = b;

  return (first->cell_size < second->cell_size) - (first->cell_size > second->cell_size);
}

void
gst_cl_hide (GstCLJob *job, GArray *areas, gboolean smooth)
{
  if (areas->len == 0)
    return;

  const GstCLImage *canvas = gst_cl_job_canvas (job);
  g_autoptr (GArray) grids = g_array_new (FALSE, FALSE, sizeof (Grid));
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  Plan plan = { grids, pieces };

  g_array_sort (areas, coarsest_first);
  for (guint i = 0; i < areas->len; i++) {
    const GstCLHiddenArea *area = &g_array_index (areas, GstCLHiddenArea, i);
    g_autoptr (GArray) visible = g_array_new (FALSE, FALSE, sizeof (Piece));
    Piece bounds = bounds_of (area);

    add_piece (visible, MAX (bounds.left, 0), MAX (bounds.top, 0),
        MIN (bounds.right, canvas->format.width), MIN (bounds.bottom, canvas->format.height));
    for (guint j = 0; j < i && visible->len > 0; j++) {
      Piece coarser = bounds_of (&g_array_index (areas, GstCLHiddenArea, j));

      cut_out (visible, &coarser);
    }
    for (gint plane = 0; plane < canvas->n_planes && visible->len > 0; plane++)
      plan_area (&plan, area, visible, &canvas->planes[plane], plane);
  }
  if (pieces->len > 0)
    launch (job, canvas, &plan, smooth);
}
