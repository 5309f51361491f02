/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclinference.h"

#include <gst/ops/gstcltiles.h>
#include <math.h>

#define GROUP GST_CL_NETWORK_GROUP
#define RIM 2 /* the columns and rows of a tile that only feed the filter */

/* On a GPU: see kernels/cnn/tiles.cl. */
#define TILE_WIDTH 16
#define TILE_HEIGHT 16
#define PIXELS_PER_ITEM 2

/* On a CPU: see kernels/cnn/strips.cl. */
#define STRIP_WIDTH 66
#define STRIP_GROUPS 4

/* The bytes after a tensor that a strip may read. */
#define SLACK 1024

/* A strip mixes two rows that another one mixes too, so strips are as tall as still gives each
 * core this many. */
#define STRIPS_PER_CORE 8
#define MIN_STRIP_HEIGHT 16

/* The first read takes this many along with their number, which is enough for some 30 faces. */
#define USUAL_CANDIDATES 384

/* Far more than the device's error in a score. */
#define LOGIT_MARGIN 0.01

/* A buffer that tensors use in turn. */
typedef struct {
  gsize size;
  guint last_reader;
  GstCLStorage *storage;
} Slot;

enum {
  PLAIN,
  POOLED,
  MERGED,
  N_FORMS
};

typedef struct {
  GstCLJob *job;
  const GstCLNetwork *network;
  GstCLStorage *weights;
  gint width, height; /* of the picture, filled up to whole cells */
  Slot slots[GST_CL_NETWORK_MAX_UNITS * N_FORMS];
  guint n_slots;
  Slot *homes[GST_CL_NETWORK_MAX_UNITS][N_FORMS];
  GstCLStorage *found;
} Run;

static gsize
count_pixels (const Run *run, gint stride)
{
  return (gsize) (run->width / stride) * (run->height / stride);
}

static gsize
measure_tensor (const Run *run, const GstCLTensor *tensor)
{
  return count_pixels (run, tensor->stride) * gst_cl_network_pad_channels (tensor->channels) *
      sizeof (gfloat);
}

static Slot **
find_home (Run *run, const GstCLTensor *tensor)
{
  const GstCLUnit *unit = tensor->unit;
  guint form = tensor == &unit->plain ? PLAIN : tensor == &unit->pooled ? POOLED : MERGED;

  return &run->homes[unit->index][form];
}

/* Reusing buffers saves memory, and keeps more of it in the caches. */
static void
place_tensor (Run *run, const GstCLTensor *tensor)
{
  Slot *slot = run->slots;

  if (!tensor->unit)
    return;
  while (slot < run->slots + run->n_slots && slot->last_reader >= tensor->unit->index)
    slot++;
  run->n_slots += slot == run->slots + run->n_slots;
  slot->size = MAX (slot->size, measure_tensor (run, tensor));
  slot->last_reader = tensor->last_reader;
  *find_home (run, tensor) = slot;
}

static void
allocate (Run *run)
{
  const GstCLDevice *device = gst_cl_job_get_device (run->job);
  gsize cells = 0;

  for (guint i = 0; i < run->network->n_units; i++) {
    place_tensor (run, &run->network->units[i].plain);
    place_tensor (run, &run->network->units[i].pooled);
    place_tensor (run, &run->network->units[i].merged);
  }
  for (guint i = 0; i < run->n_slots; i++) {
    if (run->slots[i].size + SLACK > MIN (device->max_allocation, G_MAXINT)) {
      gst_cl_job_fail (run->job,
          "The device has no room to run the model on so large a frame: set max-working-size");
    }
    run->slots[i].storage = gst_cl_job_scratch (run->job, run->slots[i].size + SLACK);
  }

  for (gint level = 0; level < GST_CL_NETWORK_LEVELS; level++)
    cells += count_pixels (run, GST_CL_NETWORK_STRIDE (level));
  run->found = gst_cl_job_scratch (
      run->job, sizeof (guint32) + MAX (cells, USUAL_CANDIDATES) * sizeof (GstCLCandidate));
}

static GstCLKernel *
new_kernel (const Run *run, const gchar *name)
{
  gboolean has_tiles = gst_cl_job_get_device (run->job)->gpu_shapes;
  GstCLKernel *kernel =
      gst_cl_kernel_new (run->job, has_tiles ? "cnn/tiles.cl" : "cnn/strips.cl", name);

  gst_cl_kernel_set_lanes (kernel, 4, GROUP);
  gst_cl_kernel_define (kernel, "GROUP", GROUP);
  if (has_tiles) {
    gst_cl_kernel_define (kernel, "TILE_WIDTH", TILE_WIDTH);
    gst_cl_kernel_define (kernel, "TILE_HEIGHT", TILE_HEIGHT);
    gst_cl_kernel_define (kernel, "PIXELS", PIXELS_PER_ITEM);
  } else {
    gst_cl_kernel_define (kernel, "TILE_WIDTH", STRIP_WIDTH);
    gst_cl_kernel_define (kernel, "TILE_GROUPS", STRIP_GROUPS);
  }
  return kernel;
}

/* NULL for a tensor that is not wanted. */
static GstCLStorage *
find_storage (Run *run, const GstCLTensor *tensor)
{
  return tensor && tensor->unit ? (*find_home (run, tensor))->storage : NULL;
}

/* Runs @parts work-groups for each tile, each with room for @rows of weights. */
static void
launch_tiles (const Run *run, GstCLKernel *kernel, gint stride, gint parts, gint rows)
{
  gint pixels = TILE_WIDTH * TILE_HEIGHT;

  gst_cl_kernel_set_group (kernel, pixels / PIXELS_PER_ITEM, 1);
  gst_cl_run_in_workspaces (run->job, kernel, (gsize) (pixels + 1 + rows) * GROUP * sizeof (gfloat),
      gst_cl_cover (run->width / stride, TILE_WIDTH - RIM) * parts,
      gst_cl_cover (run->height / stride, TILE_HEIGHT - RIM));
}

/* Runs @parts work-items for each strip. */
static void
launch_strips (const Run *run, GstCLKernel *kernel, gint stride, gint parts)
{
  gint cores = (gint) gst_cl_job_get_device (run->job)->compute_units;
  gint columns = gst_cl_cover (run->width / stride, STRIP_WIDTH - RIM) * parts;

  gst_cl_kernel_run_groups (kernel, columns,
      MIN (gst_cl_cover (cores * STRIPS_PER_CORE, columns),
          gst_cl_cover (run->height / stride, MIN_STRIP_HEIGHT)));
}

static void
run_unit (Run *run, const GstCLUnit *unit, const GstCLPlane *picture)
{
  GstCLKernel *kernel = new_kernel (run, unit->source ? "run_unit" : "run_first_unit");
  gint groups = gst_cl_cover (unit->channels, GROUP);
  cl_int8 shape = { { run->width / unit->stride, run->height / unit->stride,
      gst_cl_unit_count_inputs (unit), groups, unit->first_row } };

  if (unit->source) {
    gst_cl_kernel_add_read (kernel, find_storage (run, unit->source));
  } else {
    gst_cl_kernel_add_input (kernel, picture);
    gst_cl_kernel_add_write (kernel, run->found);
  }
  gst_cl_kernel_add_read (kernel, run->weights);
  gst_cl_kernel_add_write (kernel, find_storage (run, &unit->plain));
  gst_cl_kernel_add_write (kernel, find_storage (run, &unit->pooled));
  gst_cl_kernel_add_read (kernel, find_storage (run, unit->lateral));
  gst_cl_kernel_add_write (kernel, find_storage (run, &unit->merged));
  gst_cl_kernel_add_value (kernel, &shape, sizeof shape);
  if (gst_cl_job_get_device (run->job)->gpu_shapes) {
    launch_tiles (run, kernel, unit->stride, groups,
        gst_cl_unit_count_rows (unit) + (unit->source ? 0 : GST_CL_NETWORK_STEM_ROWS));
  } else {
    launch_strips (
        run, kernel, unit->stride, unit->source ? gst_cl_cover (groups, STRIP_GROUPS) : groups);
  }
}

/* A score is the geometric mean of two sigmoids, so each must reach the threshold's square. Above
 * a logit of 10, floats round too coarsely for the margin. */
static gdouble
find_least_logit (gdouble threshold)
{
  gdouble square = threshold * threshold;

  return CLAMP (log (square) - log1p (-square), -G_MAXFLOAT, 10) - LOGIT_MARGIN;
}

static void
run_heads (Run *run, gdouble threshold)
{
  GstCLKernel *kernel = new_kernel (run, "run_heads");
  gint stride = GST_CL_NETWORK_STRIDE (0), rows = 0;
  cl_int2 size = { { run->width / stride, run->height / stride } };
  cl_int4 inputs = { { 0 } }, first_rows = { { 0 } };

  for (gint level = 0; level < GST_CL_NETWORK_LEVELS; level++) {
    const GstCLUnit *head = &run->network->heads[level];

    gst_cl_kernel_add_read (kernel, find_storage (run, head->source));
    inputs.s[level] = gst_cl_unit_count_inputs (head);
    first_rows.s[level] = head->first_row;
    rows = MAX (rows, gst_cl_unit_count_rows (head));
  }
  gst_cl_kernel_add_read (kernel, run->weights);
  gst_cl_kernel_add_value (kernel, &size, sizeof size);
  gst_cl_kernel_add_value (kernel, &inputs, sizeof inputs);
  gst_cl_kernel_add_value (kernel, &first_rows, sizeof first_rows);
  gst_cl_kernel_add_float (kernel, threshold);
  gst_cl_kernel_add_float (kernel, find_least_logit (threshold));
  gst_cl_kernel_add_write (kernel, run->found);
  if (gst_cl_job_get_device (run->job)->gpu_shapes)
    launch_tiles (run, kernel, stride, GST_CL_NETWORK_LEVELS, rows);
  else
    launch_strips (run, kernel, stride, GST_CL_NETWORK_LEVELS);
}

static GArray *
read_candidates (const Run *run)
{
  struct {
    guint32 count;
    GstCLCandidate candidates[USUAL_CANDIDATES];
  } first;
  GArray *candidates = g_array_new (FALSE, FALSE, sizeof (GstCLCandidate));

  gst_cl_job_read (run->job, run->found, 0, &first, sizeof first);
  g_array_append_vals (candidates, first.candidates, MIN (first.count, USUAL_CANDIDATES));
  if (first.count > USUAL_CANDIDATES) {
    g_array_set_size (candidates, first.count);
    gst_cl_job_read (run->job, run->found, sizeof first,
        &g_array_index (candidates, GstCLCandidate, USUAL_CANDIDATES),
        (first.count - USUAL_CANDIDATES) * sizeof (GstCLCandidate));
  }
  return candidates;
}

GArray *
gst_cl_infer (GstCLJob *job, const GstCLNetwork *network, GstCLStorage *weights,
    const GstCLPlane *picture, gdouble threshold)
{
  Run run = {
    .job = job,
    .network = network,
    .weights = weights,
    .width = GST_ROUND_UP_N (picture->width, GST_CL_NETWORK_MAX_STRIDE),
    .height = GST_ROUND_UP_N (picture->height, GST_CL_NETWORK_MAX_STRIDE),
  };

  allocate (&run);
  for (guint i = 0; i < network->n_units; i++)
    run_unit (&run, &network->units[i], picture);
  run_heads (&run, threshold);
  return read_candidates (&run);
}
