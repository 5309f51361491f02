/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstclyunet.h"

#include "gstclinference.h"

#include <gst/cl/gstclfile.h>
#include <gst/face/gstclface.h>
#include <gst/ops/gstclranking.h>
#include <gst/ops/gstclresize.h>
#include <math.h>

/* No box reaches farther than this from the frame, unless the weights are nonsense. */
#define MAX_COORDINATE 1e6f

#define MAX_CELLS (GST_CL_MAX_SIZE / GST_CL_NETWORK_STRIDE (0)) /* along a side */
#define INDEX_BITS 32

struct _GstCLYunet {
  gchar *path;
  GstCLNetwork *network;
  GstCLStorage *weights;
};

typedef struct {
  gfloat x, y, width, height;
} Box;

static GstCLNetwork *
read_network (const gchar *path, GError **error)
{
  g_autoptr (GBytes) bytes = gst_cl_read_file (path, error);
  g_autofree gchar *name = g_filename_display_name (path);

  if (!bytes)
    return NULL;

  GstCLNetwork *network = gst_cl_network_parse (bytes, error);
  if (!network)
    g_prefix_error (error, "Could not use the model %s: ", name);
  return network;
}

void
gst_cl_yunet_load (GstCLYunet **self, GstCLJob *job, const gchar *path)
{
  GError *error = NULL;

  if (*self && g_strcmp0 ((*self)->path, path) == 0)
    return;
  g_clear_pointer (self, gst_cl_yunet_free);
  if (!path)
    return;

  GstCLNetwork *network = read_network (path, &error);
  if (!network) {
    gst_cl_job_take_error (job, error);
    return;
  }

  gsize size = (gsize) network->weights->len * g_array_get_element_size (network->weights);
  *self = g_new (GstCLYunet, 1);
  **self = (GstCLYunet){ g_strdup (path), network, gst_cl_job_new_storage (job, size) };
  gst_cl_job_write (job, (*self)->weights, 0, network->weights->data, size);
  if (gst_cl_job_has_failed (job))
    g_clear_pointer (self, gst_cl_yunet_free);
}

void
gst_cl_yunet_free (GstCLYunet *self)
{
  g_clear_pointer (&self->weights, gst_cl_storage_free);
  gst_cl_network_free (self->network);
  g_free (self->path);
  g_free (self);
}

static const GstCLImage *
shrink (GstCLJob *job, const GstCLImage *image, gint limit)
{
  gint longer = MAX (image->format.width, image->format.height);

  if (limit == 0 || longer <= limit)
    return image;

  image = gst_cl_job_planar (job, image);
  GstCLFormat format = image->format;
  format.width = MAX ((format.width * limit + longer / 2) / longer, 1);
  format.height = MAX ((format.height * limit + longer / 2) / longer, 1);

  const GstCLImage *small = gst_cl_job_scratch_image (job, &format);
  gst_cl_resize_image (job, image, small, GST_CL_INTERPOLATION_AREA);
  return small;
}

static const GstCLPlane *
make_picture (GstCLJob *job, const GstCLImage *image)
{
  GstCLFormat format = gst_cl_format_with_video (&image->format,
      image->format.video == GST_VIDEO_FORMAT_BGRA ? GST_VIDEO_FORMAT_BGRA : GST_VIDEO_FORMAT_BGRx);

  return &gst_cl_job_image_as (job, image, &format)->planes[0];
}

/* Gives the indexes of @candidates from the best score down. The device lists them in no fixed
 * order, so their places settle ties. */
static guint64 *
rank_candidates (const GArray *candidates)
{
  const GstCLCandidate *all = (const GstCLCandidate *) candidates->data;
  g_autofree guint64 *places = g_new (guint64, candidates->len);
  guint64 *ranks = g_new (guint64, candidates->len);

  for (guint i = 0; i < candidates->len; i++) {
    guint64 place = ((guint64) all[i].level * MAX_CELLS + all[i].y) * MAX_CELLS + all[i].x;

    places[i] = place << INDEX_BITS | i;
  }
  gst_cl_sort (places, candidates->len);
  for (guint i = 0; i < candidates->len; i++) {
    guint32 score; /* floats that are not negative are in the order of their bits */

    memcpy (&score, &all[(guint32) places[i]].score, sizeof score);
    ranks[i] = (guint64) ~score << INDEX_BITS | i;
  }
  gst_cl_sort (ranks, candidates->len);
  for (guint i = 0; i < candidates->len; i++)
    ranks[i] = (guint32) places[(guint32) ranks[i]];
  return ranks;
}

/* NaN goes to the limit too. */
static gfloat
tame (gfloat coordinate)
{
  return coordinate < MAX_COORDINATE ? MAX (coordinate, -MAX_COORDINATE) : MAX_COORDINATE;
}

static Box
decode_box (const GstCLCandidate *candidate)
{
  const gfloat *values = &candidate->values[GST_CL_HEAD_BOX];
  gfloat stride = GST_CL_NETWORK_STRIDE (candidate->level);
  gfloat width = tame (expf (values[2]) * stride), height = tame (expf (values[3]) * stride);

  return (Box){ tame ((candidate->x + values[0]) * stride) - width / 2,
    tame ((candidate->y + values[1]) * stride) - height / 2, width, height };
}

/* Intersection over union. */
static gdouble
measure_overlap (const GstVideoRectangle *a, const GstVideoRectangle *b)
{
  gint width = MIN (a->x + a->w, b->x + b->w) - MAX (a->x, b->x);
  gint height = MIN (a->y + a->h, b->y + b->h) - MAX (a->y, b->y);

  if (MIN (width, height) <= 0)
    return 0;

  gdouble shared = (gdouble) width * height;
  return shared / ((gdouble) a->w * a->h + (gdouble) b->w * b->h - shared);
}

/* Adds @box to @kept, unless it overlaps one of those by more than @threshold. */
static gboolean
keep (GArray *kept, const Box *box, gdouble threshold)
{
  /* OpenCV compares boxes that are cut to whole numbers. */
  GstVideoRectangle whole = { (gint) box->x, (gint) box->y, (gint) box->width, (gint) box->height };

  for (guint i = 0; i < kept->len; i++) {
    if (measure_overlap (&whole, &g_array_index (kept, GstVideoRectangle, i)) > threshold)
      return FALSE;
  }
  g_array_append_val (kept, whole);
  return TRUE;
}

/* The pixel boundary nearest to @edge, within 0 and @size. */
static gint
place_edge (gdouble edge, gint size)
{
  return (gint) lround (CLAMP (edge, 0, size));
}

static GstCLFace
make_face (const GstCLCandidate *candidate, const Box *box, const GstCLPlane *picture,
    const GstCLFormat *frame)
{
  gdouble x_scale = (gdouble) frame->width / picture->width;
  gdouble y_scale = (gdouble) frame->height / picture->height;
  gfloat stride = GST_CL_NETWORK_STRIDE (candidate->level);
  GstCLFace face = { .is_scored = TRUE, .score = candidate->score };

  face.box.x = place_edge (box->x * x_scale, frame->width);
  face.box.y = place_edge (box->y * y_scale, frame->height);
  face.box.w = place_edge ((box->x + box->width) * x_scale, frame->width) - face.box.x;
  face.box.h = place_edge ((box->y + box->height) * y_scale, frame->height) - face.box.y;
  for (gint i = 0; i < GST_CL_FACE_LANDMARKS; i++) {
    const gfloat *offset = &candidate->values[GST_CL_HEAD_LANDMARKS + 2 * i];

    face.landmarks[i].x = (tame ((candidate->x + offset[0]) * stride) + 0.5) * x_scale - 0.5;
    face.landmarks[i].y = (tame ((candidate->y + offset[1]) * stride) + 0.5) * y_scale - 0.5;
  }
  return face;
}

void
gst_cl_yunet_find (const GstCLYunet *self, GstCLJob *job, const GstCLImage *image,
    const GstCLYunetOptions *options, GArray *faces)
{
  const GstCLPlane *picture = make_picture (job, shrink (job, image, options->max_working_size));

  if (gst_cl_job_has_failed (job))
    return;

  g_autoptr (GArray) candidates =
      gst_cl_infer (job, self->network, self->weights, picture, options->score_threshold);
  g_autoptr (GArray) kept = g_array_new (FALSE, FALSE, sizeof (GstVideoRectangle));

  if (gst_cl_job_has_failed (job))
    return;

  g_autofree guint64 *order = rank_candidates (candidates);
  for (guint i = 0; i < MIN (candidates->len, (guint) options->max_candidates); i++) {
    const GstCLCandidate *candidate = &g_array_index (candidates, GstCLCandidate, order[i]);
    Box box = decode_box (candidate);

    if (!keep (kept, &box, options->iou_threshold))
      continue;

    GstCLFace face = make_face (candidate, &box, picture, &image->format);
    if (face.box.w > 0 && face.box.h > 0)
      g_array_append_val (faces, face);
  }
}
