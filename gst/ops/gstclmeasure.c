/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The device sums up bands of rows, and the host joins those few summaries in doubles. */
#include "gstclmeasure.h"

#include <math.h>

/* The squares of this many bytes fit in 32 bits. */
#define MAX_BAND_PIXELS 65536

#define GPU_GROUP 512
#define GPU_STEP_PIXELS 16 /* enough to keep several loads in flight */

typedef union {
  guint32 whole;
  gfloat real;
} Number;

/* As in the kernel. For floats, @squares is taken about the band's own mean. */
typedef struct {
  guint32 count;
  Number sum, squares, min, max;
  guint32 min_at, max_at;
} Summary;

static gdouble
read_number (const GstCLPlane *plane, Number number)
{
  return plane->type == GST_CL_F32 ? (gdouble) number.real : number.whole;
}

/* A band in which nothing is a number has no place. */
static void
note_extreme (const GstCLPlane *plane, gdouble value, guint32 at, gdouble sign, gdouble *extreme,
    GstCLPoint *place)
{
  if (at == G_MAXUINT32 || sign * value <= sign * *extreme)
    return;

  guint x = at % plane->width, y = at / plane->width;
  *extreme = value;
  *place = (GstCLPoint){ (gfloat) x, (gfloat) y };
}

static void
join (const GstCLPlane *plane, const Summary *bands, gint n_bands, GstCLStatistics *total)
{
  gdouble pixels = (gdouble) plane->width * plane->height, sum = 0, spread = 0;

  total->min = total->max = NAN;
  total->min_place = total->max_place = (GstCLPoint){ -1, -1 };
  for (const Summary *band = bands; band < bands + n_bands; band++) {
    sum += read_number (plane, band->sum);
    note_extreme (
        plane, read_number (plane, band->min), band->min_at, -1, &total->min, &total->min_place);
    note_extreme (
        plane, read_number (plane, band->max), band->max_at, 1, &total->max, &total->max_place);
  }
  total->mean = sum / pixels;

  for (const Summary *band = bands; band < bands + n_bands; band++) {
    gdouble mean = read_number (plane, band->sum) / MAX (band->count, 1);

    spread += read_number (plane, band->squares) +
        band->count * (mean - total->mean) * (mean - total->mean);
    if (plane->type != GST_CL_F32)
      spread -= band->count * mean * mean;
  }
  total->stddev = spread < 0 ? 0 : sqrt (spread / pixels);
}

static gint
count_bands (GstCLJob *job, const GstCLPlane *plane)
{
  return MAX (gst_cl_cover (plane->height, MAX_BAND_PIXELS / MAX (plane->width, 1)),
      MIN (plane->height, (gint) gst_cl_job_get_device (job)->compute_units));
}

static void
summarize (GstCLJob *job, const GstCLPlane *plane, GstCLStorage *summaries, gint first)
{
  const GstCLDevice *device = gst_cl_job_get_device (job);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "ops/measure.cl", "summarize");
  gboolean real = plane->type == GST_CL_F32;
  gint lanes = gst_cl_kernel_set_lanes (kernel, real ? 4 : 16, real ? 16 : 32);
  gsize item_room = sizeof (Summary) * plane->channels;
  gint items = device->gpu_shapes ? GPU_GROUP : 1;

  while (items / 2 * item_room > device->local_memory)
    items /= 2;
  gst_cl_kernel_define (kernel, "CHANNELS", plane->channels);
  gst_cl_kernel_define (kernel, "REAL", real);
  gst_cl_kernel_define (kernel, "PHASES",
      device->gpu_shapes         ? GPU_STEP_PIXELS * plane->channels / lanes
          : plane->channels == 3 ? 3
                                 : 1);
  gst_cl_kernel_add_input (kernel, plane);
  gst_cl_kernel_add_write (kernel, summaries);
  gst_cl_kernel_add_int (kernel, first);
  gst_cl_kernel_add_local (kernel, gst_cl_cover (items, 2) * item_room);
  gst_cl_kernel_set_group (kernel, items, 1);
  gst_cl_kernel_run_groups (kernel, count_bands (job, plane), 1);
}

void
gst_cl_measure_image (
    GstCLJob *job, const GstCLImage *image, GstCLStatistics statistics[][GST_CL_MAX_MEASURED])
{
  const GstCLPlane *planes = image->planes;
  gint starts[GST_CL_MAX_PLANES + 1] = { 0 };

  for (gint i = 0; i < image->n_planes; i++)
    starts[i + 1] = starts[i] + count_bands (job, &planes[i]) * planes[i].channels;

  gsize size = sizeof (Summary) * starts[image->n_planes];
  GstCLStorage *summaries = gst_cl_job_scratch (job, size);
  g_autofree Summary *bands = g_malloc (size);

  for (gint i = 0; i < image->n_planes; i++)
    summarize (job, &planes[i], summaries, starts[i]);
  gst_cl_job_read (job, summaries, 0, bands, size);
  for (gint i = 0; i < image->n_planes; i++) {
    gint n_bands = count_bands (job, &planes[i]);

    for (gint channel = 0; channel < planes[i].channels; channel++)
      join (&planes[i], &bands[starts[i] + channel * n_bands], n_bands, &statistics[i][channel]);
  }
}

void
gst_cl_measure (GstCLJob *job, const GstCLPlane *plane, GstCLStatistics *statistics)
{
  GstCLStatistics all[1][GST_CL_MAX_MEASURED] = { 0 };

  gst_cl_measure_image (job, &(GstCLImage){ .n_planes = 1, { *plane } }, all);
  memcpy (statistics, all, sizeof *statistics * plane->channels);
}
