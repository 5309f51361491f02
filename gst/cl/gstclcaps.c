/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclcaps.h"

#include "gstclformat-private.h"

#define COMMON_FORMATS \
  "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, xRGB, xBGR, RGB, BGR, Y444, Y42B, YUY2, UYVY, NV12, NV21, " \
  "I420, YV12, GRAY8"
#define RARE_FORMATS "AYUV, P010_10LE, GRAY16_LE"

/* Sizes are left open so that one past the limit gets an error that says so. */
#define MATRIX_CAPS(types) \
  GST_CL_MATRIX_MEDIA_TYPE ", type = (string) " types ", channels = (int) [ 1, 4 ], " \
                           "width = " GST_VIDEO_SIZE_RANGE ", height = " GST_VIDEO_SIZE_RANGE \
                           ", framerate = " GST_VIDEO_FPS_RANGE

#define GL_MEMORY "memory:GLMemory"

#define CHANGES_SIZE (GST_CL_SETS_SIZE | GST_CL_ANY_SIZE)
#define CHANGES_FORMAT (GST_CL_SETS_FORMAT | GST_CL_ANY_FORMAT)

GstCaps *
gst_cl_caps_new_template (const GstCLElementInfo *info, GstPadDirection direction)
{
  GstCLKinds kinds = direction == GST_PAD_SINK ? info->takes : info->gives;
  GstCaps *caps = gst_caps_new_empty ();

  if (kinds & GST_CL_RARE_PICTURES)
    gst_caps_append (caps,
        gst_caps_from_string (GST_VIDEO_CAPS_MAKE ("{ " COMMON_FORMATS ", " RARE_FORMATS " }")));
  else if (kinds & GST_CL_PICTURES || !kinds)
    gst_caps_append (caps, gst_caps_from_string (GST_VIDEO_CAPS_MAKE ("{ " COMMON_FORMATS " }")));
  if (kinds & GST_CL_MATRICES || (direction == GST_PAD_SRC && info->flags & GST_CL_MAY_GIVE_MATRIX))
    gst_caps_append (caps, gst_caps_from_string (MATRIX_CAPS ("f32")));
  if (kinds & GST_CL_INTEGER_MATRICES)
    gst_caps_append (caps, gst_caps_from_string (MATRIX_CAPS ("{ s32, u64 }")));
  return caps;
}

gboolean
gst_cl_caps_describe (const GstCLSettings *settings, const GstCLFormat *inputs, guint n_inputs,
    GstCLFormat *output, GError **error)
{
  const GstCLElementInfo *info = settings->info;
  gboolean valid = gst_cl_settings_check (settings, error);

  for (guint i = 0; valid && i < n_inputs; i++)
    valid = gst_cl_format_check (&inputs[i], error);
  *output = inputs[0];
  if (valid &&
      (!info->describe_output ||
          (info->describe_output (settings->fields, inputs, n_inputs, output, error) &&
              gst_cl_format_check (output, error))))
    return TRUE;
  *output = inputs[0];
  return FALSE;
}

/* GL textures. The host can map them, so they are read like any foreign memory. */

GstCaps *
gst_cl_caps_offer (GstCaps *caps, GstCaps *filter)
{
  GstCaps *offer = gst_caps_copy (caps);

  /* A decoder that has the choice would take the detour through GL. */
  gboolean needs_gl = !filter || !gst_caps_can_intersect (filter, caps);

  for (guint i = 0; needs_gl && i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_caps_get_structure (caps, i);

    if (!gst_structure_has_name (structure, "video/x-raw"))
      continue;
    structure = gst_structure_copy (structure);
    gst_structure_set (structure, "texture-target", G_TYPE_STRING, "2D", NULL);
    gst_caps_append_structure_full (offer, structure, gst_caps_features_from_string (GL_MEMORY));
  }
  if (filter)
    gst_caps_take (&offer, gst_caps_intersect_full (filter, offer, GST_CAPS_INTERSECT_FIRST));
  return offer;
}

gboolean
gst_cl_caps_is_gl (const GstCaps *caps)
{
  return gst_caps_features_contains (gst_caps_get_features (caps, 0), GL_MEMORY);
}

static GstStructure *
copy_without_gl (const GstCaps *caps, guint index)
{
  GstStructure *structure = gst_structure_copy (gst_caps_get_structure (caps, index));

  gst_structure_remove_field (structure, "texture-target");
  return structure;
}

/* Structures */

static gboolean
is_matrix (const GstStructure *structure)
{
  return gst_structure_has_name (structure, GST_CL_MATRIX_MEDIA_TYPE);
}

static void
copy_field (GstStructure *to, const GstStructure *from, const gchar *field)
{
  if (gst_structure_has_field (from, field))
    gst_structure_set_value (to, field, gst_structure_get_value (from, field));
  else
    gst_structure_remove_field (to, field);
}

static void
open_size (GstStructure *structure)
{
  gst_structure_remove_fields (structure, "width", "height", "pixel-aspect-ratio", NULL);
}

static void
open_format (GstStructure *structure)
{
  gst_structure_remove_fields (
      structure, "format", "colorimetry", "chroma-site", "type", "channels", NULL);
}

/* A matrix for a picture, or a picture for a matrix, of any format. */
static GstStructure *
new_counterpart (const GstStructure *structure)
{
  GstStructure *other =
      gst_structure_new_empty (is_matrix (structure) ? "video/x-raw" : GST_CL_MATRIX_MEDIA_TYPE);

  copy_field (other, structure, "width");
  copy_field (other, structure, "height");
  copy_field (other, structure, "framerate");
  return other;
}

/* @input, changed only where @format differs from it. */
static GstStructure *
new_with_format (const GstStructure *input, const GstCLFormat *format)
{
  static const gchar *const fields[] = { "width", "height", "pixel-aspect-ratio", "format",
    "colorimetry", "chroma-site", "type", "channels" };
  GstStructure *wanted = gst_cl_format_to_structure (format);
  GstCLFormat old;

  if (is_matrix (input) != is_matrix (wanted) || !gst_cl_format_from_structure (&old, input)) {
    copy_field (wanted, input, "framerate");
    return wanted;
  }

  /* Fields that were left out have defaults that depend on the height and the format. */
  gboolean keeps_defaults = old.height == format->height && old.video == format->video;
  g_autoptr (GstStructure) current = gst_cl_format_to_structure (&old);
  GstStructure *result = gst_structure_copy (input);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    const GValue *from = gst_structure_get_value (current, fields[i]);
    const GValue *to = gst_structure_get_value (wanted, fields[i]);

    if (!keeps_defaults || !from != !to || (to && gst_value_compare (from, to) != GST_VALUE_EQUAL))
      copy_field (result, wanted, fields[i]);
  }
  gst_structure_free (wanted);
  return result;
}

static gint
count_channels (const GstCLFormat *format)
{
  if (gst_cl_format_is_rgb (format))
    return gst_video_format_get_info (format->video)->pixel_stride[0];
  return gst_cl_format_is_matrix (format) ? format->channels : 1;
}

/* Adds @structure, and what @flags allow in its place. */
static GstCaps *
merge_choices (GstCaps *caps, GstStructure *structure, GstCLElementFlags flags)
{
  caps = gst_caps_merge_structure (caps, gst_structure_copy (structure));
  if (flags & CHANGES_SIZE)
    open_size (structure);
  if (flags & CHANGES_FORMAT) {
    open_format (structure);
    caps = gst_caps_merge_structure (caps, gst_structure_copy (structure));
    caps = gst_caps_merge_structure (caps, new_counterpart (structure));
  } else if (flags & GST_CL_MAY_GIVE_MATRIX) {
    caps = gst_caps_merge_structure (caps, gst_structure_copy (structure));
    caps = gst_caps_merge_structure (caps, new_counterpart (structure));
  }
  return gst_caps_merge_structure (caps, structure);
}

static GstCaps *
merge_outputs (GstCaps *caps, const GstCLElementInfo *info, const GstStructure *input,
    const GstCLFormat *wanted)
{
  caps = merge_choices (
      caps, new_with_format (input, wanted), info->flags & (GST_CL_ANY_SIZE | GST_CL_ANY_FORMAT));
  if (info->flags & GST_CL_MAY_GIVE_MATRIX) {
    GstCLFormat matrix =
        gst_cl_format_matrix (wanted->width, wanted->height, count_channels (wanted), GST_CL_F32);

    caps = merge_choices (caps, new_with_format (input, &matrix), info->flags & GST_CL_ANY_SIZE);
  }
  return caps;
}

GstCaps *
gst_cl_caps_transform (const GstCLSettings *settings, GstPadDirection direction,
    const GstCaps *caps, const GstCLFormat *wanted)
{
  const GstCLElementInfo *info = settings->info;
  GstCaps *result = gst_caps_new_empty ();

  if (gst_caps_is_any (caps)) {
    gst_caps_unref (result);
    return gst_caps_new_any ();
  }
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    g_autoptr (GstStructure) structure = copy_without_gl (caps, i);
    GstCLFormat input, output;

    /* Wrong settings leave the choice open, so that the first frame can report them. */
    if (wanted)
      result = merge_outputs (result, info, structure, wanted);
    else if (direction == GST_PAD_SINK && gst_cl_format_from_structure (&input, structure) &&
        gst_cl_caps_describe (settings, &input, 1, &output, NULL))
      result = merge_outputs (result, info, structure, &output);
    else
      result = merge_choices (result, gst_structure_copy (structure), info->flags);
  }
  return result;
}

GstCaps *
gst_cl_caps_find_fitting (
    const GstCLSettings *settings, const GstCaps *inputs, const GstCaps *outputs)
{
  g_autoptr (GstCaps) template = gst_cl_caps_new_template (settings->info, GST_PAD_SINK);
  GstCaps *fitting = gst_caps_new_empty ();

  /* It stops at one that is not fixed, which upstream prefers to those after it. */
  for (guint i = 0; i < gst_caps_get_size (inputs); i++) {
    g_autoptr (GstCaps) input = gst_caps_copy_nth (inputs, i);

    if (!gst_caps_is_fixed (input))
      break;
    if (!gst_caps_is_subset (input, template))
      continue;

    g_autoptr (GstCaps) given = gst_cl_caps_transform (settings, GST_PAD_SINK, input, NULL);
    if (gst_caps_can_intersect (given, outputs))
      gst_caps_append (fitting, g_steal_pointer (&input));
  }
  return fitting;
}

/* Fixing */

/* What is lost, and far less what is wasted, when @wanted is given as @video. */
static gint
get_cost (const GstCLFormat *wanted, GstVideoFormat video)
{
  static const GstVideoFormat by_channels[] = { GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_RGB,
    GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_RGBA };
  const GstVideoFormatInfo *to = gst_video_format_get_info (video);
  const GstVideoFormatInfo *from = gst_video_format_get_info (
      gst_cl_format_is_matrix (wanted) ? by_channels[wanted->channels - 1] : wanted->video);
  const gint changes[][2] = {
    { !GST_VIDEO_FORMAT_INFO_IS_GRAY (from) - !GST_VIDEO_FORMAT_INFO_IS_GRAY (to), 256 },
    { GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from) - GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to), 64 },
    { (gint) to->w_sub[1] - (gint) from->w_sub[1], 32 },
    { (gint) to->h_sub[1] - (gint) from->h_sub[1], 32 },
    { (from->bits > 8) - (to->bits > 8), 16 },
  };
  gint cost =
      (from != to) + 6 * (GST_VIDEO_FORMAT_INFO_IS_RGB (from) != GST_VIDEO_FORMAT_INFO_IS_RGB (to));

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    cost += changes[i][0] > 0 ? changes[i][1] : 2 * (changes[i][0] < 0);
  return cost;
}

static GstStructure *
choose_format (const GstCLFormat *wanted, GstCaps *allowed)
{
  g_autoptr (GstCaps) choices = gst_caps_normalize (gst_caps_copy (allowed));
  const GstStructure *best = NULL;
  gint lowest = G_MAXINT;

  for (guint i = 0; i < gst_caps_get_size (choices); i++) {
    const GstStructure *choice = gst_caps_get_structure (choices, i);
    const gchar *name = gst_structure_get_string (choice, "format");
    gint cost = name ? get_cost (wanted, gst_video_format_from_string (name)) : 0;

    if (is_matrix (choice) != gst_cl_format_is_matrix (wanted))
      cost += G_MAXINT16;
    if (cost < lowest) {
      lowest = cost;
      best = choice;
    }
  }
  return gst_structure_copy (best);
}

static gboolean
add_if_missing (GQuark field, const GValue *value, gpointer structure)
{
  if (!gst_structure_id_has_field (structure, field))
    gst_structure_id_set_value (structure, field, value);
  return TRUE;
}

GstCaps *
gst_cl_caps_fixate (
    const GstCLElementInfo *info, const GstCaps *input, const GstCLFormat *wanted, GstCaps *allowed)
{
  g_autoptr (GstStructure) source = copy_without_gl (input, 0);
  g_autoptr (GstCaps) ideal = gst_caps_new_full (new_with_format (source, wanted), NULL);

  if (gst_caps_is_empty (allowed))
    return gst_caps_new_empty ();
  if (gst_caps_can_intersect (ideal, allowed))
    return gst_caps_fixate (gst_caps_intersect_full (ideal, allowed, GST_CAPS_INTERSECT_FIRST));

  GstStructure *output = choose_format (wanted, allowed);
  if (info->fixate_size)
    info->fixate_size (wanted, output);
  gst_structure_fixate_field_nearest_int (output, "width", wanted->width);
  gst_structure_fixate_field_nearest_int (output, "height", wanted->height);
  if (gst_structure_has_field (output, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        output, "pixel-aspect-ratio", wanted->par_n, wanted->par_d);

  if (is_matrix (output)) {
    gst_structure_fixate_field_nearest_int (output, "channels", count_channels (wanted));
  } else {
    GstCLFormat format = gst_cl_format_with_video (
        wanted, gst_video_format_from_string (gst_structure_get_string (output, "format")));
    g_autoptr (GstStructure) rest = gst_cl_format_to_structure (&format);

    gst_structure_foreach (rest, add_if_missing, output);
  }
  return gst_caps_fixate (gst_caps_new_full (output, NULL));
}
