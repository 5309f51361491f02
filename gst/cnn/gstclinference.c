/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclinference.h"

#include <math.h>

#define GROUP GST_CL_NETWORK_GROUP
#define RIM 2 /* the columns and rows of a tile that only feed the filter */

#define STRIP_WIDTH 66
#define STRIP_GROUPS 4

/* The bytes after a tensor that a strip may read. */
#define SLACK 1024

/* A strip mixes two rows that another one mixes too, so strips are as tall as still gives each
 * core this many. */
#define STRIPS_PER_CORE 8
#define MIN_STRIP_HEIGHT 16

/* Room for weights comes in steps, so that most networks share a program. */
#define WEIGHT_ROWS_STEP 80

/* The first read takes this many along with their number, which is enough for some 30 faces. */
#define USUAL_CANDIDATES 384

/* Far more than the device's error in a score. */
#define LOGIT_MARGIN 0.01

typedef struct {
  const gchar *file;
  gint width, height; /* of a tile with its rim; a strip has no fixed height */
  gint groups; /* of channels in a tile */
  gint pixels; /* that a work-item mixes at once */
  gint weight_rows; /* that local memory holds */
} Shape;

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
  Shape shape;
  gint width, height; /* of the picture, filled up to whole cells */
  Slot slots[GST_CL_NETWORK_MAX_UNITS * N_FORMS];
  guint n_slots;
  Slot *homes[GST_CL_NETWORK_MAX_UNITS][N_FORMS];
  GstCLStorage *found;
} Run;

static gint
knob (const gchar *name, gint value)
{
  const gchar *text = g_getenv (name);
  return text ? atoi (text) : value;
}

/* The local memory that a tile takes. */
static guint64
measure_room (const Shape *shape)
{
  gint rows = shape->weight_rows ? shape->weight_rows + 1 : 0;

  return (guint64) (shape->width * shape->height + rows) * GROUP * sizeof (gfloat);
}

static Shape
choose_shape (const GstCLDevice *device, const GstCLNetwork *network)
{
  if (!device->gpu_shapes)
    return (Shape){ "cnn/strips.cl", .width = STRIP_WIDTH, .groups = STRIP_GROUPS };

  Shape shape = { "cnn/tiles.cl", .width = knob ("YW", 16), .height = knob ("YH", 16), .groups = 1,
    .pixels = knob ("YP", 2), .weight_rows = gst_cl_cover (network->most_rows, WEIGHT_ROWS_STEP) * WEIGHT_ROWS_STEP };

  if (measure_room (&shape) > device->local_memory)
    shape.weight_rows = 0;
  while (measure_room (&shape) > device->local_memory && shape.width > 2 * RIM)
    *(shape.width > shape.height ? &shape.width : &shape.height) /= 2;
  return shape;
}

static gsize
count_pixels (const Run *run, gint stride)
{
  return (gsize) (run->width / stride) * (run->height / stride);
}

static gsize
measure_tensor (const Run *run, const GstCLTensor *tensor)
{
  return count_pixels (run, tensor->stride) * gst_cl_network_pad_channels (tensor->channels) * sizeof (gfloat);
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
      gst_cl_job_fail (run->job, "The device has no room to run the model on so large a frame: set max-working-size");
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
  GstCLKernel *kernel = gst_cl_kernel_new (run->job, run->shape.file, name);

  gst_cl_kernel_set_lanes (kernel, 4, GROUP);
  gst_cl_kernel_define (kernel, "GROUP", GROUP);
  gst_cl_kernel_define (kernel, "TILE_WIDTH", run->shape.width);
  gst_cl_kernel_define (kernel, "TILE_HEIGHT", run->shape.height);
  gst_cl_kernel_define (kernel, "AHEAD", knob ("YA", 0));
  gst_cl_kernel_define (kernel, "TILE_GROUPS", run->shape.groups);
  gst_cl_kernel_define (kernel, "WEIGHT_ROWS", run->shape.weight_rows);
  if (run->shape.pixels)
    gst_cl_kernel_define (kernel, "PIXELS", run->shape.pixels);
  return kernel;
}

typedef void (*AddFunc) (GstCLKernel *kernel, GstCLStorage *storage);

/* A tensor that is not wanted has no channels, and no buffer. */
static void
add_tensor (Run *run, GstCLKernel *kernel, const GstCLTensor *tensor, AddFunc add)
{
  cl_int4 shape = { { 0 } };

  if (tensor && tensor->unit) {
    shape = (cl_int4){ { run->width / tensor->stride, run->height / tensor->stride,
        gst_cl_network_pad_channels (tensor->channels) } };
    add (kernel, (*find_home (run, tensor))->storage);
  } else {
    add (kernel, NULL);
  }
  gst_cl_kernel_add_value (kernel, &shape, sizeof shape);
}

/* Runs @parts work-groups for each tile of a tensor. */
static void
launch (const Run *run, GstCLKernel *kernel, gint stride, gint parts)
{
  const GstCLDevice *device = gst_cl_job_get_device (run->job);
  const Shape *shape = &run->shape;
  gint height = run->height / stride;
  gint columns = gst_cl_cover (run->width / stride, shape->width - RIM) * parts;

  if (device->gpu_shapes) {
    gst_cl_kernel_set_group (kernel, shape->width * shape->height / shape->pixels, 1);
    gst_cl_kernel_run_groups (kernel, columns, gst_cl_cover (height, shape->height - RIM));
  } else {
    gint rows = gst_cl_cover ((gint) device->compute_units * STRIPS_PER_CORE, columns);

    gst_cl_kernel_run_groups (kernel, columns,
        MIN (rows, gst_cl_cover (height, MIN_STRIP_HEIGHT)));
  }
}

static void
run_unit (Run *run, const GstCLUnit *unit, GstCLStorage *weights, const GstCLPlane *picture)
{
  GstCLKernel *kernel = new_kernel (run, unit->source ? "run_unit" : "run_first_unit");
  gint groups = gst_cl_cover (unit->channels, GROUP);

  if (unit->source) {
    add_tensor (run, kernel, unit->source, gst_cl_kernel_add_read);
  } else {
    cl_int2 size = { { run->width / unit->stride, run->height / unit->stride } };

    gst_cl_kernel_add_input (kernel, picture);
    gst_cl_kernel_add_value (kernel, &size, sizeof size);
    gst_cl_kernel_add_write (kernel, run->found);
  }
  gst_cl_kernel_add_int (kernel, groups);
  gst_cl_kernel_add_read (kernel, weights);
  gst_cl_kernel_add_int (kernel, unit->first_row);
  add_tensor (run, kernel, &unit->plain, gst_cl_kernel_add_write);
  add_tensor (run, kernel, &unit->pooled, gst_cl_kernel_add_write);
  add_tensor (run, kernel, unit->lateral, gst_cl_kernel_add_read);
  add_tensor (run, kernel, &unit->merged, gst_cl_kernel_add_write);
  launch (run, kernel, unit->stride, unit->source ? gst_cl_cover (groups, run->shape.groups) : groups);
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
run_heads (Run *run, GstCLStorage *weights, gdouble threshold)
{
  GstCLKernel *kernel = new_kernel (run, "run_heads");
  cl_int4 first_rows = { { 0 } };

  for (gint level = 0; level < GST_CL_NETWORK_LEVELS; level++) {
    add_tensor (run, kernel, run->network->heads[level].source, gst_cl_kernel_add_read);
    first_rows.s[level] = run->network->heads[level].first_row;
  }
  gst_cl_kernel_add_read (kernel, weights);
  gst_cl_kernel_add_value (kernel, &first_rows, sizeof first_rows);
  gst_cl_kernel_add_float (kernel, threshold);
  gst_cl_kernel_add_float (kernel, find_least_logit (threshold));
  gst_cl_kernel_add_write (kernel, run->found);
  launch (run, kernel, GST_CL_NETWORK_STRIDE (0), GST_CL_NETWORK_LEVELS);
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
    .shape = choose_shape (gst_cl_job_get_device (job), network),
    .width = GST_ROUND_UP_N (picture->width, GST_CL_NETWORK_MAX_STRIDE),
    .height = GST_ROUND_UP_N (picture->height, GST_CL_NETWORK_MAX_STRIDE),
  };

  allocate (&run);
  for (guint i = 0; i < network->n_units; i++)
    run_unit (&run, &network->units[i], weights, picture);
  run_heads (&run, weights, threshold);
  return read_candidates (&run);
}
