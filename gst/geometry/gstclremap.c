/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clremap
 *
 * Takes each output pixel from the place in the input that a map gives, as OpenCV's remap does, or
 * removes a lens's distortion, as its undistort does. It uses the first of `map`, `location` and
 * `camera-matrix` that is set.
 *
 * `location` is a .npy file, or a YAML, XML or JSON file from OpenCV's FileStorage, of up to 64
 * MiB. It holds one array of (x, y) pairs, an array of x and one of y, or OpenCV's two fixed-point
 * maps. `second-location` is for a second array that has a file of its own. A map has the output's
 * size: set `output-width` and `output-height` if that is not the input's.
 *
 * A lens needs no map, so its numbers can change with every frame.
 *
 * gst-launch-1.0 v4l2src ! clremap camera-matrix="<<300,0,160>,<0,300,120>,<0,0,1>>" \
 *     distortion="<-0.3,0.1,0,0>" ! videoconvert ! autovideosink
 */
#include "gstclarrays.h"
#include "gstclinverse.h"
#include "gstcllens.h"
#include "gstclmap.h"

typedef struct {
  GBytes *map;
  const gchar *location, *second_location;
  GstCLNumbers camera_matrix, distortion, new_camera_matrix;
  gint output_width, output_height;
  GstCLInterpolation interpolation;
  GstCLBorder border;
  guint fill_color;
} Settings;

static const GstCLProperty properties[] = {
  GST_CL_BOXED (
      Settings, map, "A float x and y for each output pixel, row by row", g_bytes_get_type),
  GST_CL_STRING (Settings, location, "File with the map", NULL),
  GST_CL_STRING (Settings, second_location, "File with the map's y, if the first has only x", NULL),
  GST_CL_NUMBERS (Settings, camera_matrix, "The camera's intrinsic matrix, row by row", NULL),
  GST_CL_NUMBERS (Settings, distortion, "k1, k2, p1, p2 and so on, as OpenCV gives them", NULL),
  GST_CL_NUMBERS (
      Settings, new_camera_matrix, "The output's intrinsic matrix; by default the camera's", NULL),
  GST_CL_OUTPUT_SIZE_PROPERTIES (Settings),
  GST_CL_SAMPLING_PROPERTIES (Settings),
  { NULL },
};

typedef struct {
  /* What the map was loaded from. */
  GBytes *bytes;
  gchar *locations[2];

  GstCLMap *map;
  GstCLStorage *storage;
  GstCLFormat format; /* that the storage was made for */
  GstCLWarp warp; /* meta moves through it after the run */
} State;

static void
clear_state (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->bytes, g_bytes_unref);
  g_clear_pointer (&state->locations[0], g_free);
  g_clear_pointer (&state->locations[1], g_free);
  g_clear_pointer (&state->map, gst_cl_map_free);
  g_clear_pointer (&state->storage, gst_cl_storage_free);
}

static gboolean
describe_output (gconstpointer data, const GstCLFormat *input, guint n_inputs, GstCLFormat *output,
    GError **error)
{
  const Settings *settings = data;

  gst_cl_format_override_size (output, settings->output_width, settings->output_height);
  return TRUE;
}

static gboolean
is_set (const gchar *location)
{
  return location && *location;
}

static gboolean
read_arrays (GPtrArray *arrays, const gchar *property, const gchar *path, GError **error)
{
  g_autoptr (GBytes) file = gst_cl_read_file (path, error);

  if (!file) {
    g_prefix_error (error, "%s: ", property);
    return FALSE;
  }
  if (gst_cl_arrays_parse (arrays, g_bytes_get_data (file, NULL), g_bytes_get_size (file), error))
    return TRUE;
  g_prefix_error (error, "%s: %s is not a map: ", property, path);
  return FALSE;
}

static GstCLMap *
read_map (const Settings *settings, const GstCLFormat *output, GError **error)
{
  g_autoptr (GPtrArray) arrays = gst_cl_arrays_new ();
  const gchar *second = settings->second_location;

  if (is_set (second) && !is_set (settings->location)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "second-location is %s, but location is not set", second);
    return NULL;
  }
  if (!read_arrays (arrays, "location", settings->location, error) ||
      (is_set (second) && !read_arrays (arrays, "second-location", second, error)))
    return NULL;

  GstCLMap *map = gst_cl_map_new_from_arrays (arrays, error);

  if (map && (map->width != output->width || map->height != output->height)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "the map is %dx%d, but the output is %dx%d (see output-width and output-height)",
        map->width, map->height, output->width, output->height);
    g_clear_pointer (&map, gst_cl_map_free);
  }
  if (!map)
    g_prefix_error (error, "location: %s: ", settings->location);
  return map;
}

static gboolean
is_loaded (const State *state, const Settings *settings, const GstCLFormat *output)
{
  return state->map && state->map->width == output->width && state->map->height == output->height &&
      state->bytes == settings->map && !g_strcmp0 (state->locations[0], settings->location) &&
      !g_strcmp0 (state->locations[1], settings->second_location);
}

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  State *state = gst_cl_job_get_state (job);
  GError *error = NULL;

  if (is_loaded (state, settings, output))
    return;
  clear_state (state);
  state->locations[0] = g_strdup (settings->location);
  state->locations[1] = g_strdup (settings->second_location);
  if (settings->map) {
    state->bytes = g_bytes_ref (settings->map);
    state->map = gst_cl_map_new (output->width, output->height, settings->map, &error);
    g_prefix_error (&error, "map: ");
  } else if (is_set (settings->location) || is_set (settings->second_location)) {
    state->map = read_map (settings, output, &error);
  } else if (!settings->camera_matrix.rows) {
    gst_cl_job_fail (job, "Set one of map, location and camera-matrix");
  }
  if (error)
    gst_cl_job_take_error (job, error);
}

static GstCLStorage *
upload_map (GstCLJob *job, State *state)
{
  const GstCLImage *target = gst_cl_job_planar_output (job);

  if (!state->storage || !gst_cl_format_is_equal (&state->format, &target->format)) {
    g_clear_pointer (&state->storage, gst_cl_storage_free);
    state->storage = gst_cl_map_upload (state->map, job, target);
    state->format = target->format;
    if (gst_cl_job_has_failed (job))
      g_clear_pointer (&state->storage, gst_cl_storage_free);
  }
  return state->storage;
}

static void
run (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const GstCLFormat *output = gst_cl_job_get_output_format (job);
  State *state = gst_cl_job_get_state (job);
  GstCLMove move = { gst_cl_map_look_up, state->map, output->width, output->height };

  state->warp = (GstCLWarp){ GST_CL_SAMPLING (settings), GST_CL_MAPPING_MAP };
  if (state->map) {
    state->warp.map = upload_map (job, state);
  } else {
    gst_cl_lens_describe (job, settings->camera_matrix, settings->distortion,
        settings->new_camera_matrix, &state->warp);
    move.func = gst_cl_lens_look_up;
    move.data = &state->warp;
  }
  gst_cl_job_move_meta (job, gst_cl_move_backwards, &move, sizeof move);
  gst_cl_warp (job, &state->warp);
}

const GstCLElementInfo gst_cl_remap = {
  .name = "clremap",
  .title = "Remap",
  .klass = "Filter/Effect/Video",
  .description = "Moves pixels by a map, or removes a lens's distortion",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = clear_state,
  .flags = GST_CL_SETS_SIZE | GST_CL_REPEATS,
  .describe_output = describe_output,
  .prepare = prepare,
  .run = run,
};
