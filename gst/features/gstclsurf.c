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

#define FIND_KERNELS "features/surf-find.cl"
#define DESCRIBE_KERNELS "features/surf-describe.cl"

/* As in the kernels. */
#define FILTERS 4
#define CELLS 16
#define CELL_TERMS 4

/* The cells of a descriptor fill a CPU's vector. */
#define CPU_LANES CELLS

/* The descriptors that a work-group makes. */
#define GPU_KEYPOINTS 8
#define CPU_KEYPOINTS 256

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

static GstCLKernel *
new_kernel (GstCLJob *job, const gchar *file, const gchar *name, gint *lanes)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, file, name);

  *lanes = gst_cl_kernel_set_lanes (kernel, 1, CPU_LANES);
  return kernel;
}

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
  gint lanes;
  GstCLKernel *kernel = new_kernel (job, FIND_KERNELS, "respond", &lanes);

  gst_cl_kernel_add_input (kernel, sums);
  gst_cl_kernel_add_output (kernel, &responses);
  gst_cl_kernel_add_int (kernel, octave);
  gst_cl_kernel_run_spans (kernel, &responses);

  kernel = new_kernel (job, FIND_KERNELS, "find", &lanes);
  gst_cl_kernel_add_input (kernel, &responses);
  gst_cl_kernel_add_int (kernel, octave);
  gst_cl_kernel_add_float (kernel, settings->hessian_threshold);
  gst_cl_kernel_add_list (kernel, found);
  gst_cl_kernel_run_cells (kernel, gst_cl_cover (columns - 2 * step, lanes), 2 * (rows - 2));
}

/* There are only thousands, so small groups keep all units busy. */
static void
run_on_keypoints (GstCLJob *job, GstCLKernel *kernel, gint cells)
{
  if (gst_cl_job_get_device (job)->gpu_shapes)
    gst_cl_kernel_set_group (kernel, 32, 1);
  gst_cl_kernel_set_tile (kernel, 64, 1);
  gst_cl_kernel_run_cells (kernel, cells, 1);
}

static GstCLKernel *
new_batch_kernel (GstCLJob *job, const gchar *name, const GstCLPlane *sums,
    const GstCLKeypointBatch *batch, gint *lanes)
{
  GstCLKernel *kernel = new_kernel (job, DESCRIBE_KERNELS, name, lanes);

  gst_cl_kernel_add_input (kernel, sums);
  gst_cl_kernel_add_read (kernel, batch->storage);
  gst_cl_kernel_add_int (kernel, (gint) batch->count);
  return kernel;
}

static void
orient (
    GstCLJob *job, const GstCLPlane *sums, const GstCLKeypointBatch *batch, GstCLStorage *angles)
{
  gint lanes;
  GstCLKernel *kernel = new_batch_kernel (job, "orient", sums, batch, &lanes);

  gst_cl_kernel_add_write (kernel, angles);
  run_on_keypoints (job, kernel, gst_cl_cover ((gint) batch->count, lanes));
}

static GstCLStorage *
fill_descriptors (GstCLJob *job, const GstCLPlane *sums, const GstCLKeypointBatch *batch,
    GstCLStorage *angles, guint length)
{
  GstCLStorage *descriptors = gst_cl_keypoints_new_values (job, batch->count, length);
  gint lanes;
  GstCLKernel *kernel = new_batch_kernel (job, "describe", sums, batch, &lanes);

  gst_cl_kernel_add_read (kernel, angles);
  gst_cl_kernel_add_write (kernel, descriptors);
  gst_cl_kernel_add_int (kernel, length > CELLS * CELL_TERMS);
  if (gst_cl_job_get_device (job)->gpu_shapes)
    gst_cl_kernel_set_group (kernel, CELLS, GPU_KEYPOINTS);
  gst_cl_kernel_set_tile (kernel, 1, CPU_KEYPOINTS);
  gst_cl_kernel_run_cells (kernel, CELLS / lanes, (gint) batch->count);

  kernel = new_kernel (job, DESCRIBE_KERNELS, "scale_to_unit", &lanes);
  gst_cl_kernel_add_write (kernel, descriptors);
  gst_cl_kernel_add_int (kernel, (gint) batch->count);
  gst_cl_kernel_add_int (kernel, (gint) length / CELL_TERMS);
  run_on_keypoints (job, kernel, (gint) batch->count);
  return descriptors;
}

static void
describe (GstCLJob *job, const Settings *settings, const GstCLPlane *sums, GArray *keypoints)
{
  guint length = CELLS * CELL_TERMS * (settings->extended ? 2 : 1);
  GstCLStorage *angles = gst_cl_keypoints_new_values (job, keypoints->len, 1);
  GstCLKeypointBatch batch;

  gst_cl_keypoints_send (job, keypoints, &batch);
  if (settings->upright)
    gst_cl_job_fill (job, angles, 0, 0, batch.count * sizeof (gfloat));
  else
    orient (job, sums, &batch, angles);

  GstCLStorage *descriptors = fill_descriptors (job, sums, &batch, angles, length);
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
