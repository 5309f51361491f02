/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclclusters.h"

#include <gst/cl/gstclkernel.h>
#include <math.h>

/* With n samples for each cluster, fitting to them alone costs about 2 / n in compactness. */
#define LEAST_SAMPLES 16384
#define SAMPLES_PER_CLUSTER 512

/* The samples among which starting centres are chosen. */
#define POOL 2048
#define GPU_POOL_PARTS 32

/* The samples that a work-item sums up. */
#define GPU_RUN 32
#define CPU_RUN 256

/* Centres lie on these fractions of a level: see the kernel. */
#define STEPS 4

typedef struct {
  gfloat color[3];
  gfloat half_square;
} DeviceCentre;

typedef struct {
  guint32 count, color[3], squares_low, squares_high;
} Sums;

static gint
run_length (const GstCLClustering *self)
{
  return gst_cl_job_get_device (self->job)->gpu_shapes ? GPU_RUN : CPU_RUN;
}

static gint
count_pool_parts (const GstCLClustering *self)
{
  return gst_cl_job_get_device (self->job)->gpu_shapes ? GPU_POOL_PARTS : 1;
}

static GstCLKernel *
new_kernel (const GstCLClustering *self, const gchar *name)
{
  GstCLKernel *kernel = gst_cl_kernel_new (self->job, "features/kmeans.cl", name);

  gst_cl_kernel_define (kernel, "CHANNELS", self->source->channels);
  gst_cl_kernel_define (kernel, "OUTPUT_CHANNELS", self->target->channels);
  gst_cl_kernel_define (kernel, "POOL", POOL);
  gst_cl_kernel_define (kernel, "PARTS", count_pool_parts (self));
  gst_cl_kernel_define (kernel, "RUN", run_length (self));
  return kernel;
}

static gint
count_runs (const GstCLClustering *self)
{
  return gst_cl_cover (self->n_samples, run_length (self));
}

void
gst_cl_clustering_sample (GstCLClustering *self)
{
  gint n_pixels = self->source->width * self->source->height;
  gint step = MAX (n_pixels / MAX (LEAST_SAMPLES, SAMPLES_PER_CLUSTER * self->n_clusters), 1);
  GstCLKernel *kernel = new_kernel (self, "take_samples");

  self->n_samples = n_pixels / step;
  self->samples =
      gst_cl_job_scratch (self->job, sizeof (guint32) * count_runs (self) * run_length (self));
  gst_cl_kernel_add_input (kernel, self->source);
  gst_cl_kernel_add_int (kernel, self->first_color);
  gst_cl_kernel_add_write (kernel, self->samples);
  gst_cl_kernel_add_int (kernel, self->n_samples);
  gst_cl_kernel_add_int (kernel, step);
  gst_cl_kernel_run_cells (kernel, run_length (self), count_runs (self));
}

void
gst_cl_clustering_seed (const GstCLClustering *self, GstCLClusters *attempts, gint n_attempts)
{
  gsize size = sizeof (guint32) * n_attempts * self->n_clusters;
  g_autofree guint32 *seeds = g_malloc (size);
  GstCLStorage *storage = gst_cl_job_scratch (self->job, size);
  GstCLKernel *kernel = new_kernel (self, "seed");

  gst_cl_kernel_add_read (kernel, self->samples);
  gst_cl_kernel_add_int (kernel, self->n_samples);
  gst_cl_kernel_add_int (kernel, self->n_clusters);
  gst_cl_kernel_add_write (
      kernel, gst_cl_job_scratch (self->job, sizeof (guint32) * 2 * POOL * n_attempts));
  gst_cl_kernel_add_write (kernel, storage);
  gst_cl_kernel_set_group (kernel, count_pool_parts (self), 1);
  gst_cl_kernel_run_groups (kernel, n_attempts, 1);
  gst_cl_job_read (self->job, storage, 0, seeds, size);

  for (gint i = 0; i < n_attempts * self->n_clusters; i++) {
    GstCLCentre *centre = &attempts[i / self->n_clusters].centres[i % self->n_clusters];

    for (gint c = 0; c < 3; c++)
      centre->color[c] = (gfloat) (seeds[i] >> 8 * c & 0xff);
  }
}

static void
pack_centres (const GstCLClustering *self, const GstCLClusters *clusters, DeviceCentre *packed)
{
  for (gint k = 0; k < self->n_clusters; k++) {
    const gfloat *color = clusters->centres[k].color;

    packed[k] = (DeviceCentre){ { color[0], color[1], color[2] },
      (color[0] * color[0] + color[1] * color[1] + color[2] * color[2]) / 2 };
  }
}

static void
measure (const GstCLClustering *self, GstCLClusters *clusters, const Sums *sums)
{
  clusters->error = 0;
  for (gint k = 0; k < self->n_clusters; k++) {
    GstCLCentre *centre = &clusters->centres[k];

    centre->count = sums[k].count;
    centre->error = sums[k].squares_high * 65536.0 + sums[k].squares_low;
    for (gint c = 0; c < 3; c++)
      centre->error +=
          centre->color[c] * ((gdouble) centre->color[c] * centre->count - 2.0 * sums[k].color[c]);
    clusters->error += centre->error / self->n_samples;
  }
}

/* Returns FALSE, and leaves them, if that would not take away @least_gain of the error. */
static gboolean
move_centres (
    const GstCLClustering *self, GstCLClusters *clusters, const Sums *sums, gdouble least_gain)
{
  GstCLClusters moved = *clusters;

  for (gint k = 0; k < self->n_clusters; k++) {
    for (gint c = 0; c < 3 && sums[k].count > 0; c++)
      moved.centres[k].color[c] =
          (gfloat) (round ((gdouble) STEPS * sums[k].color[c] / sums[k].count) / STEPS);
  }
  measure (self, &moved, sums);
  if (moved.error >= clusters->error * (1 - least_gain))
    return FALSE;
  *clusters = moved;
  return TRUE;
}

void
gst_cl_clustering_fit (const GstCLClustering *self, GstCLClusters *attempts, gint n_attempts,
    gint iterations, gdouble least_gain)
{
  gsize n_clusters = self->n_clusters, count = n_attempts * n_clusters;
  g_autofree DeviceCentre *centres = g_new (DeviceCentre, count);
  g_autofree Sums *sums = g_new (Sums, count);
  GstCLStorage *centre_storage = gst_cl_job_scratch (self->job, count * sizeof *centres);
  GstCLStorage *sum_storage = gst_cl_job_scratch (self->job, count * sizeof *sums);
  gboolean moved = TRUE;

  for (gint iteration = 0; moved; iteration++) {
    GstCLKernel *kernel = new_kernel (self, "assign");

    for (gint i = 0; i < n_attempts; i++)
      pack_centres (self, &attempts[i], centres + i * n_clusters);
    gst_cl_job_write (self->job, centre_storage, 0, centres, count * sizeof *centres);
    gst_cl_job_fill (self->job, sum_storage, 0, 0, count * sizeof *sums);
    gst_cl_kernel_add_read (kernel, self->samples);
    gst_cl_kernel_add_int (kernel, self->n_samples);
    gst_cl_kernel_add_read (kernel, centre_storage);
    gst_cl_kernel_add_int (kernel, self->n_clusters);
    gst_cl_kernel_add_int (kernel, n_attempts);
    gst_cl_kernel_add_write (kernel, sum_storage);
    if (gst_cl_job_get_device (self->job)->gpu_shapes)
      gst_cl_kernel_set_group (kernel, 1, GPU_RUN);
    gst_cl_kernel_run_cells (kernel, n_attempts, count_runs (self));
    gst_cl_job_read (self->job, sum_storage, 0, sums, count * sizeof *sums);

    moved = FALSE;
    for (gint i = 0; i < n_attempts; i++) {
      measure (self, &attempts[i], sums + i * n_clusters);
      if (iteration == 0)
        attempts[i].first_error = attempts[i].error;
      if (iteration < iterations)
        moved |= move_centres (self, &attempts[i], sums + i * n_clusters, least_gain);
    }
  }
}

void
gst_cl_clustering_paint (
    const GstCLClustering *self, const GstCLClusters *clusters, gboolean labels)
{
  DeviceCentre centres[GST_CL_MAX_CLUSTERS];
  guint32 values[GST_CL_MAX_CLUSTERS];
  guint shift = 8 * self->first_color;
  GstCLKernel *kernel = new_kernel (self, "paint");

  pack_centres (self, clusters, centres);
  for (gint k = 0; k < self->n_clusters; k++) {
    const gfloat *color = centres[k].color;

    values[k] = labels
        ? k
        : (lrintf (color[0]) | lrintf (color[1]) << 8 | lrintf (color[2]) << 16) << shift;
  }
  gst_cl_kernel_add_input (kernel, self->source);
  gst_cl_kernel_add_output (kernel, self->target);
  gst_cl_kernel_add_int (kernel, self->first_color);
  gst_cl_kernel_add_table (kernel, centres, self->n_clusters * sizeof *centres);
  gst_cl_kernel_add_table (kernel, values, self->n_clusters * sizeof *values);
  gst_cl_kernel_add_int (kernel, self->n_clusters);
  gst_cl_kernel_add_int (kernel, labels ? 0 : (gint) ~(0xffffffU << shift));
  gst_cl_kernel_run_cells (kernel,
      gst_cl_cover (self->source->width, gst_cl_kernel_set_lanes (kernel, 4, 16)),
      self->source->height);
}
