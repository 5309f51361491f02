/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclkernel.h"

#include "gstcljob-private.h"

#define MAX_PORTABLE_LANES 16
#define MAX_ALIGNMENT 16

/* On a CPU: enough bands to even out the load, each with enough cells to be worth starting. */
#define BANDS_PER_CORE 8
#define MIN_BAND_CELLS 512

struct _GstCLKernel {
  GstCLConstants *constants;
  GstCLJob *job;
  const GstCLSource *source;
  const gchar *name;
  gint lanes, alignment;
  gint tile[2];
  GstCLLaunch launch;
};

static GstCLKernel *
new_kernel (void)
{
  GstCLKernel *self = g_new (GstCLKernel, 1);

  self->constants = g_byte_array_new ();
  return self;
}

static void
free_kernel (GstCLKernel *self)
{
  g_byte_array_unref (self->constants);
  g_free (self);
}

/* The job keeps it for the next launch, since so large a block is slow to allocate. */
static void
end_kernel (GstCLKernel *self)
{
  g_clear_pointer (&self->job->spare_kernel, free_kernel);
  self->job->spare_kernel = self;
}

void
gst_cl_job_clear_kernels (GstCLJob *job)
{
  g_clear_pointer (&job->spare_kernel, free_kernel);
  g_clear_pointer (&job->variants, g_ptr_array_unref);
  g_clear_pointer (&job->sources, g_ptr_array_unref);
}

GstCLKernel *
gst_cl_kernel_new_from_source (GstCLJob *job, const GstCLSource *source, const gchar *name)
{
  GstCLKernel *self = job->spare_kernel ? g_steal_pointer (&job->spare_kernel) : new_kernel ();
  gboolean gpu = job->context->device->gpu_shapes;

  memset (&self->launch, 0, offsetof (GstCLLaunch, uses));
  gst_cl_kernel_set_tile (self, 0, 0);
  self->job = job;
  self->source = source;
  self->name = name;
  g_byte_array_set_size (self->constants, 0);
  self->alignment = MAX_ALIGNMENT;
  gst_cl_kernel_set_lanes (self, 4, 16);
  gst_cl_kernel_set_group (self, gpu ? 32 : 1, gpu ? 8 : 1);
  return self;
}

static const GstCLSource *
get_source (GstCLJob *job, const gchar *file)
{
  if (!job->sources)
    job->sources = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_cl_source_free);
  for (guint i = 0; i < job->sources->len; i++) {
    const GstCLSource *known = job->sources->pdata[i];

    if (g_str_equal (known->name, file))
      return known;
  }

  GstCLSource *source = gst_cl_source_new_from_kernel_file (file);
  g_ptr_array_add (job->sources, source);
  return source;
}

GstCLKernel *
gst_cl_kernel_new (GstCLJob *job, const gchar *file, const gchar *name)
{
  return gst_cl_kernel_new_from_source (job, get_source (job, file), name);
}

void
gst_cl_kernel_define (GstCLKernel *self, const gchar *name, gint value)
{
  gst_cl_kernel_define_list (self, name, &value, 1);
}

void
gst_cl_kernel_define_list (GstCLKernel *self, const gchar *name, const gint *values, guint n_values)
{
  gst_cl_constants_add (self->constants, name, values, n_values);
}

gint
gst_cl_kernel_set_lanes (GstCLKernel *self, gint gpu, gint cpu)
{
  const GstCLDevice *device = self->job->context->device;

  self->lanes = device->gpu_shapes ? gpu : cpu;
  if (!device->native_vectors)
    self->lanes = MIN (self->lanes, MAX_PORTABLE_LANES);
  return self->lanes;
}

/* Arguments */

static void
add_argument (GstCLKernel *self, gconstpointer value, gsize size)
{
  if (self->launch.n_arguments == GST_CL_MAX_ARGUMENTS || (value && size > GST_CL_MAX_VALUE_SIZE)) {
    gst_cl_job_fail (self->job, "The kernel %s has more than %d arguments, or one over %d bytes",
        self->name, GST_CL_MAX_ARGUMENTS, GST_CL_MAX_VALUE_SIZE);
    return;
  }

  GstCLArgument *argument = &self->launch.arguments[self->launch.n_arguments++];
  argument->size = size;
  argument->is_local = !value;
  if (value)
    memcpy (argument->value, value, size);
}

void
gst_cl_kernel_add_value (GstCLKernel *self, gconstpointer value, gsize size)
{
  add_argument (self, value, size);
}

void
gst_cl_kernel_add_local (GstCLKernel *self, gsize size)
{
  add_argument (self, NULL, size);
}

void
gst_cl_kernel_add_int (GstCLKernel *self, gint value)
{
  add_argument (self, &value, sizeof value);
}

void
gst_cl_kernel_add_float (GstCLKernel *self, gdouble value)
{
  add_argument (self, &(cl_float){ (cl_float) value }, sizeof (cl_float));
}

static void
add_storage (GstCLKernel *self, GstCLStorage *storage, gboolean write)
{
  GstCLLaunch *launch = &self->launch;

  add_argument (self, &(cl_mem){ NULL }, sizeof (cl_mem));
  if (storage && !self->job->error) {
    launch->users[launch->n_uses] = launch->n_arguments - 1;
    launch->uses[launch->n_uses++] = (GstCLUse){ storage, write };
  }
}

void
gst_cl_kernel_add_read (GstCLKernel *self, GstCLStorage *storage)
{
  add_storage (self, storage, FALSE);
}

void
gst_cl_kernel_add_write (GstCLKernel *self, GstCLStorage *storage)
{
  add_storage (self, storage, TRUE);
}

void
gst_cl_kernel_add_table (GstCLKernel *self, gconstpointer data, gsize size)
{
  add_storage (self, gst_cl_job_table (self->job, data, size), FALSE);
}

static void
add_plane (GstCLKernel *self, const GstCLPlane *plane, const GstCLPlane *first, gboolean write)
{
  static const GstCLPlane none = { NULL };

  plane = plane ? plane : &none;

  gboolean is_beside = first && first != plane && first->storage == plane->storage;
  cl_int8 shape = { { plane->offset, plane->stride, plane->width, plane->height,
      plane->channels } };

  while ((plane->offset | plane->stride) & (self->alignment - 1))
    self->alignment /= 4;
  add_storage (self, is_beside ? NULL : plane->storage, write);
  add_argument (self, &shape, sizeof shape);
}

void
gst_cl_kernel_add_input (GstCLKernel *self, const GstCLPlane *plane)
{
  add_plane (self, plane, NULL, FALSE);
}

void
gst_cl_kernel_add_output (GstCLKernel *self, const GstCLPlane *plane)
{
  add_plane (self, plane, NULL, TRUE);
}

void
gst_cl_kernel_add_input_beside (GstCLKernel *self, const GstCLPlane *plane, const GstCLPlane *first)
{
  add_plane (self, plane, first, FALSE);
}

void
gst_cl_kernel_add_output_beside (
    GstCLKernel *self, const GstCLPlane *plane, const GstCLPlane *first)
{
  add_plane (self, plane, first, TRUE);
}

/* Running */

void
gst_cl_kernel_set_group (GstCLKernel *self, gint width, gint height)
{
  self->launch.group[0] = width;
  self->launch.group[1] = height;
}

void
gst_cl_kernel_set_tile (GstCLKernel *self, gint columns, gint rows)
{
  self->tile[0] = columns;
  self->tile[1] = rows;
}

static const GstCLConstants *
complete_constants (GstCLKernel *self)
{
  const GstCLDevice *device = self->job->context->device;

  if (!self->source->is_users || self->source->has_includes) {
    gst_cl_kernel_define (self, "GPU", device->gpu_shapes);
    gst_cl_kernel_define (self, "NATIVE_VECTORS", device->native_vectors);
    gst_cl_kernel_define (self, "NVIDIA_GENERATION", (gint) device->nvidia_generation);
    gst_cl_kernel_define (self, "LANES", self->lanes);
    /* Native vectors load from anywhere, so one program serves all layouts. */
    gst_cl_kernel_define (self, "ALIGNMENT", device->native_vectors ? 1 : self->alignment);
  }
  return self->constants;
}

static GstCLVariant *
build (GstCLKernel *self)
{
  return gst_cl_job_get_variant (self->job, self->source, self->name, complete_constants (self));
}

void
gst_cl_kernel_prepare (GstCLKernel *self)
{
  build (self);
  end_kernel (self);
}

cl_program
gst_cl_kernel_build_program (GstCLKernel *self)
{
  cl_program program = gst_cl_job_get_program (self->job, self->source, complete_constants (self));

  end_kernel (self);
  return program;
}

/* Rows go first: neighbours along a row share their memory accesses. */
static void
fit_group (gsize group[2], const GstCLDevice *device, gsize max_size)
{
  max_size = MAX (MIN (max_size, device->max_group_size), 1);
  while (group[1] > 1 && (group[1] > device->max_group_extent[1] || group[0] * group[1] > max_size))
    group[1] /= 2;
  while (group[0] > 1 && (group[0] > device->max_group_extent[0] || group[0] > max_size))
    group[0] /= 2;
  for (gint i = 0; i < 2; i++)
    group[i] = MAX (group[i], 1);
}

/* An empty launch is not worth a build. */
static GstCLVariant *
build_for (GstCLKernel *self, gint columns, gint rows)
{
  return columns > 0 && rows > 0 ? build (self) : NULL;
}

/* Runs nothing without a @variant. */
static void
launch_variant (
    GstCLKernel *self, GstCLVariant *variant, gint columns, gint rows, gboolean of_groups)
{
  GstCLLaunch *launch = &self->launch;

  if (variant) {
    const gsize counts[] = { columns, rows };

    launch->variant = variant;
    launch->file = self->source->name;
    fit_group (launch->group, self->job->context->device, variant->max_group_size);
    for (gint i = 0; i < 2; i++)
      launch->extent[i] =
          launch->group[i] * (of_groups ? counts[i] : (counts[i] - 1) / launch->group[i] + 1);
    gst_cl_job_launch (self->job, launch, FALSE);
    gst_cl_job_record (self->job, launch);
  }
  end_kernel (self);
}

static void
launch (GstCLKernel *self, gint columns, gint rows, gboolean of_groups)
{
  launch_variant (self, build_for (self, columns, rows), columns, rows, of_groups);
}

gboolean
gst_cl_kernel_try_groups (GstCLKernel *self, gint columns, gint rows)
{
  GstCLVariant *variant = build_for (self, columns, rows);
  gboolean too_large =
      variant && self->launch.group[0] * self->launch.group[1] > variant->max_group_size;

  launch_variant (self, too_large ? NULL : variant, columns, rows, TRUE);
  return !too_large;
}

void
gst_cl_kernel_run (GstCLKernel *self, gint columns, gint rows)
{
  launch (self, columns, rows, FALSE);
}

void
gst_cl_kernel_run_groups (GstCLKernel *self, gint columns, gint rows)
{
  launch (self, columns, rows, TRUE);
}

void
gst_cl_kernel_run_items (GstCLKernel *self, gint columns, gint rows)
{
  gst_cl_kernel_set_group (self, 1, 1);
  self->launch.any_group = TRUE;
  launch (self, columns, rows, FALSE);
}

void
gst_cl_kernel_run_cells (GstCLKernel *self, gint columns, gint rows)
{
  const GstCLDevice *device = self->job->context->device;

  if (!device->gpu_shapes && columns > 0 && rows > 0) {
    if (!self->tile[0])
      gst_cl_kernel_set_tile (self, columns,
          MAX (gst_cl_cover (rows, BANDS_PER_CORE * (gint) device->compute_units),
              gst_cl_cover (MIN_BAND_CELLS, columns)));
    columns = gst_cl_cover (columns, self->tile[0]);
    rows = gst_cl_cover (rows, self->tile[1]);
  }
  launch (self, columns, rows, FALSE);
}

void
gst_cl_kernel_run_spans (GstCLKernel *self, const GstCLPlane *plane)
{
  gst_cl_kernel_run_cells (
      self, gst_cl_cover (plane->width * plane->channels, self->lanes), plane->height);
}
