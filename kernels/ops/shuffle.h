/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Bytes that change lanes in an order known at build time. Native vectors have 16 or 64 lanes. */

#include "vector.h"

/* Lane i of the result is lane index (i, n) of @a and then @b. @index is a macro, and @n a constant
 * expression. */
#if NATIVE_VECTORS

#define INDEXES_4(index, i, n) index (i, n), index (i + 1, n), index (i + 2, n), index (i + 3, n)
#define INDEXES_16(index, i, n) \
  INDEXES_4 (index, i, n), INDEXES_4 (index, i + 4, n), INDEXES_4 (index, i + 8, n), \
      INDEXES_4 (index, i + 12, n)
#define INDEXES_64(index, i, n) \
  INDEXES_16 (index, i, n), INDEXES_16 (index, i + 16, n), INDEXES_16 (index, i + 32, n), \
      INDEXES_16 (index, i + 48, n)

#define RETURN_SHUFFLED(a, b, index, n) \
  return __builtin_shufflevector (a, b, SIZED (INDEXES_) (index, 0, n))

#else

#define RETURN_SHUFFLED(a, b, index, n) \
  do { \
    union { \
      Bytes vector[2]; \
      uchar lane[2 * LANES]; \
    } from = { { a, b } }, to; \
\
    UNROLLED (i, LANES) \
      to.lane[i] = from.lane[index (i, n)]; \
    return to.vector[0]; \
  } while (0)

#endif
