/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The box filter on a GPU, in tiles of ROWS rows. A work-item totals one channel of SEGMENT pixels.
 */

/* Four values of each row, which may lie beyond its ends. */
typedef struct {
  bool inside;
  int4 columns;
} Span;

INLINE Span
find_span (Tile tile, int x)
{
  Span span = { x >= 0 && x + LANES <= row_length (tile.source), x };

  if (!span.inside)
    span.columns = (int4) (source_column (tile, x), source_column (tile, x + 1),
        source_column (tile, x + 2), source_column (tile, x + 3));
  return span;
}

INLINE uint4
load_row (Tile tile, Span span, int y)
{
  global const uchar *values = source_row (tile, y);
  int4 at = span.columns;

  if (span.inside)
    return to_uints (load_aligned (values + at.s0));
  return (uint4) (source_byte (tile, values, at.s0), source_byte (tile, values, at.s1),
      source_byte (tile, values, at.s2), source_byte (tile, values, at.s3));
}

INLINE uint
load_block_sum (Tile tile, global const ushort *sums, int column)
{
  return column < 0 ? tile.black[~column] * ROWS : sums[column];
}

INLINE uint4
load_block (Tile tile, Span span, global const ushort *sums)
{
  int4 at = span.columns;

  if (span.inside)
    return to_uints (as_ushort4 (vload2 (0, (global const uint *) (sums + at.s0))));
  return (uint4) (load_block_sum (tile, sums, at.s0), load_block_sum (tile, sums, at.s1),
      load_block_sum (tile, sums, at.s2), load_block_sum (tile, sums, at.s3));
}

INLINE uint4
sum_rows (Tile tile, Span span, int top, int count)
{
  uint4 sum = 0;

  if (span.inside && top >= 0 && top + count <= tile.source.height) {
#pragma unroll 8
    for (int i = 0; i < count; i++)
      sum += to_uints (load_aligned (row (tile.source, top + i) + span.columns.s0));
  } else {
    for (int i = 0; i < count; i++)
      sum += load_row (tile, span, top + i);
  }
  return sum;
}

/* Spares each tile most of the rows of its first window. The target's rows are padded. */
kernel void
sum_blocks (int4 heights, TILES)
{
  OPEN_TILE (tile);
  int top = tile.y * ROWS - of_plane (tile, heights) / 2;

  SHARE_COLUMNS (x, tile.columns, LANES) {
    ushort4 sum = to_ushorts (sum_rows (tile, find_span (tile, tile.x + x), top, ROWS));

    vstore2 (as_uint2 (sum), 0, (global uint *) (ROW (ushort, tile.target, tile.y) + tile.x + x));
  }
}

INLINE void
sum_down (Tile tile, Box box, int x, SHARED uint4 *lines, int stride)
{
  Span span = find_span (tile, x);
  int top = tile.y - box.height / 2, blocks = box.blocked ? box.height / ROWS : 0;
  uint4 sum = sum_rows (tile, span, top + blocks * ROWS, box.height - blocks * ROWS);
  uint4 changes[ROWS];

#pragma unroll 8
  for (int i = 0; i < blocks; i++)
    sum += load_block (tile, span, ROW (ushort, box.blocks, tile.y / ROWS + i));

  changes[0] = 0;
  if (span.inside && top >= 0 && top + box.height + ROWS <= tile.source.height) {
    UNROLLED (j, ROWS - 1)
      changes[j + 1] = to_uints (load_aligned (row (tile.source, top + box.height + j) + x)) -
          to_uints (load_aligned (row (tile.source, top + j) + x));
  } else {
    UNROLLED (j, ROWS - 1)
      changes[j + 1] = load_row (tile, span, top + box.height + j) - load_row (tile, span, top + j);
  }
  UNROLLED (j, ROWS) {
    sum += changes[j];
    lines[j * stride] = sum;
  }
}

INLINE void
total_across (SHARED uint *lines, int length, int channels)
{
  SHARED uint *segment_totals = lines + ROWS * length;
  int chains = cover (length, SEGMENT * channels) * channels;

  UNROLLED (pass, 2) {
    SHARE_COLUMNS (i, ROWS * chains, 1) {
      int chain = i % chains, channel = chain % channels;
      int start = (chain - channel) * SEGMENT + channel,
          end = min (start + SEGMENT * channels, length);
      SHARED uint *line = lines + i / chains * length;
      uint total = 0;

      for (int earlier = channel; earlier < chain && pass == 1; earlier += channels)
        total += segment_totals[i - chain + earlier];
      for (int x = start; x < end; x += channels) {
        total += line[x];
        if (pass == 1)
          line[x] = total;
      }
      if (pass == 0)
        segment_totals[i] = total;
    }
    wait_for_group ();
  }
}

INLINE void
sum_tile (Tile tile, Box box)
{
  int channels = tile.source.channels, margin = cover ((box.width / 2 + 1) * channels, LANES);
  int spans = tile.columns > 0 ? cover (tile.columns, LANES) + 2 * margin : 0;
  SHARED uint4 *lines = (SHARED uint4 *) tile.workspace;

  SHARE_COLUMNS (span, spans, 1)
    sum_down (tile, box, tile.x + (span - margin) * LANES, lines + span, spans);
  wait_for_group ();
  total_across ((SHARED uint *) lines, spans * LANES, channels);

  SHARE_COLUMNS (x, tile.columns, LANES) {
    for (int y = 0; y < tile.rows; y++) {
      SHARED const int *before =
          (SHARED int *) (lines + y * spans + margin) + x - (box.width / 2 + 1) * channels;

      store_result (tile.target, tile.x + x, tile.y + y, box,
          vload4 (0, before + box.width * channels) - vload4 (0, before));
    }
  }
}
