/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Spans in the form in which a device finds their minima and maxima fastest. */

#include "ops/words.h"

#if GPU

#include "ops/halfwords.h"

typedef Pairs Ranked;

#define to_ranked to_pairs
#define from_ranked pack_pairs
#define lower lesser_pairs
#define higher greater_pairs

#else

typedef Packed Ranked;

#define to_ranked(values) (values)
#define from_ranked(values) (values)
#define lower lesser
#define higher greater

#endif
