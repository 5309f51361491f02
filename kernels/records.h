/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interleaved data, such as pairs of pixels, taken apart into vectors and put together again.
 *
 * A record is 1, 2, 4, 6 or 8 bytes, known at build time. Native vectors have 16 or 32 lanes. */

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
  uint2 pair[(MAX_WORDS * LANES + 3) / 4];
  uint quad[MAX_WORDS * LANES / 2];
  ushort word[MAX_WORDS * LANES];
  uchar byte[2 * MAX_WORDS * LANES];
} Packed;

#if NATIVE_VECTORS

#define FOUR(f, i, n) f (i, n), f (i + 1, n), f (i + 2, n), f (i + 3, n)
#define SIXTEEN(f, n) FOUR (f, 0, n), FOUR (f, 4, n), FOUR (f, 8, n), FOUR (f, 12, n)
#if LANES == 16
#define EVERY_LANE SIXTEEN
#else
#define EVERY_LANE(f, n) \
  SIXTEEN (f, n), FOUR (f, 16, n), FOUR (f, 20, n), FOUR (f, 24, n), FOUR (f, 28, n)
#endif
#define MIX(a, b, f, n) settle (__builtin_shufflevector (a, b, EVERY_LANE (f, n)))

/* Shuffles are cheap within each block of eight words, and for whole blocks. So whole blocks move
 * first, until the blocks at one place of all vectors hold the same eight records. Lane i of vector
 * n then has the word DEALT (i, n, words) of memory, and GATHERED is the way back. */
#define DEALT(i, n, words) (((i) / 8 * (words) + (n)) * 8 + (i) % 8)
#define GATHERED(i, n, words) \
  (((n) *LANES + (i)) / 8 % (words) *LANES + ((n) *LANES + (i)) / 8 / (words) *8 + (i) % 8)
#define DEALT_3(i, n) DEALT (i, n, 3)
#define DEALT_4(i, n) DEALT (i, n, 4)
#define GATHERED_3(i, n) GATHERED (i, n, 3)
#define GATHERED_4(i, n) GATHERED (i, n, 4)
#define SAME(i, n) ((n) *LANES + (i))
#define JOIN(a, b) __builtin_shufflevector (a, b, EVERY_LANE (SAME, 0), EVERY_LANE (SAME, 1))
#define PICK(v, f, n) MIX (JOIN (v[0], v[1]), JOIN (v[2], v[3]), f, n)

/* Two words: the even or odd ones of both vectors, and the reverse. */
#define APART(i, n) (2 * (i) + (n))
#define TOGETHER(i, n) ((i) % 2 * LANES + LANES / 2 * (n) + (i) / 2)

/* Three words: at each place of a block, the three vectors hold different words. So blending them
 * collects a word, in an order that one shuffle puts right. */
#define BLENDED(i, n) ((i) + LANES * ((i) % 8 % 3 == (n) % 3))
#define SORTED(i, n) ((i) / 8 * 8 + (3 * (i) + (n)) % 8)
#define UNSORTED(i, n) ((i) / 8 * 8 + 3 * ((i) + 8 - (n)) % 8)
#define SORT(v, f, n) MIX (v, v, f, n)
#define BLEND(v, n) MIX (MIX (v[0], v[1], BLENDED, (n) + 1), v[2], BLENDED, (n) + 2)

/* Four words: a zip turns the five bits of a word's place among the four blocks by one. */
#define ZIPPED(i, n) ((i) % 2 * LANES + (i) / 8 * 8 + (n) *4 + (i) % 8 / 2)

/* Keeps the compiler from merging the steps into a shuffle that it then does badly. */
INLINE Ushorts
settle (Ushorts value)
{
#if defined(__AVX512BW__) || (defined(__AVX2__) && LANES == 16)
  __asm__("" : "+v"(value));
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
  const Ushorts *v = packed->vector;
  Ushorts *word = records->word;

  if (words == 1) {
    word[0] = v[0];
  } else if (words == 2) {
    word[0] = MIX (v[0], v[1], APART, 0);
    word[1] = MIX (v[0], v[1], APART, 1);
  } else if (words == 3) {
    const Ushorts thirds[] = { PICK (v, DEALT_3, 0), PICK (v, DEALT_3, 1), PICK (v, DEALT_3, 2) };
    const Ushorts mixed[] = { BLEND (thirds, 0), BLEND (thirds, 1), BLEND (thirds, 2) };

    word[0] = SORT (mixed[0], SORTED, 0);
    word[1] = SORT (mixed[1], SORTED, 1);
    word[2] = SORT (mixed[2], SORTED, 2);
  } else {
    word[0] = PICK (v, DEALT_4, 0);
    word[1] = PICK (v, DEALT_4, 1);
    word[2] = PICK (v, DEALT_4, 2);
    word[3] = PICK (v, DEALT_4, 3);
    UNROLLED (step, 3)
      zip (word);
  }
}

INLINE void
pack_words (Packed *packed, const Records *records, int words)
{
  Records copy = *records;
  Ushorts *v = packed->vector, *word = copy.word;

  if (words == 1) {
    v[0] = word[0];
  } else if (words == 2) {
    v[0] = MIX (word[0], word[1], TOGETHER, 0);
    v[1] = MIX (word[0], word[1], TOGETHER, 1);
  } else if (words == 3) {
    const Ushorts mixed[] = { SORT (word[0], UNSORTED, 0), SORT (word[1], UNSORTED, 1),
      SORT (word[2], UNSORTED, 2) };
    const Ushorts thirds[MAX_WORDS] = { BLEND (mixed, 0), BLEND (mixed, 1), BLEND (mixed, 2) };

    v[0] = PICK (thirds, GATHERED_3, 0);
    v[1] = PICK (thirds, GATHERED_3, 1);
    v[2] = PICK (thirds, GATHERED_3, 2);
  } else {
    UNROLLED (step, 2)
      zip (word);
    v[0] = PICK (word, GATHERED_4, 0);
    v[1] = PICK (word, GATHERED_4, 1);
    v[2] = PICK (word, GATHERED_4, 2);
    v[3] = PICK (word, GATHERED_4, 3);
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
  int either = size * LANES | ALIGNMENT;

  return either % 4 ? 1 : either & -either;
}

INLINE void
load_packed (Packed *packed, global const uchar *address, int size)
{
  UNROLLED (i, 2 * MAX_WORDS * LANES) {
    if (i >= size * LANES || i % access_size (size))
      continue;
    if (access_size (size) == 16)
      packed->block[i / 16] = *(global const uint4 *) (address + i);
    else if (access_size (size) == 8)
      packed->pair[i / 8] = *(global const uint2 *) (address + i);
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
    else if (access_size (size) == 8)
      *(global uint2 *) (address + i) = packed->pair[i / 8];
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
#if MASKED_LINES
  for (int i = 0; i < size * LANES; i += CACHE_LINE) {
    Masked again = load_between (address + i - pixel_size, count - i, count + pixel_size - i, 0);

    *(Masked *) &part->byte[i] = load_masked (address + i, count - i, again);
  }
#else
  FOR_EACH_BYTE (i, size * LANES)
    part->byte[i] = i < count || i < pixel_size ? address[i] : part->byte[i - pixel_size];
#endif
}

RARE void
store_tail (global uchar *address, BYTEWISE const Packed *part, int count, int size)
{
#if MASKED_LINES
  for (int i = 0; i < count; i += CACHE_LINE)
    store_masked (address + i, *(const Masked *) &part->byte[i], count - i);
#else
  FOR_EACH_BYTE (i, size * LANES)
    if (i < count)
      address[i] = part->byte[i];
#endif
}

/* LLVM leaves bytes in memory if they are read as a vector of words, and PoCL 7 then gives each
 * work-item a copy that is less aligned than the code assumes. So a GPU copies single words. */
INLINE void
copy_packed (Packed *to, const Packed *from, int size)
{
#if GPU
  UNROLLED (i, MAX_WORDS * LANES)
    if (2 * i < size * LANES)
      to->word[i] = from->word[i];
#else
  if (size == 1)
    to->bytes = from->bytes;
  UNROLLED (n, MAX_WORDS)
    if (n < size / 2)
      to->vector[n] = from->vector[n];
#endif
}

/* Records @x to @x + LANES - 1 of a row of @length bytes, where @x is a multiple of LANES. Past the
 * row's end, its last @pixel_size bytes come at least once more. */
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
