/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcltiles.h"

/* Drivers keep some local memory for themselves. */
#define RESERVED_LOCAL_MEMORY 256

GstCLPlanes
gst_cl_planes_of_images (const GstCLImage *source, const GstCLImage *target, GstCLBorder border)
{
  GstCLPlanes self = { .n_planes = target->n_planes, .border = border };

  memcpy (self.sources, source->planes, sizeof self.sources);
  memcpy (self.targets, target->planes, sizeof self.targets);
  return self;
}

GstCLPlanes
gst_cl_planes_single (const GstCLPlane *source, const GstCLPlane *target, GstCLBorder border)
{
  return (GstCLPlanes){ 1, { *source }, { *target }, border };
}

GstCLPlanes
gst_cl_planes_of_job (GstCLJob *job, GstCLBorder border)
{
  const GstCLImage *source = gst_cl_job_planar (job, gst_cl_job_input (job));

  return gst_cl_planes_of_images (source, gst_cl_job_planar_output (job), border);
}

void
gst_cl_planes_narrow (GstCLPlanes *self, GstCLJob *job, gint reach)
{
  GstVideoRectangle area = gst_cl_job_get_wanted_area (job);

  for (gint i = 0; i < self->n_planes && self->border != GST_CL_BORDER_WRAP; i++) {
    GstCLPlane whole = self->sources[i];

    /* Rows stay as aligned as they were, so that a region that moves needs no other program. */
    gint left = GST_ROUND_DOWN_16 (MAX (area.x / whole.x_scale - reach, 0));
    gint top = MAX (area.y / whole.y_scale - reach, 0);
    gint right = MIN (gst_cl_cover (area.x + area.w, whole.x_scale) + reach, whole.width);
    gint bottom = MIN (gst_cl_cover (area.y + area.h, whole.y_scale) + reach, whole.height);

    self->sources[i] = gst_cl_plane_crop (&whole, left, top, right - left, bottom - top);
    self->targets[i] = gst_cl_plane_crop (&self->targets[i], left, top, right - left, bottom - top);
  }
}

gint
gst_cl_planes_get_row_length (const GstCLPlanes *self)
{
  gint length = 1;

  for (gint i = 0; i < self->n_planes; i++)
    length = MAX (length, self->targets[i].width * self->targets[i].channels);
  return length;
}

gint
gst_cl_planes_get_channels (const GstCLPlanes *self)
{
  gint channels = 1;

  for (gint i = 0; i < self->n_planes; i++)
    channels = MAX (channels, self->targets[i].channels);
  return channels;
}

/* A row of black for each source, which stands in for the rows beyond a constant border. Returns
 * the distance between them. */
static gint
add_black_rows (GstCLKernel *kernel, const GstCLPlanes *planes)
{
  gint stride = 16;

  if (planes->border != GST_CL_BORDER_CONSTANT) {
    gst_cl_kernel_add_read (kernel, NULL);
    return 0;
  }
  for (gint i = 0; i < planes->n_planes; i++)
    stride = MAX (stride, GST_ROUND_UP_16 (gst_cl_plane_get_row_size (&planes->sources[i])));

  guint8 *rows = g_malloc0_n (GST_CL_MAX_PLANES, stride);
  for (gint i = 0; i < planes->n_planes; i++) {
    const GstCLPlane *source = &planes->sources[i];
    guint8 *row = rows + i * stride;

    for (gint x = 0; x < source->channels && source->type == GST_CL_U8; x++)
      row[x] = source->black >> 8 * x;
    for (gint x = source->channels; x < stride; x *= 2)
      memcpy (row + x, row, MIN (x, stride - x));
  }
  gst_cl_kernel_add_table (kernel, rows, (gsize) GST_CL_MAX_PLANES * stride);
  g_free (rows);
  return stride;
}

void
gst_cl_run_tiles (GstCLJob *job, GstCLKernel *kernel, const GstCLPlanes *planes, GstCLTiling tiling)
{
  gint columns = gst_cl_cover (gst_cl_planes_get_row_length (planes), tiling.columns);
  gint rows = 0, ends[GST_CL_MAX_PLANES];

  /* A GPU's many work-items gain from a program for each layout. On a CPU one serves all. */
  gboolean any_layout = !(gst_cl_job_get_device (job)->type & CL_DEVICE_TYPE_GPU);
  gint n_arguments = any_layout ? GST_CL_MAX_PLANES : planes->n_planes;

  gst_cl_kernel_define (kernel, "TILE_PLANES", n_arguments);
  gst_cl_kernel_define (kernel, "TILE_CHANNELS", any_layout ? 0 : planes->sources[0].channels);
  for (gint i = 0; i < n_arguments; i++) {
    gst_cl_kernel_add_input_beside (
        kernel, &planes->sources[i < planes->n_planes ? i : 0], planes->sources);
    gst_cl_kernel_add_output_beside (
        kernel, &planes->targets[i < planes->n_planes ? i : 0], planes->targets);
  }
  for (gint i = 0; i < GST_CL_MAX_PLANES; i++) {
    if (i < planes->n_planes)
      rows += gst_cl_cover (planes->targets[i].height, tiling.rows);
    ends[i] = rows;
  }

  gint black_stride = add_black_rows (kernel, planes);
  gsize workspace = GST_ROUND_UP_128 (MAX (tiling.workspace, 1));
  cl_int8 layout = { { tiling.columns, tiling.rows, ends[0], ends[1], planes->border, black_stride,
      (gint) workspace } };

  gst_cl_kernel_add_value (kernel, &layout, sizeof layout);
  gst_cl_run_in_workspaces (job, kernel, workspace, columns, rows);
}

gboolean
gst_cl_workspace_is_local (GstCLJob *job, gsize workspace)
{
  return workspace + RESERVED_LOCAL_MEMORY <= gst_cl_job_get_device (job)->local_memory;
}

void
gst_cl_run_in_workspaces (
    GstCLJob *job, GstCLKernel *kernel, gsize workspace, gint columns, gint rows)
{
  gboolean local = gst_cl_workspace_is_local (job, workspace);

  gst_cl_kernel_define (kernel, "LOCAL_WORKSPACE", local);
  if (local)
    gst_cl_kernel_add_local (kernel, workspace);
  else
    gst_cl_kernel_add_write (kernel, gst_cl_job_scratch (job, workspace * columns * rows));
  gst_cl_kernel_run_groups (kernel, columns, rows);
}
