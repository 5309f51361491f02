/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sorting a frame's hits. With qsort, that takes a tenth as long as a GPU's whole search. */
#pragma once

#include <glib.h>

/* Puts @keys in ascending order of all but their @payload_bits lowest bits. It is stable. */
void gst_cl_sort_keys (guint64 *keys, guint count, guint payload_bits);
