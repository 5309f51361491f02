/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Any picture format to any other. A cell is LANES pairs of pixels, in two rows. Each component of
 * the output is a row of the matrix times the input's components, resampled to where it lies.
 *
 *   INPUT_LAYOUT, OUTPUT_LAYOUT  the fields of Layout
 *   TERMS                        for each row of the matrix, bit c is set if column c counts
 *   COPIES                       bit i is set if row i only copies one component
 *   OPENCV_GREY                  RGB to grey, rounded exactly as OpenCV does */

#include "grey.h"
#include "levels.h"
#include "records.h"

#define PLANES 3
#define COLORS 3
#define ALPHA 3

/* A component is resampled from the sample before the cell's pair, the pair, and the one after. */
#define TAPS 4

typedef struct {
  int depth;
  int record_size[PLANES]; /* bytes for a pair of pixels; 0 for no plane */
  int plane[4], offset[4]; /* of each component; plane -1 for none */
  int halved[2], centred[2]; /* chroma, along x and y */
  int chroma_zero;
} Layout;

constant Layout input = { INPUT_LAYOUT }, output = { OUTPUT_LAYOUT };
constant int terms[COLORS] = { TERMS };

/* Samples in 16ths. */
#if FLOAT_LEVELS
typedef int Sum;
typedef Ints Sums;
#define to_sums to_ints
#else
typedef short Sum;
typedef Shorts Sums;
#define to_sums to_shorts
#endif

INLINE bool
is_halved (constant Layout *layout, int component, int axis)
{
  return (component == 1 || component == 2) && layout->halved[axis];
}

/* The weight in quarters of an input sample of component @from, at the place of sample @index of
 * the output's component @to. A halved component has no tap 2. */
INLINE int
get_weight (
    constant Layout *in, constant Layout *out, int from, int to, int axis, int index, int tap)
{
  bool to_halved = is_halved (out, to, axis);
  int place = to_halved ? out->centred[axis] : 2 * index; /* in half pixels */

  if (is_halved (in, from, axis)) {
    int distance = (tap == 0 ? -4 : tap == 1 ? 0 : 4) + in->centred[axis] - place;

    return tap == 2 || distance > 4 || distance < -4 ? 0
                                                     : 4 - (distance < 0 ? -distance : distance);
  }
  if (!to_halved)
    return tap == 1 + index ? 4 : 0;
  if (out->centred[axis])
    return tap == 1 || tap == 2 ? 2 : 0;
  return tap == 1 ? 2 : tap < 3;
}

INLINE int
get_pixel_size (constant Layout *layout, int plane)
{
  bool holds_pairs = layout->halved[0] && (plane > 0 || layout->plane[1] == 0);

  return layout->record_size[plane] / (holds_pairs ? 1 : 2);
}

INLINE int
get_length (constant Layout *layout, const Plane *planes, int plane)
{
  return planes[plane].width * get_pixel_size (layout, plane);
}

INLINE global const uchar *
get_line (constant Layout *in, const Plane *planes, int plane, int y, int tap)
{
  int line = plane > 0 && in->halved[1] ? y + (tap + 1) / 2 - 1 : 2 * y + tap - 1;

  line = line < planes[plane].height ? line : planes[plane].height - 1;
  return row (planes[plane], line > 0 ? line : 0);
}

/* Where sample @index of a pair's component lies in its record. */
INLINE int
get_offset (constant Layout *layout, int component, int index)
{
  int second =
      is_halved (layout, component, 0) ? 0 : layout->record_size[layout->plane[component]] / 2;

  return layout->offset[component] + index * second;
}

INLINE Sums
get_samples (constant Layout *in, const Records *records, int component, int index)
{
  int offset = get_offset (in, component, index);

  return to_sums (in->depth == 8 ? get_byte (records, offset)
                                 : records->word[offset / 2] >> (ushort) (16 - in->depth));
}

/* The one sample beside the cell: at its left for @side = -1, and at its right for 1. */
INLINE Sum
get_neighbour (constant Layout *in, const Plane *planes, global const uchar *line, int component,
    int x, int side)
{
  int plane = in->plane[component], size = in->record_size[plane];
  int offset = (side < 0 ? x - 1 : x + LANES) * size + get_offset (in, component, side < 0);
  int last = get_length (in, planes, plane) - get_pixel_size (in, plane) + in->offset[component];

  offset = offset < 0 ? in->offset[component] : offset < last ? offset : last;
  return in->depth == 8 ? line[offset] : (line[offset] | line[offset + 1] << 8) >> (16 - in->depth);
}

/* Moves @samples one lane away from @side, and fills the gap with @neighbour. */
INLINE Sums
shift_in (Sums samples, Sum neighbour, int side)
{
#if NATIVE_VECTORS
#define UP(i, n) (LANES - 1 + (i))
#define DOWN(i, n) (1 + (i))
  return side < 0 ? __builtin_shufflevector ((Sums) neighbour, samples, EVERY_LANE (UP, 0))
                  : __builtin_shufflevector (samples, (Sums) neighbour, EVERY_LANE (DOWN, 0));
#else
  union {
    Sums vector;
    Sum lane[LANES];
  } old = { samples }, shifted = { (Sums) neighbour };

  UNROLLED (i, LANES - 1)
    shifted.lane[i + (side < 0)] = old.lane[i + (side > 0)];
  return shifted.vector;
#endif
}

INLINE void
get_taps (constant Layout *in, const Plane *planes, const Records *records, int component, int x,
    int y, int line_tap, Sums taps[TAPS])
{
  global const uchar *line = get_line (in, planes, in->plane[component], y, line_tap);

  taps[1] = get_samples (in, records, component, 0);
  taps[2] = get_samples (in, records, component, 1);
  taps[0] = shift_in (taps[2], get_neighbour (in, planes, line, component, x, -1), -1);
  taps[3] = shift_in (taps[1], get_neighbour (in, planes, line, component, x, 1), 1);
}

INLINE Sums
resample (constant Layout *in, constant Layout *out, int from, int to, int axis, int index,
    const Sums taps[TAPS])
{
  Sums sum = 0;

  UNROLLED (tap, TAPS)
    sum += taps[tap] * (Sum) get_weight (in, out, from, to, axis, index, tap);
  return sum;
}

/* Row @i of the matrix has its coefficients in quarters, so that they fit a weight. */
INLINE Ushorts
combine (constant Layout *in, constant Layout *out, const Sums sums[COLORS], int i,
    const Level matrix[4])
{
  Levels sum = matrix[3];

  if (OPENCV_GREY)
    return get_opencv_grey (
        to_ushorts (sums[0] >> 4), to_ushorts (sums[1] >> 4), to_ushorts (sums[2] >> 4));
  if (COPIES >> i & 1)
    return to_ushorts ((sums[terms[i] / 2] + (Sum) 8) >> 4);

  UNROLLED (c, COLORS) {
    Sums centred = sums[c] - (Sum) (c ? 16 * in->chroma_zero : 0);

    if (terms[i] >> c & 1)
#if FLOAT_LEVELS
      sum += to_floats (centred) * matrix[c];
#else
      sum += weigh (centred << (short) (LEVEL_BITS - 4), matrix[c]);
#endif
  }
#if FLOAT_LEVELS
  if (out->depth == 8)
    return to_ushorts (round_bytes (sum));
  return to_ushorts (round_ints (bounded (sum, (Floats) 0, (Floats) ((1 << out->depth) - 1))));
#else
  return to_ushorts (bounded (sum >> (short) (LEVEL_BITS - 2), (Shorts) 0, (Shorts) 255));
#endif
}

/* Scales the matrix to what combine works with. */
INLINE void
prepare_row (Level prepared[4], float4 row)
{
  const float coefficients[COLORS] = { row.x, row.y, row.z };

  UNROLLED (c, COLORS)
    prepared[c] = to_weight (coefficients[c] / (FLOAT_LEVELS ? 16 : 4));
  prepared[3] = FLOAT_LEVELS ? row.w : to_level ((row.w + 0.5f) / 4);
}

INLINE void
set_samples (constant Layout *out, Records *records, int component, int index, Ushorts samples)
{
  int offset = get_offset (out, component, index);

  if (out->depth == 8)
    set_byte (records, offset, samples);
  else
    records->word[offset / 2] = samples << (ushort) (16 - out->depth);
}

INLINE bool
is_line_used (constant Layout *in, constant Layout *out, int plane, int tap)
{
  bool used = plane == in->plane[ALPHA] && (tap == 1 || tap == 2);

  UNROLLED (from, COLORS)
    UNROLLED (to, COLORS)
      used |= in->plane[from] == plane && (terms[to] >> from & 1) &&
          get_weight (in, out, from, to, 1, 0, tap) + get_weight (in, out, from, to, 1, 1, tap);
  return used;
}

INLINE int
count_lines (constant Layout *layout, int plane)
{
  return !layout->record_size[plane] ? 0 : plane > 0 && layout->halved[1] ? 1 : 2;
}

/* What the cell below this one adds to it. */
INLINE void
fetch_next_lines (constant Layout *layout, const Plane *planes, int plane, int x, int y)
{
  int size = layout->record_size[plane], n_lines = count_lines (layout, plane);

  UNROLLED (j, 2)
    UNROLLED (n, 4)
      if (j < n_lines && n * CACHE_LINE < size * LANES)
        fetch_early (row (planes[plane], n_lines * (y + 1) + j) + x * size + n * CACHE_LINE);
}

INLINE void
convert_cell (
    const Plane *sources, const Plane *targets, int x, int y, const Level matrix[COLORS][4])
{
  Records lines[PLANES][TAPS], results[PLANES][2];
  Sums sums[2][2][2][COLORS]; /* at luma or chroma, row, column */

  UNROLLED (p, PLANES) {
    fetch_next_lines (&input, sources, p, x, y);
    fetch_next_lines (&output, targets, p, x, y);
    results[p][0] = results[p][1] = fill_records (0xffff);
    UNROLLED (tap, TAPS)
      lines[p][tap] = is_line_used (&input, &output, p, tap)
          ? load_records (get_line (&input, sources, p, y, tap), get_length (&input, sources, p), x,
                input.record_size[p], get_pixel_size (&input, p))
          : fill_records (0);
  }

  UNROLLED (c, COLORS) {
    int from = input.plane[c] < 0 ? 0 : c;
    Sums taps[TAPS][TAPS], column[TAPS];

    UNROLLED (tap, TAPS)
      get_taps (&input, sources, &lines[input.plane[from]][tap], from, x, y, tap, taps[tap]);
    UNROLLED (place, 4) {
      int to = place / 2, i = place % 2;

      UNROLLED (tap, TAPS)
        column[tap] = resample (&input, &output, from, to, 0, i, taps[tap]);
      UNROLLED (j, 2)
        sums[to][j][i][c] = resample (&input, &output, from, to, 1, j, column);
    }
  }

  UNROLLED (place, 4) {
    int j = place / 2, i = place % 2;

    UNROLLED (c, COLORS)
      if (output.plane[c] >= 0)
        set_samples (&output, &results[output.plane[c]][j], c, i,
            combine (&input, &output, sums[c > 0][j][i], c, matrix[c]));
    if (input.plane[ALPHA] >= 0 && output.plane[ALPHA] >= 0)
      set_samples (&output, &results[0][j], ALPHA, i,
          to_ushorts (get_samples (&input, &lines[0][1 + j], ALPHA, i)));
  }

  UNROLLED (p, PLANES) {
    int n_lines = count_lines (&output, p);

    UNROLLED (j, 2)
      if (j < n_lines && (j == 0 || 2 * y + 1 < targets[p].height))
        store_records (row (targets[p], n_lines * y + j), get_length (&output, targets, p), x,
            output.record_size[p], &results[p][j]);
  }
}

kernel void
convert (INPUT (in0), INPUT (in1), INPUT (in2), OUTPUT (out0), OUTPUT (out1), OUTPUT (out2),
    float4 row0, float4 row1, float4 row2, int pairs, int rows)
{
  OPEN (in0);
  OPEN_BESIDE (in1, in0);
  OPEN_BESIDE (in2, in0);
  OPEN (out0);
  OPEN_BESIDE (out1, out0);
  OPEN_BESIDE (out2, out0);
  const Plane sources[PLANES] = { in0, in1, in2 }, targets[PLANES] = { out0, out1, out2 };
  Level matrix[COLORS][4];

  prepare_row (matrix[0], row0);
  prepare_row (matrix[1], row1);
  prepare_row (matrix[2], row2);
  FOR_EACH_STEP (x, y, pairs, rows, LANES)
    convert_cell (sources, targets, x, y, matrix);
}
