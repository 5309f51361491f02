/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcllaunch.h"

#include "gstcljob-private.h"

static void
set_argument (GstCLJob *job, const GstCLLaunch *launch, guint index)
{
  const GstCLArgument *argument = &launch->arguments[index];

  if (!job->error)
    GST_CL_CALL (&job->error, clSetKernelArg, launch->variant->handle, index, argument->size,
        argument->is_local ? NULL : argument->value);
}

static void
set_arguments (GstCLJob *job, GstCLLaunch *launch, gboolean again)
{
  gboolean are_set = again && launch->variant->arguments_of == launch;

  for (guint i = 0; i < launch->n_uses; i++) {
    cl_mem handle = gst_cl_storage_get_handle (launch->uses[i].storage);

    memcpy (launch->arguments[launch->users[i]].value, &handle, sizeof (cl_mem));
    if (are_set)
      set_argument (job, launch, launch->users[i]);
  }
  for (guint i = 0; i < launch->n_arguments && !are_set; i++)
    set_argument (job, launch, i);
  launch->variant->arguments_of = launch;
}

static cl_int
enqueue (gconstpointer data, cl_command_queue queue, cl_uint n_after, const cl_event *after,
    cl_event *event)
{
  const GstCLLaunch *self = data;

  return clEnqueueNDRangeKernel (queue, self->variant->handle, 2, NULL, self->extent,
      self->any_group ? NULL : self->group, n_after, after, event);
}

void
gst_cl_job_launch (GstCLJob *job, GstCLLaunch *launch, gboolean again)
{
  const gchar *name = launch->variant->name;

  if (job->error)
    return;
  set_arguments (job, launch, again);
  gst_cl_job_enqueue (job,
      &(GstCLCommand){
          "clEnqueueNDRangeKernel", name, launch->uses, launch->n_uses, enqueue, launch, TRUE });
  gst_cl_context_count (job->context, GST_CL_COUNT_LAUNCHES, 0);
  if (job->error)
    g_prefix_error (&job->error, "Kernel %s of %s: ", name, launch->file);
}
