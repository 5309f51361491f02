/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All planes of an input and an output in one launch: see gst_cl_kernel_add_planes.
 *
 *   CHANNELS       of the first plane
 *   CHROMA_PLANES  the number of other planes, which have 2 channels between them */

#include "pixel.h"

/* Where the function that takes this is inlined, the channels are known at build time. */
typedef struct {
  Plane source, target;
  int channels;
} Planes;

#define PLANE_ARGUMENTS(n) INPUT (source##n), OUTPUT (target##n)
#define NTH_PLANES(n, channels) \
  ((Planes){ PLANE_BESIDE (source##n, source0), PLANE_BESIDE (target##n, target0), channels })
#define FIRST_PLANES NTH_PLANES (0, CHANNELS)

/* ALL_PLANES are the kernel's first parameters. */
#if CHROMA_PLANES == 0
#define ALL_PLANES PLANE_ARGUMENTS (0)
#define CHROMA(i) FIRST_PLANES /* never reached */
#elif CHROMA_PLANES == 1
#define ALL_PLANES PLANE_ARGUMENTS (0), PLANE_ARGUMENTS (1)
#define CHROMA(i) NTH_PLANES (1, 2)
#else
#define ALL_PLANES PLANE_ARGUMENTS (0), PLANE_ARGUMENTS (1), PLANE_ARGUMENTS (2)
#define CHROMA(i) choose_planes (i, NTH_PLANES (1, 1), NTH_PLANES (2, 1))
#endif

#define FOR_EACH_CHROMA(i) ROLLED (i, 0, CHROMA_PLANES)

INLINE Planes
choose_planes (int i, Planes first, Planes second)
{
  return i ? second : first;
}

/* Counts y through @count rows from @first on, as far as @plane goes. */
#define FOR_EACH_ROW(y, first, count, plane) \
  _Pragma ("nounroll") for (int y = (first); y < (first) + (count) && y < (plane).height; y++)
