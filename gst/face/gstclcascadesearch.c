/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcascadesearch.h"

#include "gstclgroup.h"

/* Room for hits at first. It grows when a frame has more. */
#define FIRST_CAPACITY 2048

/* Where tiles do not fit in local memory, this many share each compute unit. */
#define GLOBAL_TILES_PER_UNIT 4

/* An element may search several pictures for each frame. */
#define KEPT_PLANS 8

enum {
  STAGES,
  TREES,
  NODES,
  N_TABLES
};

/* A plan, and what it was made for. */
typedef struct {
  GstCLCascadePlan *plan;
  GBytes *regions;
  gdouble scale_factor;
  guint64 last_run;
} KeptPlan;

struct _GstCLCascadeSearch {
  gchar *path;
  GstCLCascade *cascade;
  GstCLCascadeCode *code;
  GstCLStorage *tables[N_TABLES];
  guint capacity;
  KeptPlan plans[KEPT_PLANS];
  guint64 n_runs;
};

gchar *
gst_cl_cascade_locate (const gchar *path)
{
  static const gchar *const packages[] = { "opencv4", "opencv5", "opencv", "OpenCV" };
  g_autofree gchar *name = g_path_get_basename (path);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_strdup (path);
  for (const gchar *const *folder = g_get_system_data_dirs (); *folder; folder++) {
    for (guint i = 0; i < G_N_ELEMENTS (packages); i++) {
      g_autofree gchar *found = g_build_filename (*folder, packages[i], "haarcascades", name, NULL);
      if (g_file_test (found, G_FILE_TEST_EXISTS))
        return g_steal_pointer (&found);
    }
  }
  return NULL;
}

static GstCLKernel *
new_kernel (const GstCLCascadeSearch *self, GstCLJob *job)
{
  GstCLKernel *kernel = gst_cl_kernel_new_from_source (job, self->code->source, "search");

  gst_cl_kernel_set_lanes (kernel, self->code->shape.lanes, self->code->shape.lanes);
  return kernel;
}

static GstCLStorage *
upload (GstCLJob *job, GBytes *bytes)
{
  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  GstCLStorage *storage = gst_cl_job_new_storage (job, size);

  gst_cl_job_write (job, storage, 0, data, size);
  return storage;
}

void
gst_cl_cascade_search_load (GstCLCascadeSearch **slot, GstCLJob *job, const gchar *path)
{
  if (*slot && g_strcmp0 ((*slot)->path, path) == 0)
    return;
  g_clear_pointer (slot, gst_cl_cascade_search_free);
  if (!path || gst_cl_job_has_failed (job))
    return;

  GError *error = NULL;
  GstCLCascade *cascade = gst_cl_cascade_read (path, &error);
  if (!cascade) {
    gst_cl_job_take_error (job, error);
    return;
  }

  GstCLCascadeSearch *self = g_new0 (GstCLCascadeSearch, 1);
  self->path = g_strdup (path);
  self->cascade = cascade;
  self->code = gst_cl_cascade_code_new (cascade, gst_cl_job_get_device (job));
  self->tables[STAGES] = upload (job, self->code->stages);
  self->tables[TREES] = upload (job, self->code->trees);
  self->tables[NODES] = upload (job, self->code->nodes);
  self->capacity = FIRST_CAPACITY;
  gst_cl_kernel_prepare (new_kernel (self, job));

  if (gst_cl_job_has_failed (job))
    gst_cl_cascade_search_free (self);
  else
    *slot = self;
}

const GstCLCascade *
gst_cl_cascade_search_get_cascade (const GstCLCascadeSearch *self)
{
  return self->cascade;
}

gdouble
gst_cl_get_luma_unit (GstCLJob *job)
{
  GstVideoColorRange range = gst_cl_job_get_input_format (job, 0)->colorimetry.range;

  return range == GST_VIDEO_COLOR_RANGE_16_235 ? (235 - 16) / 255.0 : 1;
}

static void
forget_plan (KeptPlan *kept)
{
  g_clear_pointer (&kept->plan, gst_cl_cascade_plan_free);
  g_clear_pointer (&kept->regions, g_bytes_unref);
}

static const GstCLCascadePlan *
get_plan (GstCLCascadeSearch *self, const GstCLCascadeRegion *regions, guint n_regions,
    gdouble scale_factor)
{
  g_autoptr (GBytes) key = g_bytes_new (regions, n_regions * sizeof *regions);
  KeptPlan *oldest = self->plans;

  self->n_runs++;
  for (KeptPlan *kept = self->plans; kept < self->plans + KEPT_PLANS; kept++) {
    if (kept->plan && kept->scale_factor == scale_factor && g_bytes_equal (kept->regions, key)) {
      kept->last_run = self->n_runs;
      return kept->plan;
    }
    if (kept->last_run < oldest->last_run)
      oldest = kept;
  }
  forget_plan (oldest);
  *oldest = (KeptPlan){ gst_cl_cascade_plan_new (
                            self->cascade, &self->code->shape, scale_factor, regions, n_regions),
    g_steal_pointer (&key), scale_factor, self->n_runs };
  return oldest->plan;
}

/* Returns the results of kernels/face/cascade.cl. */
static guint32 *
run_kernel (const GstCLCascadeSearch *self, GstCLJob *job, const GstCLPlane *luma,
    const GstCLCascadePlan *plan, gdouble min_deviation)
{
  const GstCLTileShape *shape = &self->code->shape;
  const GArray *tiles = plan->tiles, *taps = plan->taps;
  gsize size = (1 + (gsize) self->capacity) * sizeof (guint32) + (gsize) tiles->len * shape->rows;
  GstCLStorage *results = gst_cl_job_scratch (job, size), *scratches = results;
  guint groups = tiles->len;

  if (!shape->local_scratch) {
    groups = MIN (groups, gst_cl_job_get_device (job)->compute_units * GLOBAL_TILES_PER_UNIT);
    scratches = gst_cl_job_scratch (job, groups * shape->scratch_size);
  }
  /* A fill would cost a GPU as much as a launch. */
  gst_cl_job_write (job, results, 0, &(guint32){ 0 }, sizeof (guint32));

  GstCLKernel *kernel = new_kernel (self, job);
  /* As a plane, it would take a build for each alignment, which the kernel has no use for. */
  gst_cl_kernel_add_read (kernel, luma->storage);
  gst_cl_kernel_add_int (kernel, luma->offset);
  gst_cl_kernel_add_int (kernel, luma->stride);
  gst_cl_kernel_add_table (kernel, tiles->data, tiles->len * sizeof (GstCLCascadeTile));
  gst_cl_kernel_add_int (kernel, (gint) tiles->len);
  gst_cl_kernel_add_table (kernel, taps->data, taps->len * sizeof (guint32));
  for (guint i = 0; i < N_TABLES; i++)
    gst_cl_kernel_add_read (kernel, self->tables[i]);
  gst_cl_kernel_add_float (kernel, min_deviation);
  gst_cl_kernel_add_write (kernel, results);
  gst_cl_kernel_add_int (kernel, (gint) self->capacity);
  gst_cl_kernel_add_write (kernel, scratches);
  gst_cl_kernel_set_group (kernel, shape->group, 1);
  gst_cl_kernel_run_groups (kernel, (gint) groups, 1);

  guint32 *copy = g_malloc (size);
  gst_cl_job_read (job, results, 0, copy, size);
  return copy;
}

static GPtrArray *
find_windows (GstCLCascadeSearch *self, GstCLJob *job, const GstCLPlane *luma,
    const GstCLCascadePlan *plan, gdouble min_deviation)
{
  /* A hit is a window's number in 31 bits. */
  if ((guint64) plan->tiles->len * plan->shape.rows * plan->shape.columns > G_MAXINT32)
    gst_cl_job_fail (
        job, "The frame has too many windows to search: raise scale-factor or min-size-width");
  if (plan->tiles->len == 0 || gst_cl_job_has_failed (job))
    return gst_cl_cascade_plan_decode (plan, NULL, 0, NULL);

  for (;;) {
    g_autofree guint32 *results = run_kernel (self, job, luma, plan, min_deviation);
    guint n_hits = results[0];

    if (n_hits <= self->capacity)
      return gst_cl_cascade_plan_decode (
          plan, results + 1, n_hits, (const guint8 *) (results + 1 + self->capacity));
    self->capacity = n_hits + n_hits / 2;
  }
}

GPtrArray *
gst_cl_cascade_search_run (GstCLCascadeSearch *self, GstCLJob *job, const GstCLPlane *luma,
    const GstCLCascadeRegion *regions, guint n_regions, const GstCLCascadeOptions *options)
{
  const GstCLCascadePlan *plan = get_plan (self, regions, n_regions, options->scale_factor);
  g_autoptr (GPtrArray) windows =
      find_windows (self, job, luma, plan, options->min_deviation * gst_cl_get_luma_unit (job));
  GPtrArray *found = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint r = 0; r < n_regions; r++) {
    const GstVideoRectangle *area = &regions[r].area;
    GArray *boxes = gst_cl_group_boxes (g_ptr_array_index (windows, r), options->min_neighbors);

    for (guint i = 0; i < boxes->len; i++) {
      GstVideoRectangle *box = &g_array_index (boxes, GstVideoRectangle, i);

      /* Rounding can take a box past the edge. */
      *box = (GstVideoRectangle){ area->x + box->x, area->y + box->y,
        MIN (box->w, area->w - box->x), MIN (box->h, area->h - box->y) };
    }
    g_ptr_array_add (found, boxes);
  }
  return found;
}

void
gst_cl_cascade_search_free (GstCLCascadeSearch *self)
{
  for (guint i = 0; i < KEPT_PLANS; i++)
    forget_plan (&self->plans[i]);
  for (guint i = 0; i < N_TABLES; i++)
    g_clear_pointer (&self->tables[i], gst_cl_storage_free);
  gst_cl_cascade_code_free (self->code);
  gst_cl_cascade_free (self->cascade);
  g_free (self->path);
  g_free (self);
}
