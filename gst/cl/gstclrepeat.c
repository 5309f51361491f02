/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Repeating the last frame's launches on the next frame's buffers: see GST_CL_REPEATS. Working out
 * tables, constants and arguments anew takes the host as long as a GPU needs for a small filter. */
#include "gstcljob-private.h"

/* With more than this the host is not what a frame waits for. */
#define MAX_LAUNCHES 32

struct _GstCLRecording {
  GPtrArray *launches; /* GstCLLaunch */
  GstCLImage images[]; /* the inputs and the output; without planes where they were not used */
};

static guint
count_images (const GstCLJob *job)
{
  return job->n_inputs + 1;
}

static const GstCLImage *
get_image (const GstCLJob *job, guint index)
{
  return index < job->n_inputs ? &job->inputs[index].image : &job->output.image;
}

void
gst_cl_job_drop_recording (GstCLJob *job)
{
  if (job->recording)
    g_ptr_array_unref (job->recording->launches);
  g_clear_pointer (&job->recording, g_free);
}

void
gst_cl_job_begin_recording (GstCLJob *job)
{
  job->recording = g_malloc (sizeof (GstCLRecording) + count_images (job) * sizeof (GstCLImage));
  job->recording->launches = g_ptr_array_new_with_free_func (g_free);
  job->is_recording = TRUE;
}

void
gst_cl_job_spoil_recording (GstCLJob *job)
{
  if (job->is_recording)
    gst_cl_job_drop_recording (job);
  job->is_recording = FALSE;
}

void
gst_cl_job_record (GstCLJob *job, const GstCLLaunch *launch)
{
  if (job->is_recording && job->recording->launches->len == MAX_LAUNCHES)
    gst_cl_job_spoil_recording (job);
  if (job->is_recording)
    g_ptr_array_add (job->recording->launches, g_memdup2 (launch, sizeof *launch));
}

void
gst_cl_job_end_recording (GstCLJob *job)
{
  if (job->error || !job->output.image.n_planes)
    gst_cl_job_spoil_recording (job);
  for (guint i = 0; job->is_recording && i < count_images (job); i++)
    job->recording->images[i] = *get_image (job, i);
  job->is_recording = FALSE;
}

/* What stands in this frame for a storage of the recorded one. The job's own stand for themselves.
 */
static GstCLStorage *
get_successor (const GstCLJob *job, GstCLStorage *storage)
{
  for (guint i = 0; i < count_images (job); i++) {
    const GstCLImage *image = &job->recording->images[i];

    for (gint p = 0; p < image->n_planes; p++) {
      if (image->planes[p].storage == storage)
        return get_image (job, i)->planes[p].storage;
    }
  }
  return storage;
}

/* Each plane lies as it did, and those that shared a storage still do. */
static gboolean
is_laid_out_alike (const GstCLJob *job)
{
  gboolean alike = TRUE;

  for (guint i = 0; i < count_images (job); i++) {
    const GstCLImage *image = &job->recording->images[i];

    for (gint p = 0; p < image->n_planes; p++) {
      const GstCLPlane *then = &image->planes[p], *now = &get_image (job, i)->planes[p];

      alike &= now->offset == then->offset && now->stride == then->stride &&
          now->storage == get_successor (job, then->storage);
    }
  }
  return alike;
}

gboolean
gst_cl_job_repeat (GstCLJob *job)
{
  const GstCLRecording *recording = job->recording;

  if (!recording)
    return FALSE;
  for (guint i = 0; i < job->n_inputs; i++) {
    if (recording->images[i].n_planes)
      gst_cl_job_nth_input (job, i);
  }
  gst_cl_job_output (job);
  if (job->error || !is_laid_out_alike (job))
    return FALSE;

  for (guint i = 0; i < recording->launches->len; i++) {
    GstCLLaunch *launch = recording->launches->pdata[i];

    for (guint u = 0; u < launch->n_uses; u++)
      launch->uses[u].storage = get_successor (job, launch->uses[u].storage);
    gst_cl_job_launch (job, launch, TRUE);
  }
  for (guint i = 0; i < count_images (job); i++) {
    GstCLImage *image = &job->recording->images[i];

    for (gint p = 0; p < image->n_planes; p++)
      image->planes[p].storage = get_image (job, i)->planes[p].storage;
  }
  return TRUE;
}
