/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcopier.h"

#define MAX_THREADS 4
#define BAND_SIZE (256 * 1024) /* bytes */
#define BANDS_PER_THREAD 3 /* fewer are done before a thread has woken up */

struct _GstCLCopier {
  GThreadPool *helpers;
  GMutex lock;
  GCond finished;

  const GstVideoFrame *frame;
  const GstCLImage *image;
  guint8 *data;
  gint n_bands, taken, done;
};

static void
copy_band (const GstCLCopier *self, gint band)
{
  for (gint i = 0; i < self->image->n_planes; i++) {
    const GstCLPlane *plane = &self->image->planes[i];
    const guint8 *source = self->frame->data[i];
    guint8 *target = self->data + plane->offset;
    gssize stride = self->frame->info.stride[i], size = gst_cl_plane_get_row_size (plane);
    gssize top = (gssize) plane->height * band / self->n_bands;
    gssize bottom = (gssize) plane->height * (band + 1) / self->n_bands;
    gssize rows = stride == size && plane->stride == size ? bottom - top : 1;

    for (gssize y = top; y < bottom; y += rows)
      memcpy (target + y * plane->stride, source + y * stride, size * rows);
  }
}

/* A helper that comes late finds no band left, or those of a later frame. */
static void
copy_bands (gpointer data, gpointer unused)
{
  GstCLCopier *self = data;

  g_mutex_lock (&self->lock);
  while (self->taken < self->n_bands) {
    gint band = self->taken++;

    g_mutex_unlock (&self->lock);
    copy_band (self, band);
    g_mutex_lock (&self->lock);
    if (++self->done == self->n_bands)
      g_cond_signal (&self->finished);
  }
  g_mutex_unlock (&self->lock);
}

GstCLCopier *
gst_cl_copier_new (void)
{
  GstCLCopier *self = g_new0 (GstCLCopier, 1);
  gint helpers = MIN ((gint) g_get_num_processors (), MAX_THREADS) - 1;

  self->helpers = g_thread_pool_new (copy_bands, NULL, helpers, FALSE, NULL);
  g_mutex_init (&self->lock);
  g_cond_init (&self->finished);
  return self;
}

void
gst_cl_copier_free (GstCLCopier *self)
{
  g_thread_pool_free (self->helpers, TRUE, TRUE);
  g_cond_clear (&self->finished);
  g_mutex_clear (&self->lock);
  g_free (self);
}

void
gst_cl_copier_run (
    GstCLCopier *self, const GstVideoFrame *frame, const GstCLImage *image, guint8 *data)
{
  gsize size = 0;

  for (gint i = 0; i < image->n_planes; i++)
    size += (gsize) image->planes[i].stride * image->planes[i].height;

  gint n_bands = (gint) (size / BAND_SIZE) + 1;
  gint helpers =
      MIN (n_bands / BANDS_PER_THREAD - 1, g_thread_pool_get_max_threads (self->helpers));

  g_mutex_lock (&self->lock);
  self->frame = frame;
  self->image = image;
  self->data = data;
  self->n_bands = n_bands;
  self->taken = self->done = 0;
  g_mutex_unlock (&self->lock);

  for (gint i = (gint) g_thread_pool_unprocessed (self->helpers); i < helpers; i++)
    g_thread_pool_push (self->helpers, self, NULL);
  copy_bands (self, NULL);

  g_mutex_lock (&self->lock);
  while (self->done < n_bands)
    g_cond_wait (&self->finished, &self->lock);
  g_mutex_unlock (&self->lock);
}
