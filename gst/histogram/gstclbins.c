/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclbins.h"

#include <gst/ops/gstcllevels.h>
#include <gst/ops/gstclpacked.h>

enum {
  Y = 1 << 0,
  U = 1 << 1,
  V = 1 << 2,
  R = 1 << 3,
  G = 1 << 4,
  B = 1 << 5,
  A = 1 << 6
};

#define FIRST_RGB 3

/* A CPU counts into this many tables, if they stay in its cache. */
#define CPU_TABLES 4
#define CPU_CACHE (128 << 10)

G_DEFINE_FLAGS_TYPE (GstCLHistogramChannels, gst_cl_histogram_channels,
    G_DEFINE_ENUM_VALUE (Y, "y"), G_DEFINE_ENUM_VALUE (U, "u"), G_DEFINE_ENUM_VALUE (V, "v"),
    G_DEFINE_ENUM_VALUE (R, "r"), G_DEFINE_ENUM_VALUE (G, "g"), G_DEFINE_ENUM_VALUE (B, "b"),
    G_DEFINE_ENUM_VALUE (A, "a"))

static const GstCLImage *
convert (GstCLJob *job, GstVideoFormat video)
{
  const GstCLImage *input = gst_cl_job_input (job);
  GstCLFormat format = gst_cl_format_with_video (&input->format, video);

  return gst_cl_job_image_as (job, input, &format);
}

static GstCLChannel
get_component (const GstCLImage *image, gint component)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (image->format.video);

  return (GstCLChannel){ .plane = image->planes[info->plane[component]],
    .offset = (gint) info->poffset[component] };
}

GstCLBins
gst_cl_bins_select (GstCLJob *job, GstCLHistogramChannels wanted, guint bins, gboolean full_size)
{
  const GstCLImage *input = gst_cl_job_input (job), *yuv = input, *rgb = input;
  gboolean is_yuv = gst_cl_format_is_yuv (&input->format);
  gboolean is_rgb = gst_cl_format_is_rgb (&input->format);
  GstCLBins self = { 0 };

  if (!wanted)
    wanted = is_yuv ? Y | U | V : is_rgb ? R | G | B : Y;
  if (wanted & (U | V))
    yuv = is_yuv && !full_size ? gst_cl_job_planar (job, input)
                               : convert (job, GST_VIDEO_FORMAT_Y444);
  if ((wanted & (R | G | B) && !is_rgb) ||
      (wanted & A && !gst_cl_format_has_alpha (&input->format)))
    rgb = convert (job, GST_VIDEO_FORMAT_RGBA);

  for (gint i = 0; i < GST_CL_MAX_CHANNELS; i++) {
    GstCLChannel *channel = &self.channels[self.count];

    if (!(wanted >> i & 1))
      continue;
    if (i == 0)
      channel->plane = *gst_cl_job_luma (job, is_yuv ? yuv : input);
    else
      *channel = i < FIRST_RGB ? get_component (yuv, i) : get_component (rgb, i - FIRST_RGB);
    channel->name = GST_CL_CHANNEL_NAMES[i];
    channel->bins = (gint) bins;
    self.count++;
  }
  return self;
}

gboolean
gst_cl_bins_starts_plane (const GstCLBins *self, gint index)
{
  const GstCLPlane *own = &self->channels[index].plane;
  const GstCLPlane *before = &self->channels[MAX (index - 1, 0)].plane;

  return index == 0 || own->storage != before->storage || own->offset != before->offset;
}

gint
gst_cl_bins_get_total (GstCLJob *job, const GstCLBins *self)
{
  gint total = 1;

  if (self->count > GST_CL_MAX_JOINT_CHANNELS) {
    gst_cl_job_fail (job, "channels names %d, but a joint histogram has at most %d", self->count,
        GST_CL_MAX_JOINT_CHANNELS);
    return 0;
  }
  for (gint i = 0; i < self->count; i++)
    total *= self->channels[i].bins;
  if (total <= GST_CL_MAX_JOINT_BINS)
    return total;
  gst_cl_job_fail (job, "bins gives %d joint bins for %d channels, over the limit of %d", total,
      self->count, GST_CL_MAX_JOINT_BINS);
  return 0;
}

static GstCLKernel *
new_kernel (GstCLJob *job, const GstCLBins *self, const gchar *name)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, "histogram/joint.cl", name);
  gint sizes[GST_CL_MAX_JOINT_CHANNELS] = { 0 }, offsets[GST_CL_MAX_JOINT_CHANNELS] = { 0 };
  cl_uint4 bins = { 0 };

  for (gint i = 0; i < GST_CL_MAX_JOINT_CHANNELS; i++) {
    const GstCLChannel *channel = &self->channels[i];
    gboolean is_read = i < self->count && gst_cl_bins_starts_plane (self, i);

    sizes[i] = is_read ? channel->plane.channels : 0;
    offsets[i] = channel->offset;
    bins.s[i] = channel->bins;
    gst_cl_kernel_add_input (kernel, is_read ? &channel->plane : NULL);
  }
  gst_cl_kernel_define (kernel, "CHANNELS", self->count);
  gst_cl_kernel_define_list (kernel, "SIZES", sizes, G_N_ELEMENTS (sizes));
  gst_cl_kernel_define_list (kernel, "OFFSETS", offsets, G_N_ELEMENTS (offsets));
  gst_cl_kernel_add_value (kernel, &bins, sizeof bins);
  return kernel;
}

static gint
count_tables (const GstCLDevice *device, gsize size)
{
  if (size > device->local_memory / 2)
    return 0;
  return !device->gpu_shapes && CPU_TABLES * size <= MIN (CPU_CACHE, device->local_memory)
      ? CPU_TABLES
      : 1;
}

void
gst_cl_bins_count (GstCLJob *job, const GstCLBins *self, GstCLCounters counts)
{
  gint total = gst_cl_bins_get_total (job, self);
  gint tables = count_tables (gst_cl_job_get_device (job), sizeof (guint32) * total);
  GstCLKernel *kernel = new_kernel (job, self, "count_jointly");

  gst_cl_kernel_define (kernel, "TABLES", tables);
  gst_cl_kernel_set_lanes (kernel, 2, 16);
  gst_cl_kernel_add_write (kernel, counts.present);
  gst_cl_kernel_add_write (kernel, counts.next);
  gst_cl_kernel_add_int (kernel, total);
  gst_cl_kernel_add_local (kernel, sizeof (guint32) * MAX (tables * total, 1));
  gst_cl_kernel_run_bands (kernel, job, &self->channels[0].plane, 1);
}

void
gst_cl_bins_project (
    GstCLJob *job, const GstCLBins *self, GstCLStorage *table, const GstCLPlane *target)
{
  GstCLKernel *kernel = new_kernel (job, self, "project");

  gst_cl_kernel_define (kernel, "TABLES", 0);
  gst_cl_kernel_add_read (kernel, table);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_run_pairs (job, kernel, target, self->channels[0].plane.channels);
}
