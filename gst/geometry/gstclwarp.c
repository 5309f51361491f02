/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclwarp.h"

#include <gst/ops/gstclplanes.h>
#include <math.h>

/* The rows of a cell, and the pixels of a work-item on a CPU. */
#define NATIVE_ROWS 32
#define CPU_TILE_WIDTH 2048
#define CPU_TILE_HEIGHT 32

G_DEFINE_ENUM_TYPE (GstCLWarpInterpolation, gst_cl_warp_interpolation,
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_NEAREST, "nearest"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_LINEAR, "linear"),
    G_DEFINE_ENUM_VALUE (GST_CL_INTERPOLATION_CUBIC, "cubic"))

/* As Mapping in the kernel. */
typedef struct {
  gfloat matrix[3][3];
  gfloat ray_scale[2], ray_shift[2];
  gint32 map_start, map_stride;
  guint32 fill;
} PlaneMapping;

/* From the coordinates of a plane to those of its picture. */
static GstCLHomography
get_siting (const GstCLPlane *plane)
{
  return gst_cl_homography_scaling (plane->x_scale, plane->y_scale, plane->x_site, plane->y_site);
}

static PlaneMapping
map_plane (const GstCLWarp *warp, const GstCLPlane *source, const GstCLPlane *target, guint32 fill)
{
  GstCLHomography from_source = get_siting (source);
  GstCLHomography from_target = get_siting (target);
  GstCLHomography ray = gst_cl_homography_chain (from_target, warp->to_ray);
  GstCLHomography matrix =
      gst_cl_homography_chain (warp->matrix, gst_cl_homography_invert (&from_source));
  PlaneMapping mapping = {
    .ray_scale = { (gfloat) ray.m[0][0], (gfloat) ray.m[1][1] },
    .ray_shift = { (gfloat) ray.m[0][2], (gfloat) ray.m[1][2] },
    .map_stride = gst_cl_get_map_stride (target),
    .fill = fill,
  };

  if (warp->mapping != GST_CL_MAPPING_LENS)
    matrix = gst_cl_homography_chain (from_target, matrix);

  /* Any multiple of a matrix means the same, but not every one fits in floats. That of an affine
   * one must end in 1. */
  gdouble unit = matrix.m[2][2];

  for (gint column = 0; column < 2; column++)
    unit = fabs (matrix.m[2][column]) > fabs (unit) ? matrix.m[2][column] : unit;
  for (gint row = 0; row < 3; row++) {
    for (gint column = 0; column < 3; column++)
      mapping.matrix[row][column] = (gfloat) (matrix.m[row][column] / (unit != 0 ? unit : 1));
  }
  return mapping;
}

static void
add_mappings (
    GstCLKernel *kernel, const GstCLWarp *warp, const GstCLImage *source, const GstCLImage *target)
{
  guint32 fill[GST_CL_MAX_PLANES] = { 0 };

  gst_cl_format_pack_color (&target->format, warp->sampling.fill_color, fill);

  PlaneMapping first = map_plane (warp, &source->planes[0], &target->planes[0], fill[0]);
  PlaneMapping chroma = target->n_planes == 1
      ? first
      : map_plane (warp, &source->planes[1], &target->planes[1], fill[1] | fill[2] << 8);

  chroma.map_start = first.map_stride * target->planes[0].height;
  gst_cl_kernel_add_value (kernel, &first, sizeof first);
  gst_cl_kernel_add_value (kernel, &chroma, sizeof chroma);
}

static void
move_meta (GstCLJob *job, GstCLHomography matrix)
{
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  gdouble x = output->width / 2.0, y = output->height / 2.0;

  /* Of the two sides of the horizon, meta stays on that of the output's centre. */
  if (!gst_cl_homography_move (&matrix, &x, &y)) {
    matrix = gst_cl_homography_chain (
        matrix, (GstCLHomography){ { { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, -1 } } });
  }
  matrix = gst_cl_homography_invert (&matrix);
  gst_cl_job_move_meta (job, gst_cl_homography_move, &matrix, sizeof matrix);
}

/* As many as the registers hold the taps of. */
static gint
count_portable_rows (const GstCLDevice *device, const GstCLWarp *warp, const GstCLPlane *plane)
{
  gint rows = plane->channels == 1 ? 8 : 4;

  if (device->garbles_arrays)
    return 1;
  return warp->sampling.interpolation == GST_CL_INTERPOLATION_CUBIC ? rows / 2 : rows;
}

void
gst_cl_warp (GstCLJob *job, const GstCLWarp *warp)
{
  if (warp->mapping <= GST_CL_MAPPING_PERSPECTIVE)
    move_meta (job, warp->matrix);

  const GstCLDevice *device = gst_cl_job_get_device (job);
  const GstCLImage *source = gst_cl_job_planar (job, gst_cl_job_input (job));
  const GstCLImage *target = gst_cl_job_planar_output (job);
  const GstCLPlane *first = &target->planes[0];
  gint columns = device->native_vectors ? GST_CL_MAP_RUN : 1;
  gint rows = device->native_vectors ? NATIVE_ROWS : count_portable_rows (device, warp, first);
  GstCLKernel *kernel = gst_cl_kernel_new (job, "geometry/warp.cl", "warp");

  gst_cl_kernel_set_lanes (kernel, 4, 2 * GST_CL_MAP_RUN);
  gst_cl_kernel_define (kernel, "MAPPING", (gint) warp->mapping);
  gst_cl_kernel_define (kernel, "TAPS", 1 << warp->sampling.interpolation);
  gst_cl_kernel_define (kernel, "ROWS", rows);
  gst_cl_kernel_add_planes (kernel, source, target);
  add_mappings (kernel, warp, source, target);
  gst_cl_kernel_add_read (kernel, warp->map);
  gst_cl_kernel_add_value (kernel, warp->distortion, sizeof warp->distortion);
  gst_cl_kernel_add_int (kernel, (gint) warp->sampling.border);

  /* Squarish pieces of the output read squarish pieces of the input, at any angle. But a row of a
   * group should write at least 32 bytes. */
  if (device->gpu_shapes)
    gst_cl_kernel_set_group (kernel, first->channels == 4 ? 16 : 32, first->channels == 4 ? 8 : 4);
  gst_cl_kernel_set_tile (kernel, CPU_TILE_WIDTH / columns, CPU_TILE_HEIGHT / rows);
  gst_cl_kernel_run_cells (
      kernel, gst_cl_cover (first->width, columns), gst_cl_cover (first->height, rows));
}
