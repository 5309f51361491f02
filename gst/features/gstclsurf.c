/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clsurf
 *
 * Finds SURF keypoints (Bay et al. 2008) in the picture's brightness, and passes the frame on. They
 * come as result meta, the strongest first, each with a descriptor of 64 floats of unit length, or
 * 128 if extended. The response is the determinant of the Hessian, of derivatives in grey levels
 * divided by the filter's area. It takes frames of up to 130 million pixels.
 *
 * SURF is patented in some countries, so the element is built only with `-Dsurf=true`.
 *
 * gst-launch-1.0 -m v4l2src ! clsurf max-features=500 ! cloverlay ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclintegrate.h>

#include "gstclkeypoints.h"
#include "gstclroomy.h"

#define KERNELS "features/surf.cl"
#define FILTERS 4

typedef struct {
  guint max_features, octaves;
  gdouble hessian_threshold;
  gboolean extended, upright;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_MAX_FEATURES (Settings),
  GST_CL_DOUBLE (Settings, hessian_threshold, "Response that a keypoint must exceed", 0, 1e4, 10),
  GST_CL_UINT (Settings, octaves, "Number of times that the filters double in size", 1, 6, 4),
  GST_CL_BOOLEAN (Settings, extended, "Give descriptors of 128 values", FALSE),
  GST_CL_BOOLEAN (Settings, upright, "Do not turn descriptors with the picture", FALSE),
  { NULL },
};

static void
search_octave (
    GstCLJob *job, const GstCLPlane *sums, const GstCLPlane *room, gint octave, GstCLList *found)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  gint step = 1 << octave, margin = 3 * (2 * FILTERS * step + 1) / 2;
  gint columns = sums->width - 1 - 2 * margin;
  gint rows = gst_cl_cover (sums->height - 1 - 2 * margin, step);

  if (columns <= 2 * step || rows <= 2)
    return;

  GstCLPlane responses = gst_cl_plane_crop (room, 0, 0, columns, FILTERS * rows);
  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, "respond");

  gst_cl_kernel_add_input (kernel, sums);
  gst_cl_kernel_add_output (kernel, &responses);
  gst_cl_kernel_add_int (kernel, octave);
  gst_cl_kernel_run_spans (kernel, &responses);

  kernel = gst_cl_kernel_new (job, KERNELS, "find");
  gint lanes = gst_cl_kernel_set_lanes (kernel, 4, 16);
  gst_cl_kernel_add_input (kernel, &responses);
  gst_cl_kernel_add_int (kernel, octave);
  gst_cl_kernel_add_float (kernel, settings->hessian_threshold);
  gst_cl_kernel_add_list (kernel, found);
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (columns - 2 * step, lanes), 2 * (rows - 2));
}

static GstCLKernel *
new_keypoint_kernel (GstCLJob *job, const gchar *name, const GstCLPlane *sums,
    const GstCLKeypointBatch *batch, GstCLStorage *angles)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, KERNELS, name);

  gst_cl_kernel_add_input (kernel, sums);
  gst_cl_kernel_add_read (kernel, batch->storage);
  gst_cl_kernel_add_int (kernel, (gint) batch->count);
  gst_cl_kernel_add_write (kernel, angles);
  if (gst_cl_job_get_device (job)->gpu_shapes)
    gst_cl_kernel_set_group (kernel, 32, 1);
  else
    gst_cl_kernel_set_tile (kernel, 64, 1);
  return kernel;
}

static void
describe (GstCLJob *job, const Settings *settings, const GstCLPlane *sums, GArray *keypoints)
{
  guint length = settings->extended ? 128 : 64;
  GstCLStorage *angles = gst_cl_keypoints_new_values (job, keypoints, 1);
  GstCLStorage *descriptors = gst_cl_keypoints_new_values (job, keypoints, length);
  GstCLKeypointBatch batch;

  gst_cl_keypoints_send (job, keypoints, &batch);
  if (settings->upright) {
    gst_cl_job_fill (job, angles, 0, 0, batch.count * sizeof (gfloat));
  } else {
    gst_cl_kernel_run_cells (
        new_keypoint_kernel (job, "orient", sums, &batch, angles), (gint) batch.count, 1);
  }

  GstCLKernel *kernel = new_keypoint_kernel (job, "describe", sums, &batch, angles);
  gst_cl_kernel_add_write (kernel, descriptors);
  gst_cl_kernel_add_int (kernel, settings->extended);
  gst_cl_kernel_run_cells (kernel, (gint) batch.count, 1);

  g_autofree gfloat *found = gst_cl_keypoints_read_values (job, keypoints, angles, 1);

  for (guint i = 0; i < keypoints->len; i++)
    g_array_index (keypoints, GstCLKeypoint, i).angle = found[i];
  gst_cl_keypoints_publish (job, keypoints, descriptors, length);
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLList *found = gst_cl_job_get_state (job);

  if (!gst_cl_keypoints_check_size (job))
    return;

  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  GstCLPlane sums = gst_cl_job_roomy_plane (job, luma->width + 1, luma->height + 1, GST_CL_S32);
  GstCLPlane room = gst_cl_job_roomy_plane (job, luma->width, FILTERS * luma->height, GST_CL_F32);

  gst_cl_integrate (job, luma, &sums, GST_CL_SUM_VALUES);
  do {
    gst_cl_list_begin (job, found, sizeof (GstCLKeypoint));
    for (guint octave = 0; octave < settings->octaves; octave++)
      search_octave (job, &sums, &room, octave, found);
  } while (!gst_cl_list_end (job, found));

  g_autoptr (GArray) keypoints = gst_cl_keypoints_choose (found, settings->max_features);

  describe (job, settings, &sums, keypoints);
}

const GstCLElementInfo gst_cl_surf = {
  .name = "clsurf",
  .title = "SURF",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds SURF keypoints and their descriptors",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLList),
  .clear_state = (GDestroyNotify) gst_cl_list_clear,
  .run = run,
};
