/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclsignature.h"

static void
clear_argument (gpointer data)
{
  GstCLArgument *argument = data;

  g_free (argument->name);
  g_free (argument->type);
}

void
gst_cl_signature_free (GstCLSignature *self)
{
  g_free (self->name);
  g_array_unref (self->arguments);
  g_free (self);
}

static gchar *
choose_kernel (cl_program program, const gchar *file, const gchar *wanted, GError **error)
{
  gsize count, size;

  if (!GST_CL_CALL (
          error, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL))
    return NULL;
  if (!count) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, "%s has no kernel", file);
    return NULL;
  }
  if (!GST_CL_CALL (error, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size))
    return NULL;

  g_autofree gchar *list = g_malloc0 (size + 1);
  if (!GST_CL_CALL (error, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, size, list, NULL))
    return NULL;

  g_auto (GStrv) names = g_strsplit (list, ";", -1);
  g_autofree gchar *present = g_strjoinv (", ", names);
  if (*wanted ? g_strv_contains ((const gchar *const *) names, wanted) : count == 1)
    return g_strdup (*wanted ? wanted : names[0]);

  g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
      "kernel is \"%s\", but must name one of those in %s: %s", wanted, file, present);
  return NULL;
}

static gboolean
query_text (cl_kernel kernel, guint index, cl_kernel_arg_info key, gchar **text, GError **error)
{
  gsize size;

  if (!GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, key, 0, NULL, &size))
    return FALSE;
  *text = g_malloc0 (size + 1);
  return GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, key, size, *text, NULL);
}

/* Until a shape follows it, a pointer counts as a parameter. */
static gboolean
query_argument (cl_kernel kernel, guint index, GstCLArgument *argument, GError **error)
{
  cl_kernel_arg_address_qualifier space;
  cl_kernel_arg_access_qualifier access;
  cl_kernel_arg_type_qualifier qualifiers;

#define QUERY(key, value) \
  GST_CL_CALL (error, clGetKernelArgInfo, kernel, index, key, sizeof (value), &(value), NULL)
  if (!(query_text (kernel, index, CL_KERNEL_ARG_NAME, &argument->name, error) &&
          query_text (kernel, index, CL_KERNEL_ARG_TYPE_NAME, &argument->type, error) &&
          QUERY (CL_KERNEL_ARG_ADDRESS_QUALIFIER, space) &&
          QUERY (CL_KERNEL_ARG_ACCESS_QUALIFIER, access) &&
          QUERY (CL_KERNEL_ARG_TYPE_QUALIFIER, qualifiers)))
    return FALSE;

  argument->role = GST_CL_ROLE_PARAMETER;
  argument->is_texture = g_str_has_suffix (argument->type, "image2d_t");
  if (argument->is_texture)
    argument->role =
        access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? GST_CL_ROLE_OUTPUT : GST_CL_ROLE_INPUT;
  else
    argument->is_table = space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
        (space == CL_KERNEL_ARG_ADDRESS_GLOBAL && qualifiers & CL_KERNEL_ARG_TYPE_CONST);
  return TRUE;
}

/* Whether these two are what INPUT and OUTPUT in kernels/pixel.h stand for. */
static gboolean
is_plane (const GstCLArgument *buffer, const GstCLArgument *shape)
{
  return g_str_has_suffix (buffer->name, "_buffer") && g_str_has_suffix (buffer->type, "*") &&
      g_str_has_suffix (shape->name, "_shape") && g_str_equal (shape->type, "int8");
}

static gboolean
query_arguments (GstCLSignature *self, cl_kernel kernel, GError **error)
{
  cl_uint count;

  if (!GST_CL_CALL (error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL))
    return FALSE;
  for (guint i = 0; i < count; i++) {
    guint place = self->arguments->len;
    GstCLArgument *argument =
        &g_array_index (g_array_set_size (self->arguments, place + 1), GstCLArgument, place);

    if (!query_argument (kernel, i, argument, error))
      return FALSE;
    if (place > 0 && argument[-1].role == GST_CL_ROLE_PARAMETER &&
        is_plane (argument - 1, argument)) {
      g_array_set_size (self->arguments, place);
      argument = &g_array_index (self->arguments, GstCLArgument, place - 1);
      argument->role = argument->is_table ? GST_CL_ROLE_INPUT : GST_CL_ROLE_OUTPUT;
    }
    self->n_inputs += argument->role == GST_CL_ROLE_INPUT;
    self->n_outputs += argument->role == GST_CL_ROLE_OUTPUT;
    self->has_textures |= argument->is_texture;
  }
  return TRUE;
}

static gboolean
query_kernel (GstCLSignature *self, cl_program program, cl_device_id device, GError **error)
{
  cl_int status;
  cl_kernel kernel = clCreateKernel (program, self->name, &status);
  gboolean known = gst_cl_check (status, "clCreateKernel", error) &&
      query_arguments (self, kernel, error) &&
      GST_CL_CALL (error, clGetKernelWorkGroupInfo, kernel, device,
          CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof self->group, self->group, NULL);

  g_clear_pointer (&kernel, clReleaseKernel);
  return known;
}

GstCLSignature *
gst_cl_signature_new (GstCLJob *job, const GstCLSource *source, const gchar *name)
{
  cl_program program =
      gst_cl_kernel_build_program (gst_cl_kernel_new_from_source (job, source, NULL));
  GError *error = NULL;

  if (!program)
    return NULL;

  GstCLSignature *self = g_new0 (GstCLSignature, 1);
  self->arguments = g_array_new (FALSE, TRUE, sizeof (GstCLArgument));
  g_array_set_clear_func (self->arguments, clear_argument);
  self->name = choose_kernel (program, source->name, name ? name : "", &error);
  if (self->name && query_kernel (self, program, gst_cl_job_get_device (job)->id, &error))
    return self;
  gst_cl_signature_free (self);
  gst_cl_job_take_error (job, error);
  return NULL;
}
