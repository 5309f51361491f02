/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clprogram
 *
 * Runs your own OpenCL kernel, from a file or a string, on 1 to 8 pictures or matrices. The output
 * is like the first input, unless the caps after the element ask for another size or format.
 *
 * The kernel takes its frames as the planes of "pixel.h" or as image2d_t, so one that was written
 * for FFmpeg's program_opencl runs unchanged. Its other arguments get their values by name from
 * `parameters`, which can change while playing without a build. See docs/kernels.md.
 *
 * gst-launch-1.0 v4l2src ! clprogram location=pipelines/kernels/ripple.cl parameters=p,height=4 !
 * videoconvert ! autovideosink
 */
#include <gst/cl/gstcltexture.h>

#include "gstclbinding.h"
#include "gstclparameter.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

typedef enum {
  GRID_PIXELS,
  GRID_SPANS
} GstCLProgramGrid;

GType gst_cl_program_grid_get_type (void);
G_DEFINE_ENUM_TYPE (GstCLProgramGrid, gst_cl_program_grid,
    G_DEFINE_ENUM_VALUE (GRID_PIXELS, "pixels"), G_DEFINE_ENUM_VALUE (GRID_SPANS, "spans"))

typedef struct {
  const gchar *location, *source, *kernel;
  const GstStructure *parameters;
  GstCLProgramGrid grid;
} Settings;

typedef struct {
  gchar *location, *text, *kernel; /* the settings that the next two were made for */
  GstCLSource *source;
  GstCLSignature *signature;
  GArray *textures; /* GstCLTexture: one for each argument in each run */
  guint index;
} State;

static const GstCLProperty properties[] = {
  GST_CL_STRING (Settings, location, "File of OpenCL C", NULL),
  GST_CL_STRING (Settings, source, "OpenCL C, in place of a file", NULL),
  GST_CL_STRING (Settings, kernel, "Name of the kernel (NULL: the only one)", NULL),
  GST_CL_BOXED (Settings, parameters, "Values for the kernel's arguments, such as p,gain=1.5",
      gst_structure_get_type),
  GST_CL_ENUM (Settings, grid,
      "A work-item for each output pixel, or as many as suit a kernel with FOR_EACH_SPAN",
      gst_cl_program_grid_get_type, GRID_PIXELS),
  { NULL },
};

static void
unload (gpointer data)
{
  State *state = data;

  g_clear_pointer (&state->location, g_free);
  g_clear_pointer (&state->text, g_free);
  g_clear_pointer (&state->kernel, g_free);
  g_clear_pointer (&state->source, gst_cl_source_free);
  g_clear_pointer (&state->signature, gst_cl_signature_free);
  g_clear_pointer (&state->textures, g_array_unref);
}

static GstCLSource *
read_source (GstCLJob *job, const gchar *location)
{
  g_autofree gchar *name = g_filename_display_name (location);
  GError *error = NULL;
  g_autoptr (GBytes) file = gst_cl_read_file (location, &error);

  if (!file) {
    gst_cl_job_take_error (job, error);
    return NULL;
  }

  const gchar *text = g_bytes_get_data (file, NULL);
  if (strlen (text) != g_bytes_get_size (file)) {
    gst_cl_job_fail (job, "%s is not OpenCL C in ASCII or UTF-8: it holds a zero byte", name);
    return NULL;
  }
  return gst_cl_source_new_from_user (
      name, g_str_has_prefix (text, BYTE_ORDER_MARK) ? text + strlen (BYTE_ORDER_MARK) : text);
}

static void
prepare (GstCLJob *job)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  State *state = gst_cl_job_get_state (job);
  gboolean has_file = settings->location && *settings->location;

  if (state->signature && g_strcmp0 (state->location, settings->location) == 0 &&
      g_strcmp0 (state->text, settings->source) == 0 &&
      g_strcmp0 (state->kernel, settings->kernel) == 0)
    return;

  unload (state);
  if (has_file == (settings->source && *settings->source))
    gst_cl_job_fail (job, "Exactly one of location and source must be set");
  else
    state->source = has_file ? read_source (job, settings->location)
                             : gst_cl_source_new_from_user ("source", settings->source);
  if (!state->source)
    return;

  state->location = g_strdup (settings->location);
  state->text = g_strdup (settings->source);
  state->kernel = g_strdup (settings->kernel);
  state->signature = gst_cl_signature_new (job, state->source, settings->kernel);
  state->textures = g_array_new (FALSE, TRUE, sizeof (GstCLTexture));
  g_array_set_clear_func (state->textures, (GDestroyNotify) gst_cl_texture_clear);
}

/* FFmpeg passes the frame's number second, whatever the kernel calls it. */
static void
add_parameter (GstCLJob *job, GstCLKernel *kernel, guint place, gint plane)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const State *state = gst_cl_job_get_state (job);
  const GstCLArgument *arguments = (const GstCLArgument *) state->signature->arguments->data;
  const gchar *name = arguments[place].name;
  GstClockTime time = GST_BUFFER_PTS (gst_cl_job_get_input_buffer (job));
  const GValue *value =
      settings->parameters ? gst_structure_get_value (settings->parameters, name) : NULL;
  g_auto (GValue) own = G_VALUE_INIT;
  gboolean as_ffmpeg = place == 1 && arguments[0].is_texture &&
      arguments[0].role == GST_CL_ROLE_OUTPUT && g_str_has_suffix (arguments[1].type, "int");

  if (as_ffmpeg || g_str_equal (name, "index"))
    g_value_set_uint (g_value_init (&own, G_TYPE_UINT), state->index);
  else if (g_str_equal (name, "plane"))
    g_value_set_int (g_value_init (&own, G_TYPE_INT), plane);
  else if (g_str_equal (name, "time"))
    g_value_set_double (g_value_init (&own, G_TYPE_DOUBLE),
        GST_CLOCK_TIME_IS_VALID (time) ? (gdouble) time / GST_SECOND : 0);
  gst_cl_kernel_add_parameter (
      kernel, job, &arguments[place], !value && G_IS_VALUE (&own) ? &own : value);
}

static void
launch (GstCLJob *job, GstCLKernel *kernel, const GstCLPlane *target)
{
  const Settings *settings = gst_cl_job_get_settings (job);
  const gsize *group = ((const State *) gst_cl_job_get_state (job))->signature->group;

  if (group[0])
    gst_cl_kernel_set_group (kernel, (gint) group[0], (gint) group[1]);
  if (settings->grid == GRID_SPANS)
    gst_cl_kernel_run_spans (kernel, target);
  else if (group[0])
    gst_cl_kernel_run (kernel, target->width, target->height);
  else
    gst_cl_kernel_run_items (kernel, target->width, target->height);
}

static void
run_once (GstCLJob *job, const GstCLBinding *binding, gint number)
{
  const State *state = gst_cl_job_get_state (job);
  const GstCLArgument *arguments = (const GstCLArgument *) state->signature->arguments->data;
  guint count = state->signature->arguments->len;
  GstCLTexture *textures = &g_array_index (state->textures, GstCLTexture, (gsize) number * count);
  GstCLKernel *kernel = gst_cl_kernel_new_from_source (job, state->source, state->signature->name);
  const GstCLPlane *const *input = binding->inputs, *output = binding->outputs;

  for (guint i = 0; i < count; i++) {
    if (arguments[i].role == GST_CL_ROLE_PARAMETER) {
      add_parameter (job, kernel, i, number);
      continue;
    }

    gboolean reads = arguments[i].role == GST_CL_ROLE_INPUT;
    const GstCLPlane *plane = reads ? *input++ : output++;
    if (!arguments[i].is_texture) {
      (reads ? gst_cl_kernel_add_input : gst_cl_kernel_add_output) (kernel, plane);
      continue;
    }
    gst_cl_texture_fit (&textures[i], job, plane);
    if (reads)
      gst_cl_texture_load (&textures[i], job, plane);
    gst_cl_kernel_add_value (kernel, &textures[i].handle, sizeof (cl_mem));
  }
  launch (job, kernel, binding->outputs);

  output = binding->outputs;
  for (guint i = 0; i < count; i++) {
    if (arguments[i].role == GST_CL_ROLE_OUTPUT && arguments[i].is_texture)
      gst_cl_texture_store (&textures[i], job, output);
    output += arguments[i].role == GST_CL_ROLE_OUTPUT;
  }
}

static void
run (GstCLJob *job)
{
  State *state = gst_cl_job_get_state (job);
  GstCLBinding runs[GST_CL_MAX_PLANES];
  gint n_runs = gst_cl_bind_frames (job, state->signature, runs);

  g_array_set_size (state->textures, n_runs * state->signature->arguments->len);
  for (gint i = 0; i < n_runs; i++)
    run_once (job, &runs[i], i);
  state->index++;
}

const GstCLElementInfo gst_cl_program = {
  .name = "clprogram",
  .title = "Your own kernel",
  .klass = "Filter/Effect/Converter/Video",
  .description = "Runs an OpenCL kernel from a file or a string",
  .properties = properties,
  .settings_size = sizeof (Settings),
  .state_size = sizeof (State),
  .clear_state = unload,
  .takes = GST_CL_PICTURES | GST_CL_MATRICES | GST_CL_INTEGER_MATRICES,
  .gives = GST_CL_PICTURES | GST_CL_MATRICES | GST_CL_INTEGER_MATRICES,
  .flags = GST_CL_ANY_SIZE | GST_CL_ANY_FORMAT,
  .min_inputs = 1,
  .max_inputs = GST_CL_MAX_PROGRAM_INPUTS,
  .prepare = prepare,
  .run = run,
};
