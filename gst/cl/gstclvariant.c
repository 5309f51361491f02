/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclvariant.h"

#include "gstcljob-private.h"
#include "gstclprogram.h"

/* A constant is packed as its name with the NUL, the number of its values, and those. */
void
gst_cl_constants_add (GstCLConstants *self, const gchar *name, const gint *values, guint n_values)
{
  guint start = self->len, length = strlen (name) + 1, size = n_values * sizeof (gint);
  guint8 *place =
      g_byte_array_set_size (self, start + length + sizeof n_values + size)->data + start;

  memcpy (place, name, length);
  memcpy (place + length, &n_values, sizeof n_values);
  if (size)
    memcpy (place + length + sizeof n_values, values, size);
}

static gint
unpack_number (const guint8 **place)
{
  gint number;

  memcpy (&number, *place, sizeof number);
  *place += sizeof number;
  return number;
}

static void
append_constants (GString *options, const GstCLConstants *constants)
{
  for (const guint8 *place = constants->data; place != constants->data + constants->len;) {
    g_string_append_printf (options, " -D%s", (const gchar *) place);
    place += strlen ((const gchar *) place) + 1;
    for (gint i = 0, n_values = unpack_number (&place); i < n_values; i++)
      g_string_append_printf (options, "%c%d", i ? ',' : '=', unpack_number (&place));
  }
}

cl_program
gst_cl_job_get_program (GstCLJob *job, const GstCLSource *source, const GstCLConstants *constants)
{
  if (job->error)
    return NULL;

  /* PoCL would count warnings on stderr. */
  g_autoptr (GString) options = g_string_new ("-cl-std=CL1.2 -w");

  if (source->is_users)
    g_string_append (options, " -cl-kernel-arg-info");
  append_constants (options, constants);
  return gst_cl_program_get (job->context, source, options->str, &job->error);
}

static void
free_variant (gpointer data)
{
  GstCLVariant *self = data;

  g_clear_pointer (&self->handle, clReleaseKernel);
  g_byte_array_unref (self->constants);
  g_free (self->digest);
  g_free (self->name);
  g_free (self);
}

static GstCLVariant *
create (
    GstCLJob *job, const GstCLSource *source, const gchar *name, const GstCLConstants *constants)
{
  cl_program program = gst_cl_job_get_program (job, source, constants);
  cl_int status;

  if (!program)
    return NULL;

  GstCLVariant *self = g_new0 (GstCLVariant, 1);
  self->name = g_strdup (name);
  self->digest = g_strdup (source->digest);
  self->constants = g_byte_array_append (g_byte_array_new (), constants->data, constants->len);
  self->handle = clCreateKernel (program, name, &status);
  if (gst_cl_check (status, "clCreateKernel", &job->error) &&
      GST_CL_CALL (&job->error, clGetKernelWorkGroupInfo, self->handle, job->context->device->id,
          CL_KERNEL_WORK_GROUP_SIZE, sizeof (gsize), &self->max_group_size, NULL))
    return self;

  g_prefix_error (&job->error, "Kernel %s of %s: ", name, source->name);
  free_variant (self);
  return NULL;
}

static gboolean
are_equal (const GstCLConstants *a, const GstCLConstants *b)
{
  return a->len == b->len && (a->len == 0 || memcmp (a->data, b->data, a->len) == 0);
}

GstCLVariant *
gst_cl_job_get_variant (
    GstCLJob *job, const GstCLSource *source, const gchar *name, const GstCLConstants *constants)
{
  if (job->error)
    return NULL;
  if (!job->variants)
    job->variants = g_ptr_array_new_with_free_func (free_variant);

  /* Comparing with a job's few variants is quicker than hashing so long a key. */
  for (guint i = job->variants->len; i-- > 0;) {
    GstCLVariant *known = job->variants->pdata[i];

    if (are_equal (known->constants, constants) && g_str_equal (known->name, name) &&
        g_str_equal (known->digest, source->digest))
      return known;
  }

  GstCLVariant *self = create (job, source, name, constants);
  if (self)
    g_ptr_array_add (job->variants, self);
  return self;
}
