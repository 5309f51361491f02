/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interleaved data, such as pairs of pixels, taken apart into vectors and put together again.
 *
 * A record is 1, 2, 4, 6 or 8 bytes, known at build time. Native vectors must have 16 lanes. */

#include "pixel.h"

#define MAX_WORDS 4

/* word[n] holds bytes 2n and 2n + 1 of LANES records. */
typedef struct {
  Ushorts word[MAX_WORDS];
} Records;

INLINE Ushorts
get_byte (const Records *records, int offset)
{
  return offset % 2 ? records->word[offset / 2] >> (ushort) 8
                    : records->word[offset / 2] & (ushort) 255;
}

/* @value is at most 255. */
INLINE void
set_byte (Records *records, int offset, Ushorts value)
{
  Ushorts old = records->word[offset / 2];

  records->word[offset / 2] =
      offset % 2 ? (old & (ushort) 255) | value << (ushort) 8 : (old & (ushort) 0xff00) | value;
}

INLINE Records
fill_records (ushort word)
{
  Records records = { { (Ushorts) word, (Ushorts) word, (Ushorts) word, (Ushorts) word } };

  return records;
}

/* The same records, as they lie in memory. */
typedef union {
  Ushorts vector[MAX_WORDS];
  Bytes bytes;
  uint4 block[(MAX_WORDS * LANES + 7) / 8];
  uint quad[MAX_WORDS * LANES / 2];
  ushort word[MAX_WORDS * LANES];
  uchar byte[2 * MAX_WORDS * LANES];
} Packed;

#if NATIVE_VECTORS

#define FOUR(f, i, n, words) \
  f (i, n, words), f (i + 1, n, words), f (i + 2, n, words), f (i + 3, n, words)
#define SIXTEEN(f, n, words) \
  FOUR (f, 0, n, words), FOUR (f, 4, n, words), FOUR (f, 8, n, words), FOUR (f, 12, n, words)
#define APART(i, n, words) (((i) * (words) + (n)) % 64)
#define TOGETHER(i, n, words) ((16 * (n) + (i)) % (words) *16 + (16 * (n) + (i)) / (words) % 16)
#define SAME(i, n, words) (16 * (n) + (i))
#define JOIN(a, b) __builtin_shufflevector (a, b, SIXTEEN (SAME, 0, 0), SIXTEEN (SAME, 1, 0))
#define PICK(from, f, n, words) \
  __builtin_shufflevector (JOIN (from[0], from[1]), JOIN (from[2], from[3]), SIXTEEN (f, n, words))
#define PICK_ALL(to, from, f, words) \
  (to[0] = PICK (from, f, 0, words), to[1] = PICK (from, f, 1, words), \
      to[2] = PICK (from, f, 2, words), to[3] = PICK (from, f, 3, words))
#define REORDER(to, from, f, words) \
  ((words) == 1          ? (to[0] = from[0]) \
          : (words) == 2 ? PICK_ALL (to, from, f, 2) \
                         : PICK_ALL (to, from, f, 3))

/* Four words go in steps that are single instructions: within each half of a vector, a zip turns
 * the five bits of a word's place among the four vectors by one. */
#define ZIPPED(i, n, words) ((i) % 2 * 16 + (i) / 8 * 8 + (n) *4 + (i) % 8 / 2)
#define HALVES(i, n, words) ((i) / 8 * 16 + (n) *8 + (i) % 8)
#define MIX(a, b, f, n) settle (__builtin_shufflevector (a, b, SIXTEEN (f, n, 0)))

/* Keeps the compiler from merging the steps into a shuffle that it then does badly. */
INLINE Ushorts
settle (Ushorts value)
{
#ifdef __AVX2__
  __asm__("" : "+x"(value));
#endif
  return value;
}

INLINE void
zip (Ushorts v[MAX_WORDS])
{
  const Ushorts old[MAX_WORDS] = { v[0], v[1], v[2], v[3] };

  UNROLLED (n, 2) {
    v[2 * n] = MIX (old[n], old[n + 2], ZIPPED, 0);
    v[2 * n + 1] = MIX (old[n], old[n + 2], ZIPPED, 1);
  }
}

INLINE void
unpack_words (Records *records, const Packed *packed, int words)
{
  if (words < MAX_WORDS) {
    REORDER (records->word, packed->vector, APART, words);
    return;
  }
  UNROLLED (n, 2) {
    records->word[2 * n] = MIX (packed->vector[n], packed->vector[n + 2], HALVES, 0);
    records->word[2 * n + 1] = MIX (packed->vector[n], packed->vector[n + 2], HALVES, 1);
  }
  UNROLLED (step, 3)
    zip (records->word);
}

INLINE void
pack_words (Packed *packed, const Records *records, int words)
{
  Records zipped = *records;

  if (words < MAX_WORDS) {
    REORDER (packed->vector, records->word, TOGETHER, words);
    return;
  }
  UNROLLED (step, 2)
    zip (zipped.word);
  UNROLLED (n, 2) {
    packed->vector[n] = MIX (zipped.word[2 * n], zipped.word[2 * n + 1], HALVES, 0);
    packed->vector[n + 2] = MIX (zipped.word[2 * n], zipped.word[2 * n + 1], HALVES, 1);
  }
}

INLINE void
load_packed (Packed *packed, global const uchar *address, int size)
{
  if (size == 1)
    packed->bytes = load_bytes (address);
  UNROLLED (n, MAX_WORDS)
    if (n < size / 2)
      packed->vector[n] = LOAD (Ushorts, global, address + n * sizeof (Ushorts));
}

INLINE void
store_packed (global uchar *address, const Packed *packed, int size)
{
  if (size == 1)
    store_aligned (address, packed->bytes);
  UNROLLED (n, MAX_WORDS)
    if (n < size / 2)
      STORE (Ushorts, global, address + n * sizeof (Ushorts), packed->vector[n]);
}

#else

INLINE void
unpack_words (Records *records, const Packed *packed, int words)
{
  Packed apart = { { (Ushorts) 0 } };

  UNROLLED (i, MAX_WORDS * LANES)
    if (i < words * LANES)
      apart.word[i % words * LANES + i / words] = packed->word[i];
  UNROLLED (n, MAX_WORDS)
    records->word[n] = apart.vector[n];
}

INLINE void
pack_words (Packed *packed, const Records *records, int words)
{
  Packed apart;

  UNROLLED (n, MAX_WORDS)
    apart.vector[n] = records->word[n];
  UNROLLED (i, MAX_WORDS * LANES)
    if (i < words * LANES)
      packed->word[i] = apart.word[i % words * LANES + i / words];
}

/* The widest access that the address of @size * LANES bytes allows. */
INLINE int
access_size (int size)
{
  return ALIGNMENT == 16 && size * LANES % 16 == 0 ? 16
      : ALIGNMENT >= 4 && size * LANES % 4 == 0    ? 4
                                                   : 1;
}

INLINE void
load_packed (Packed *packed, global const uchar *address, int size)
{
  UNROLLED (i, 2 * MAX_WORDS * LANES) {
    if (i >= size * LANES || i % access_size (size))
      continue;
    if (access_size (size) == 16)
      packed->block[i / 16] = *(global const uint4 *) (address + i);
    else if (access_size (size) == 4)
      packed->quad[i / 4] = *(global const uint *) (address + i);
    else
      packed->byte[i] = address[i];
  }
}

INLINE void
store_packed (global uchar *address, const Packed *packed, int size)
{
  UNROLLED (i, 2 * MAX_WORDS * LANES) {
    if (i >= size * LANES || i % access_size (size))
      continue;
    if (access_size (size) == 16)
      *(global uint4 *) (address + i) = packed->block[i / 16];
    else if (access_size (size) == 4)
      *(global uint *) (address + i) = packed->quad[i / 4];
    else
      address[i] = packed->byte[i];
  }
}

#endif

/* The end of a row, byte by byte. A GPU keeps the bytes in registers only if every index is a
 * constant. A CPU's compiler is kept from vectorising these, which would only crowd the main loop.
 */
#if GPU
#define FOR_EACH_BYTE(i, count) \
  UNROLLED (i, 2 * MAX_WORDS * LANES) \
    if (i < (count))
#define RARE INLINE
#define BYTEWISE
#else
#define FOR_EACH_BYTE FOR_EACH_LANE
#define RARE static __attribute__ ((noinline))
#define BYTEWISE volatile
#endif

RARE void
load_tail (BYTEWISE Packed *part, global const uchar *address, int count, int size, int pixel_size)
{
  FOR_EACH_BYTE (i, size * LANES)
    part->byte[i] = i < count || i < pixel_size ? address[i] : part->byte[i - pixel_size];
}

RARE void
store_tail (global uchar *address, BYTEWISE const Packed *part, int count, int size)
{
  FOR_EACH_BYTE (i, size * LANES)
    if (i < count)
      address[i] = part->byte[i];
}

INLINE void
copy_packed (Packed *to, const Packed *from, int size)
{
  if (size == 1)
    to->bytes = from->bytes;
  UNROLLED (n, MAX_WORDS)
    if (n < size / 2)
      to->vector[n] = from->vector[n];
}

/* Records @x to @x + LANES - 1 of a row of @length bytes, where @x is a multiple of LANES. Past the
 * row's end, its last @pixel_size bytes repeat. */
INLINE Records
load_records (global const uchar *line, int length, int x, int size, int pixel_size)
{
  global const uchar *address = line + x * size;
  int count = length - x * size;
  Packed packed = { { (Ushorts) 0 } };
  Records records = fill_records (0);

  if (LIKELY (count >= size * LANES)) {
    load_packed (&packed, address, size);
  } else {
    Packed part;

    load_tail (&part, address, count, size, pixel_size);
    copy_packed (&packed, &part, size);
  }

  if (size == 1)
    records.word[0] = to_ushorts (packed.bytes);
  else
    unpack_words (&records, &packed, size / 2);
  return records;
}

INLINE void
store_records (global uchar *line, int length, int x, int size, const Records *records)
{
  global uchar *address = line + x * size;
  int count = length - x * size;
  Packed packed = { { (Ushorts) 0 } };

  if (size == 1)
    packed.bytes = to_bytes (records->word[0]);
  else
    pack_words (&packed, records, size / 2);

  if (LIKELY (count >= size * LANES)) {
    store_packed (address, &packed, size);
  } else {
    Packed part;

    copy_packed (&part, &packed, size);
    store_tail (address, &part, count, size);
  }
}
