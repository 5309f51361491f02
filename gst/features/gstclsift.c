/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clsift
 *
 * Finds SIFT keypoints in the picture's brightness, and passes the frame on. They come as result
 * meta, the strongest first, each with a descriptor of 128 floats. Keypoints and descriptors are
 * those of OpenCV's SIFT with 3 layers in an octave, so the two can be matched against each other.
 *
 * It needs 130 bytes of device memory for each pixel, and takes frames of up to 130 million pixels.
 *
 * gst-launch-1.0 -m v4l2src ! clsift max-features=500 ! cloverlay ! videoconvert ! autovideosink
 */
#include <gst/ops/gstclblur.h>
#include <math.h>

#include "gstclkeypoints.h"
#include "gstclroomy.h"

#define FIND_KERNELS "features/sift-find.cl"

/* As in the kernels. */
#define LAYERS 3
#define BLURS (LAYERS + 3)
#define EDGE 5
#define MAX_ANGLES 18
#define DESCRIPTOR_LENGTH 128

#define ENLARGED_BLUR 1.0 /* a camera's own, after the picture is doubled */

typedef struct {
  guint max_features;
  gdouble contrast_threshold, edge_threshold, sigma;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_MAX_FEATURES (Settings),
  GST_CL_DOUBLE (Settings, contrast_threshold, "Least contrast of a keypoint", 0, 1, 0.04),
  GST_CL_DOUBLE (Settings, edge_threshold, "Greatest ratio of a keypoint's curvatures", 1, 1e3, 10),
  GST_CL_DOUBLE (Settings, sigma, "Blur of the first layer of each octave", 0.8, 4, 1.6),
  { NULL },
};

/* Its first octave is the picture at twice the size, which keypoints number -1. */
typedef struct {
  gint n_octaves;
  GstCLPlane blurs[GST_CL_MAX_OCTAVES][BLURS];
} Pyramid;

static void
resample (GstCLJob *job, const gchar *name, const GstCLPlane *source, const GstCLPlane *target)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, FIND_KERNELS, name);
  gint lanes = gst_cl_kernel_set_lanes (kernel, 4, 16);

  gst_cl_kernel_add_input (kernel, source);
  gst_cl_kernel_add_output (kernel, target);
  gst_cl_kernel_run_cells (
      kernel, gst_cl_cover (MIN (source->width, target->width), lanes), target->height);
}

/* From a blur of @from to one of @to. */
static void
blur (GstCLJob *job, const GstCLPlane *source, const GstCLPlane *target, gdouble from, gdouble to)
{
  gdouble sigma = sqrt (MAX (to * to - from * from, 0.01));

  gst_cl_blur_plane (
      job, source, target, sigma, lrint (8 * sigma + 1) | 1, GST_CL_BORDER_REFLECT_101);
}

static void
build_pyramid (GstCLJob *job, gdouble sigma, Pyramid *pyramid)
{
  const GstCLPlane *luma = gst_cl_job_luma (job, gst_cl_job_input (job));
  gint width = 2 * luma->width, height = 2 * luma->height;

  for (pyramid->n_octaves = 0; MIN (width, height) > 2 * EDGE; width /= 2, height /= 2) {
    gint octave = pyramid->n_octaves++;
    GstCLPlane *blurs = pyramid->blurs[octave];

    for (gint i = 0; i < BLURS; i++)
      blurs[i] = gst_cl_job_roomy_plane (job, width, height, GST_CL_F32);
    if (octave == 0) {
      resample (job, "enlarge", luma, &blurs[1]);
      blur (job, &blurs[1], &blurs[0], ENLARGED_BLUR, sigma);
    } else {
      resample (job, "halve", &pyramid->blurs[octave - 1][LAYERS], &blurs[0]);
    }
    for (gint i = 1; i < BLURS; i++) {
      blur (job, &blurs[i - 1], &blurs[i], sigma * exp2 ((i - 1.0) / LAYERS),
          sigma * exp2 ((gdouble) i / LAYERS));
    }
  }
}

static void
find (
    GstCLJob *job, const Settings *settings, const GstCLPlane *blurs, gint number, GstCLList *found)
{
  GstCLKernel *kernel = gst_cl_kernel_new (job, FIND_KERNELS, "find");
  gint lanes = gst_cl_kernel_set_lanes (kernel, 4, 16);

  for (gint i = 0; i < BLURS; i++)
    gst_cl_kernel_add_input (kernel, &blurs[i]);
  gst_cl_kernel_add_int (kernel, number);
  gst_cl_kernel_add_float (kernel, settings->sigma);
  gst_cl_kernel_add_float (kernel, settings->contrast_threshold);
  gst_cl_kernel_add_float (kernel, settings->edge_threshold);
  gst_cl_kernel_add_list (kernel, found);
  gst_cl_kernel_run_cells (
      kernel, gst_cl_cover (blurs->width - 2 * EDGE, lanes), blurs->height - 2 * EDGE);
}

/* Returns @length values for each keypoint. Each octave is a launch, and each point a group. */
static GstCLStorage *
compute (
    GstCLJob *job, const gchar *name, const Pyramid *pyramid, const GArray *keypoints, guint length)
{
  GstCLStorage *values = gst_cl_keypoints_new_values (job, keypoints->len, length);
  GstCLKeypointBatch batch;

  gst_cl_keypoints_send (job, keypoints, &batch);
  for (gint octave = 0; octave < pyramid->n_octaves; octave++) {
    gint start = (gint) batch.starts[octave], count = (gint) batch.starts[octave + 1] - start;
    GstCLKernel *kernel = gst_cl_kernel_new (job, "features/sift-describe.cl", name);

    gst_cl_kernel_set_lanes (kernel, 2, 8);
    for (gint i = 1; i <= LAYERS; i++)
      gst_cl_kernel_add_input (kernel, &pyramid->blurs[octave][i]);
    gst_cl_kernel_add_read (kernel, batch.storage);
    gst_cl_kernel_add_int (kernel, start);
    gst_cl_kernel_add_write (kernel, values);
    if (gst_cl_job_get_device (job)->gpu_shapes)
      gst_cl_kernel_set_group (kernel, 8, 8);
    gst_cl_kernel_run_groups (kernel, count, 1);
  }
  return values;
}

/* Gives each of @places once for each of its angles, up to @limit in all. */
static GArray *
orient (GstCLJob *job, const Pyramid *pyramid, const GArray *places, guint limit)
{
  GArray *keypoints = g_array_sized_new (FALSE, FALSE, sizeof (GstCLKeypoint), 2 * places->len);
  g_autofree gfloat *angles = gst_cl_keypoints_read_values (
      job, places, compute (job, "orient", pyramid, places, MAX_ANGLES), MAX_ANGLES);

  for (guint i = 0; i < places->len && !gst_cl_job_has_failed (job); i++) {
    const gfloat *own = angles + (gsize) i * MAX_ANGLES;
    GstCLKeypoint keypoint = g_array_index (places, GstCLKeypoint, i);

    for (guint k = 0; k < MAX_ANGLES && own[k] >= 0 && keypoints->len < limit; k++) {
      keypoint.angle = own[k];
      g_array_append_val (keypoints, keypoint);
    }
  }
  return keypoints;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  GstCLList *found = gst_cl_job_get_state (job);
  Pyramid pyramid;

  if (!gst_cl_keypoints_check_size (job))
    return;
  build_pyramid (job, settings->sigma, &pyramid);
  do {
    gst_cl_list_begin (job, found, sizeof (GstCLKeypoint));
    for (gint i = 0; i < pyramid.n_octaves; i++)
      find (job, settings, pyramid.blurs[i], i - 1, found);
  } while (!gst_cl_list_end (job, found));

  guint limit = settings->max_features ? settings->max_features : G_MAXUINT;
  g_autoptr (GArray) places = gst_cl_keypoints_choose (found, limit);
  g_autoptr (GArray) keypoints = orient (job, &pyramid, places, limit);

  gst_cl_keypoints_publish (job, keypoints,
      compute (job, "describe", &pyramid, keypoints, DESCRIPTOR_LENGTH), DESCRIPTOR_LENGTH);
}

const GstCLElementInfo gst_cl_sift = {
  .name = "clsift",
  .title = "SIFT",
  .klass = "Filter/Analyzer/Video",
  .description = "Finds SIFT keypoints and their descriptors",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (GstCLList),
  .clear_state = (GDestroyNotify) gst_cl_list_clear,
  .run = run,
};
